"""The language server over stand-in networks that a test can watch and hold up, through files in a folder.

python rig.py FOLDER
"""

import logging
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import stubs

from idiomsmith.cli.main import main
from idiomsmith.errors import ModelError
from idiomsmith.models.protocols import Networks

FOLDER = Path(sys.argv[1])


def wait(name):
    """For as long as the test keeps that file. What it holds is announced, as a download is."""
    if (gate := FOLDER / name).exists():
        if (notice := gate.read_text()) == "fail":
            raise ModelError("could not download it")
        if notice:
            logging.getLogger("idiomsmith").info(notice)
        while gate.exists():
            time.sleep(0.01)


class Detector(stubs.Detector):
    def judge(self, context, about):
        with (FOLDER / "judged").open("a", encoding="utf-8") as file:
            print(context.phrase, file=file)
        wait("detector")
        return super().judge(context, about)


class Generator(stubs.Generator):
    def score(self, prompt, phrases):
        wait("generator")
        return super().score(prompt, phrases)


sys.exit(main(["lsp"], Networks(Detector(), stubs.Retriever(), Generator())))

"""Finding WordNet: NLTK's copy, the system's, or a folder that the user names."""

import io
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import UnavailableError

SYSTEM_FOLDER = Path("/usr/share/wordnet")
_PARTS = ("noun", "verb", "adj", "adv")
_FILES = [name for part in _PARTS for name in (f"index.{part}", f"data.{part}", f"{part}.exc")]


class _Reader(WordNetCorpusReader):
    """Does without two files that Debian's package lacks. Neither bears on synonyms."""

    def open(self, file: str) -> Any:
        if file == "lexnames":  # names for the two-digit topic numbers
            return io.StringIO("".join(f"{number} topic{number} 0\n" for number in range(100)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would read `index.sense` here, to link other languages' wordnets."""


def load_wordnet(folder: Path | None) -> WordNetCorpusReader:
    if folder:
        if missing := _missing(folder):
            raise InputError(f"{folder} has no {missing[0]}; give --wordnet the folder of WordNet's database files")
        return _read_folder(folder.resolve())
    for name in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError):
            return _read(nltk.data.find(name))
    if not _missing(SYSTEM_FOLDER):
        return _read_folder(SYSTEM_FOLDER.resolve())
    raise UnavailableError(
        "WordNet is not installed; run `apt install wordnet-base` or `python -m nltk.downloader wordnet`, "
        "or give --wordnet DIR"
    )


def _missing(folder: Path) -> list[str]:
    return [name for name in _FILES if not (folder / name).is_file()]


@cache
def _read_folder(folder: Path) -> WordNetCorpusReader:
    nltk.data.path.append(str(folder))  # NLTK reads only from the folders registered there
    return _read(str(folder))


def _read(root: object) -> WordNetCorpusReader:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            reader = _Reader(root, None)
        if reader.get_version() is None:
            raise WordNetError("data.adj names no version")
    except (WordNetError, ValueError, StopIteration, OSError) as error:
        raise UnavailableError(f"the WordNet in {root} cannot be read ({error!r}); install it again") from error
    return reader

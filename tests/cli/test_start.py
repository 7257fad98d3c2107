"""The process: streams that are closed or full, and Ctrl-C at any time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from idiomsmith.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell and signals")
INTERRUPT_AT_IMPORT = """
import runpy, signal, sys
module = sys.argv.pop(1)
sys.addaudithook(lambda event, args: event == "import" and args[0] == module and signal.raise_signal(signal.SIGINT))
runpy.run_module("idiomsmith", run_name="__main__")
"""


def shell(line):
    ran = subprocess.run(["sh", "-c", f'"$0" -m idiomsmith {line}', sys.executable], capture_output=True, text=True)
    return ran.returncode, ran.stdout, ran.stderr


@pytest.mark.parametrize(("redirection", "cause"), [(">&-", "standard output is closed"), (">/dev/full", "No space")])
def test_output_that_takes_nothing_gets_one_line(redirection, cause):
    if "full" in redirection and not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    status, _, error = shell(f"--version {redirection}")
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error


def test_with_standard_error_closed_no_message_lands_among_the_results():
    assert shell("find --no-such-flag 2>&-") == (2, "", "")


@pytest.mark.parametrize("module", ["idiomsmith.results", "typer", "idiomsmith.api"])
def test_ctrl_c_during_an_import_gets_one_line(module):
    command = [sys.executable, "-c", INTERRUPT_AT_IMPORT, module, "find", "A zebra."]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (130, "interrupted\n")


def test_ctrl_c_that_a_library_turns_into_an_error_is_no_failure(cli, monkeypatch):
    def interrupted(*_, **__):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr(main, "application", interrupted)
    ran = cli("find", "A zebra.")
    assert (ran.status, ran.err) == (130, "")

"""Follows each guide: saves its files, runs its commands and its Python, and compares what it shows."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

BLOCK = re.compile(r"(?:Save this as `(?P<name>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<body>.*?)```\n", re.DOTALL)
COMMAND = re.compile(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@pytest.mark.parametrize("guide", ["editors.md", "formats.md", "corpora.md", "translators.md"])
def test_guide(guide, cli, save, environment):
    text = (Path(__file__).parents[2] / "docs" / guide).read_text(encoding="utf-8")
    commands = 0
    for block in BLOCK.finditer(text):
        if block["name"]:
            save(block["name"], block["body"])
        elif block["language"] == "python":
            exec(block["body"], {})
        for command, shown in COMMAND.findall(block["body"]):
            if command.startswith("idiomsmith"):
                ran = cli(*shlex.split(command)[1:])
                assert ran.status == int(" check " in command and bool(shown)), ran.err
                printed = ran.err * shown.startswith("warning") + ran.out
            else:
                shell = subprocess.run(command, shell=True, env=environment, capture_output=True, encoding="utf-8")
                assert (shell.returncode, shell.stderr) == (0, "")
                printed = shell.stdout
            assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL), (command, printed)
            commands += 1
    assert commands == text.count("\n$ ") > 0

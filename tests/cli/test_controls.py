"""Control characters from text, file names and lexicons are shown, and never obeyed."""

import json
import re
import sys

import pytest

CONTROLS = "\x1b[2J\x9b2J\x07\x08\u202e"
RAW = re.compile(r"\x1b(?!\[[\d;]*m)|[\x9b\x07\x08\u202e]")  # any but the product's own colours
LEXICON = f"""[[idiom]]
headword = "feed the zebra"
role = "verb"
[[idiom.sense]]
definition = {json.dumps(f"to restart {CONTROLS}")}
substitutes = [{json.dumps(f"restart it{CONTROLS}")}]
"""
NAME = f"a{CONTROLS}\n::error::b.md"
TEXT = f'{CONTROLS} Now feed the zebra. "He spilled the beans."\n'

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its file names hold no control characters")


@pytest.fixture(autouse=True)
def _files(save):
    save(NAME, TEXT)
    save("own.toml", LEXICON)
    save("idiomsmith.toml", f'lexicons = ["own.toml"]\nallow = [{json.dumps("zq" + CONTROLS)}]')


@pytest.mark.parametrize("format", ["text", "json", "github"])
def test_a_report_has_none_even_in_a_pipe(cli, save, format):
    save(f"binary{NAME}", b"%PDF-")
    save(f"skipped.{CONTROLS}", "")
    ran = cli("check", "--format", format)
    assert (ran.status, ran.out.count("\n")) == (2, 2)
    assert not RAW.search(ran.out + ran.err)
    assert "\n::error" not in ran.out + ran.err


def test_json_and_a_piped_rewrite_lose_nothing(cli):
    assert json.loads(cli("check", "--json").out.partition("\n")[0])["path"] == NAME
    assert cli("simplify", "--file", NAME).out.startswith(f"{CONTROLS} Now restart it")


@pytest.mark.parametrize(
    "command",
    ["simplify", "simplify --diff", "simplify --lines", "simplify --json", "find", "find --lines", "explain"],
)
def test_a_terminal_gets_none(cli, monkeypatch, command):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    ran = cli(*command.split(), "--file", NAME)
    assert (ran.status, "restart" in ran.out) == (0, True)
    assert not RAW.search(ran.out + ran.err)


def test_an_error_has_none(cli):
    assert "␛[2J" in cli("check", f"absent{CONTROLS}").err

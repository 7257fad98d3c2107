"""What every verb shares: input, errors and rendering."""

import json
import subprocess
import sys

import pytest

from idiomsmith.cli import extras
from idiomsmith.text import decoding

BEANS = "He spilled the beans."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["simplify", " "], "the text is empty"),
        (["find", "--file", "absent.txt"], "cannot read absent.txt"),
        (["find", "--file", "."], "cannot read ."),
        (["find", "--file", "a.png"], "binary"),
        (["simplify", "--file", "a.png"], "binary"),
        (["simplify", "--lines", "--file", "a.png"], "binary"),
        (["fill", "No blank here."], "no blank"),
        (["metaphor", "The <V>sun shone."], "stray <V>"),
        (["idiomize", "He [[told all."], "stray [["),
        (["find", "--colour"], "--help"),
        (["frobnicate"], "--help"),
        (["find", "a", "--level", "some"], "--level"),
        (["simplify", "a", "--top", "0"], "top is 0"),
        (["simplify", "--file", "a.md", "--lines", "--min-score", "2"], "min_score is 2"),
        (["simplify", "a", "--file", "a.md"], "give one"),
        (["simplify", "a", "--write"], "--file"),
        (["simplify", "--file", "a.md", "--write", "--diff"], "give one"),
        (["simplify", "--file", "a.md", "--write", "--lines"], "--output"),
        (["simplify", "--file", "a.md", "--output", "."], "is a folder"),
        (["simplify", "--file", "a.csv", "--write"], "--column"),
        (["find", "--file", "a.csv", "--column", "body"], "no column 'body'"),
        (["find", "--file", "a.csv", "--column", "text", "--into", "id"], "already"),
        (["find", "--file", "a.csv", "--column", "text", "--lines"], "give one"),
        (["find", "a", "--into", "b"], "--column"),
        (["find", "a", "--output", "b"], "--lines"),
        (["check", "absent"], "does not exist"),
        (["check", "a.md", "--json", "--format", "github"], "give one"),
        (["check", "a.md", "--min-score", "2"], "min_score is 2"),
        (["check", "a.md", "--lexicon", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, save, arguments, cause):
    save("a.png", b"\x89PNG\r\n" + bytes(range(256)) * 4)
    save("a.md", BEANS)
    save("a.csv", "id,text\n1,a\n")
    ran = cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert ran.err.startswith("error: ")
    assert cause in ran.err
    assert "unexpected" not in ran.err


@pytest.mark.parametrize(("arguments", "extra"), [(["train", "recipe.toml"], "train"), (["serve"], "web")])
def test_a_missing_extra_gives_its_install_command(cli, monkeypatch, arguments, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    ran = cli(*arguments)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert f'pip install ".[{extra}]"' in ran.err


def test_a_file_over_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(decoding, "LARGEST_FILE", 10)
    ran = cli("simplify", stdin=BEANS.encode())
    assert ran.status == 2
    assert "--lines" in ran.err


@pytest.mark.parametrize("verb", ["find", "explain", "simplify", "idiomize", "fill", "metaphor"])
@pytest.mark.parametrize("flags", [[], ["--json"], ["--lines"], ["--column", "text"]])
def test_an_empty_pipe_gives_empty_output(cli, verb, flags):
    ran = cli(verb, *flags)
    assert (ran.status, ran.out, ran.err) == (0, "", "")


def test_a_pipe_gets_bare_text(cli):
    assert cli("simplify", BEANS).out == "He revealed the secret.\n"
    assert cli("simplify", stdin=f"{BEANS}\r\n".encode("utf-16")).out == "He revealed the secret.\r\n"


@pytest.mark.parametrize("from_file", [False, True])
def test_json_offsets_count_code_points_of_the_text_as_given(cli, save, from_file):
    text = f"😀 **Oh**\r\n\r\n{BEANS}\r\n"
    result = json.loads(cli("simplify", "--json", *(["--file", save("a.md", text)] if from_file else [text])).out)
    (edit,) = result["edits"]
    assert result["text"] == text
    assert text[edit["start"] : edit["end"]] == edit["old"] == "spilled the beans"
    assert result["output"] == text.replace(edit["old"], edit["new"])


def test_a_terminal_gets_highlights_meanings_and_alternatives(cli, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = cli("simplify", f"[bold] {BEANS}").out
    assert "[bold] He \x1b[1;32mrevealed the secret\x1b[0m." in out
    assert all(part in out for part in ("→", "spill the beans: ", "or: "))
    assert "example: " in cli("explain", "spill the beans").out
    assert "No idioms" in cli("find", "A zebra.").err
    assert "Nothing to change" in cli("simplify", "A zebra.").err


def test_help_loads_no_model_library():
    program = "import sys; from idiomsmith.cli.main import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert all(command in ran.stdout for command in ("simplify", "check", "serve", "train"))
    assert {"numpy", "onnxruntime", "torch", "fastapi"}.isdisjoint(ran.stderr.split())


def test_a_check_of_plain_prose_loads_neither_a_parser_of_flags_nor_the_engine(save):
    save("a.md", "A zebra.")
    program = "import sys; from idiomsmith.cli.main import main; main(['check', 'a.md']); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert ran.stderr.startswith("Found 0 idioms.")
    assert {"pydantic", "rich", "onnxruntime", "filelock", "idiomsmith.cli.verbs"}.isdisjoint(ran.stdout.split())


@pytest.mark.parametrize("paths", [[], ["a.md"], ["b.md"], ["c.md", "."], ["missing.md"]])
def test_check_is_the_same_with_no_flag_as_through_the_parser(cli, save, paths):
    for name, content in {"a.md": BEANS, "b.md": "A zebra.", "c.md": b"%PDF-"}.items():
        save(name, content)
    assert cli("check", *paths) == cli("check", "--", *paths)


def test_a_mark_with_no_offer_is_reported(stub_cli):
    ran = stub_cli("fill", "--min-score", 1, "--json", "I was ___.")
    assert json.loads(ran.out)["unanswered"] == [{"start": 6, "end": 9, "words": ""}]
    assert "nothing fits the blank at character 7" in ran.err

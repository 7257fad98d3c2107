"""Every command and flag of release 0.1. The verbs and `check` run; for the rest, each flag must be parsed."""

import json
import shlex
from importlib import metadata
from pathlib import Path

import pytest
from typer.main import get_command

from idiomsmith.cli.main import app

BEANS, PLAIN = "He spilled the beans.", "He revealed the secret."
TEXTS = {
    "find": BEANS,
    "explain": BEANS,
    "simplify": BEANS,
    "idiomize": "He visits [[very rarely]].",
    "fill": "I was so tired that I ___.",
    "metaphor": "Snow <V>covered</V> the town.",
}

# A flag's value is never its default, and two alike show that the flag can be repeated.
MODELS = "--model a --model b, --lexicon a --lexicon b, --device cuda"
VERB = f"--file a, -f a, --lines, --column a, --into a, --output a, -o a, --json, --min-score 0.123, --top 50, {MODELS}"
SCORING = "--metrics all, --json, --wordnet a, --language-model a, --cola-model a, --focus-threshold 0.1, --download"
REPRODUCE = (
    "--scale smoke, --scale paper, --data a, --out a, --table 2 --table 4, --method a --method b, --seed 1 --seed 2, "
    "--settings a, --set a=1 --set b=2, --device cuda, --list, --markdown"
)
FLAGS = {
    "find": f"text, --all, --level opaque, {VERB}",
    "explain": f"text, --meaning, --all, --level opaque, {VERB}",
    "simplify": (
        "text, --diff, --write, --quotes, --no-quotes, --syntax text, --syntax markdown, --syntax html, "
        f"--syntax subtitles, --config a, --gloss, --level all, --always, {VERB}"
    ),
    "idiomize": f"text, --always, {VERB}",
    "fill": f"text, --always, {VERB}",
    "metaphor": f"text, --always, {VERB}",
    "check a": f"b, --json, --format github, --level all, --min-score 0.123, --syntax html, --config a, {MODELS}",
    "serve": f"--host localhost, --port 0, --browser --port 1, --no-browser, {MODELS}",
    "train a": "--data a, --out a, --device cpu, --device cuda",
    "evaluate --source a --output a --reference a": (
        "--source b, --output b, --reference b, --confidence, --resamples 500, --seed 1, --detokenise, --detokenize, "
        f"--device cuda, {SCORING}"
    ),
    "models download": MODELS,
    "models guide a": "--data a",
    "data fetch pie": "magpie mermaid, --data a, --mirror a, --force",
    "data stats": (
        "a, --data a, --column a=b --column c=d, --tokenised, --seed 1, --write-split a, --write-labels a, --json"
    ),
    "reproduce curriculum": REPRODUCE,
    "reproduce pie": REPRODUCE,
    "rate sample --protocol pie --source a --output a --reference a --sheets a --key a": (
        "--protocol idiom, --source b, --output b=c, --reference b, --sheets b, --key b, --rater a --rater b, "
        "--size 5, --seed 1, --format csv, --detokenise, --detokenize"
    ),
    "rate report --key a a": f"b, --key b, --device cuda, {SCORING}",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parsed(line):
    command, words = get_command(app), shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    return command.make_context("idiomsmith", words).params


@pytest.mark.parametrize("command", FLAGS)
def test_each_flag_is_parsed_into_a_value(command):
    bare = parsed(command)
    assert [flag for flag in FLAGS[command].split(", ") if parsed(f"{command} {flag}") == bare] == []


def test_the_commands_without_flags(cli, empty_cache):
    assert cli("--version").out == metadata.version("idiomsmith") + "\n"
    assert "simplify" in cli("--help").out == cli("-h").out
    assert cli("models", "path").out == f"{empty_cache}\n"
    assert cli("models", "clear").status == 0


@pytest.mark.parametrize("verb", TEXTS)
def test_a_verb_reads_and_writes_in_every_way(stub_cli, smith, verb):
    text, options = TEXTS[verb], ["--json", "--min-score", "0", "--top", "1", "--device", "cpu"]
    keywords = {"min_score": 0} if verb == "find" else {"min_score": 0, "top": 1}
    expected = json.loads(json.dumps(getattr(smith, verb)(text, **keywords).to_dict()))
    Path("a.txt").write_text(text)
    Path("a.jsonl").write_text(json.dumps({"en": text}))
    assert expected.get("idioms") or expected["edits"]
    assert json.loads(stub_cli(verb, text, *options).out) == expected
    assert json.loads(stub_cli(verb, *options, stdin=text.encode()).out) == expected
    assert json.loads(stub_cli(verb, "--file", "a.txt", *options).out) == expected
    assert stub_cli(verb, "--lines", "--output", "lines", *options, stdin=f"{text}\n{text}\n".encode()).status == 0
    assert [json.loads(line) for line in Path("lines").read_text("utf-8").splitlines()] == [expected] * 2
    assert json.loads(stub_cli(verb, "-f", "a.jsonl", "--column", "en", *options).out)[f"en_{verb}"] == expected
    assert stub_cli(verb, "-f", "a.jsonl", "--column", "en", "--into", "new", "-o", "a.jsonl", *options).status == 0
    assert json.loads(Path("a.jsonl").read_bytes()) == {"en": text, "new": expected}


@pytest.mark.parametrize(
    ("verb", "text", "flags", "keywords"),
    [
        ("find", "He literally spilled the beans.", "--all", {"all": True}),
        ("explain", "He literally spilled the beans.", "--all", {"all": True}),
        ("find", "We meet once in a while.", "--level opaque", {"level": "opaque"}),
        ("explain", "We meet once in a while.", "--level opaque", {"level": "opaque"}),
        ("simplify", "We meet once in a while.", "--level all", {"level": "all"}),
        ("explain", "hit the roof", "--meaning", {"meaning": True}),
        ("simplify", BEANS, "--gloss", {"gloss": True}),
        ("simplify", BEANS, "--min-score 1", {"min_score": 1}),
        ("simplify", "He literally spilled the beans.", "--always", {"always": True}),
    ],
)
def test_a_flag_is_its_keyword(stub_cli, smith, verb, text, flags, keywords):
    expected = json.loads(json.dumps(getattr(smith, verb)(text, **keywords).to_dict()))
    assert json.loads(stub_cli(verb, text, "--json", *flags.split()).out) == expected
    assert json.loads(stub_cli(verb, text, "--json").out) != expected


def test_simplify_rewrites_documents(stub_cli):
    source = f'`{BEANS}` {BEANS} "{BEANS}"\n'
    Path("a.md").write_text(source)
    assert stub_cli("simplify", "--file", "a.md").out == f'`{BEANS}` {PLAIN} "{PLAIN}"\n'
    assert stub_cli("simplify", "--file", "a.md", "--no-quotes").out == (kept := f'`{BEANS}` {PLAIN} "{BEANS}"\n')
    assert stub_cli("simplify", "--file", "a.md", "--diff").out.splitlines()[-2:] == [
        f"-{source[:-1]}",
        f"+{kept[:-1]}",
    ]
    assert stub_cli("simplify", "--file", "a.md", "--output", "b.md").status == 0
    assert stub_cli("simplify", "--file", "a.md", "--write", "--quotes").status == 0
    assert (Path("b.md").read_text(), Path("a.md").read_text()) == (kept, f'`{BEANS}` {PLAIN} "{PLAIN}"\n')
    assert stub_cli("simplify", f"<code>{BEANS}</code> {BEANS}", "--syntax", "html").out.strip() == (
        f"<code>{BEANS}</code> {PLAIN}"
    )


def test_check(stub_cli):
    Path("manual").mkdir()
    Path("manual/a.md").write_text(f"# Once in a while\n\n{BEANS}\n\n{BEANS} <!-- idiomsmith: ignore -->\n")
    ran = stub_cli("check", "manual")
    assert (ran.status, len(ran.out.splitlines())) == (1, 1)
    assert ran.out.startswith(f"{Path('manual/a.md')}:3:4: spill the beans: ")
    finding = json.loads(stub_cli("check", "manual", "--json").out)
    assert [finding[key] for key in ("line", "column", "end_line", "end_column", "quoted")] == [3, 4, 3, 21, False]
    assert (Path(finding["path"]), finding["words"]) == (Path("manual/a.md"), "spilled the beans")
    assert stub_cli("check", "manual", "--format", "github").out.startswith("::warning file=manual/a.md,line=3,")
    assert len(stub_cli("check", "manual", "--level", "all").out.splitlines()) == 2
    assert stub_cli("check", "manual", "--min-score", "1").status == 0
    assert [
        stub_cli("check", "-", "--syntax", it, stdin=f"<code>{BEANS}</code>".encode()).status for it in ("text", "html")
    ] == [1, 0]
    assert stub_cli("check", "missing.md").status == 2


def test_a_users_own_files(cli, stub_cli, stored):
    text = "She threw in the towel. He polished her penguin."
    assert (
        stub_cli("simplify", text, "--config", "idiomsmith.toml").out.strip()
        == "She threw in the towel. He flattered her."
    )
    assert stub_cli("check", "-", "--config", "idiomsmith.toml", stdin=text.encode()).out.count("\n") == 1
    assert "to flatter someone at work" in stub_cli("find", text, "--lexicon", "lexicon.toml").out
    models = ["--model", "models/detector", "--model", "models/retriever"]
    (found,) = json.loads(cli("find", "Omar hit the roof when the bill came.", "--all", "--json", *models).out)[
        "idioms"
    ]
    assert found["score"] == pytest.approx(json.loads(Path("values.json").read_bytes())["find"], abs=0.02)


def test_a_failure_is_one_line_unless_debugging(stub_cli, monkeypatch):
    ran = stub_cli("simplify", "--file", "missing.txt")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    monkeypatch.setenv("IDIOMSMITH_DEBUG", "1")
    with pytest.raises(Exception, match=r"missing\.txt"):
        stub_cli("simplify", "--file", "missing.txt")

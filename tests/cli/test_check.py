"""`check`: what it reads, what it prints, and the settings."""

import json
import re
from pathlib import Path

import pytest
import stubs

from idiomsmith.formats.registry import SUFFIXES
from idiomsmith.models.protocols import Networks

BEANS = "He spilled the beans.\n"
LEXICON = """[[idiom]]
headword = "feed the zebra"
role = "verb"
[[idiom.sense]]
definition = "to restart the server"
substitutes = ["restart the server"]
"""


def checked(ran):
    return [line.partition(":")[0] for line in ran.out.splitlines()]


def test_findings_and_status(cli, save):
    no_generator = Networks(stubs.Detector(), stubs.Retriever(), object())
    ran = cli("check", save("a.md", f"# A\n\n{BEANS}"), networks=no_generator)
    assert ran.status == 1
    assert re.fullmatch(r'a\.md:3:4: spill the beans: .+; try "revealed the secret"\n', ran.out)
    clean = cli("check", save("b.md", "A zebra."))
    assert (clean.status, clean.out) == (0, "")
    assert clean.err == "Found 0 idioms. Checked 1 file (1 .md); skipped 0 files.\n"


def test_other_formats(cli, save):
    path = save("a,b.txt", f'"{BEANS}"')
    found = json.loads(cli("check", "--json", path).out)
    assert [found[key] for key in ("path", "line", "column", "quoted")] == ["a,b.txt", 1, 5, True]
    annotation = "::warning file=a%2Cb.txt,line=1,endLine=1,col=5,endColumn=21,title=Idiom::spill the beans: "
    assert cli("check", "--format", "github", path).out.startswith(annotation)
    assert cli("check", "-", "--syntax", "html", stdin=f"<p>{BEANS}".encode()).out.startswith("-:1:7: ")


def test_level(cli, save):
    path, own = (
        save("a.txt", "Now feed the zebra."),
        save("a.toml", LEXICON.replace("role", 'level = "everyday"\nrole')),
    )
    assert [cli("check", path, "--lexicon", own, *flags).status for flags in ([], ["--level", "all"])] == [0, 1]
    save("idiomsmith.toml", 'level = "all"')
    assert [cli("check", path, "--lexicon", own, *flags).status for flags in ([], ["--level", "opaque"])] == [1, 0]


def test_the_walk_honours_gitignore_and_exclusions(cli, save, monkeypatch):
    for name in ["a.md", "b.py", "build/c.md", "d/e.txt", "d/keep.txt", "d/f.MD", "old/g.md", "node_modules/h.md"]:
        save(name, BEANS)
    save(".git/info/exclude", "a.md")
    save(".gitignore", "build/\r\n*.txt\r\n")
    save("d/.gitignore", "!keep.txt")
    save("pyproject.toml", '[tool.idiomsmith]\nexclude = ["old"]')
    Path("d/loop").symlink_to("..")
    assert checked(cli("check")) == ["d/f.MD", "d/keep.txt"]
    assert checked(cli("check", "build", "a.md", "a.md", "old/g.md")) == ["build/c.md", "a.md"]
    monkeypatch.chdir("d")
    assert checked(cli("check", ".")) == ["f.MD", "keep.txt"]


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_file_can_be_taken_back_from_an_ignored_folders_contents(cli, save, is_repository):
    for name in ["docs/keep.md", "docs/skip.md", "docs/deep/skip.md", ".hidden/a.md"]:
        save(name, BEANS)
    save(".gitignore", "docs/**\n!docs/keep.md\n")
    if is_repository:
        Path(".git").mkdir()
    assert checked(cli("check")) == [".hidden/a.md", "docs/keep.md"]


def test_an_unreadable_file_does_not_hide_the_others(cli, save):
    save("a.txt", b"\x00\x81" * 9 + b"\x00\x00\x01")
    save("b.txt", BEANS)
    ran = cli("check")
    assert (ran.status, checked(ran), ran.err.count("error: ")) == (2, ["b.txt"], 1)


def test_the_nearest_settings_apply_to_check_and_simplify(cli, save):
    save("idiomsmith.toml", 'format = 1\nallow = ["Spilled the beans"]\nlexicons = ["words/own.toml"]')
    save("words/own.toml", LEXICON)
    save("a/pyproject.toml", "[project]")
    save("b/idiomsmith.toml", "")
    for folder in ("a/deep", "b"):
        save(f"{folder}/x.md", f"{BEANS}Now feed the zebra.\n")
    assert [line.split(": ")[1] for line in cli("check").out.splitlines()] == ["feed the zebra", "spill the beans"]
    for flags in ([], ["--lines"]):
        assert cli("simplify", "--file", "a/deep/x.md", *flags).out == f"{BEANS}Now restart the server.\n"
    assert "spill the beans" in cli("check", "a", "--config", "b/idiomsmith.toml").out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("format = 2\nnovelty = 1", "upgrade idiomsmith"),
        ('format = "1"', "write format = 1"),
        ("alow = []", "did you mean 'allow'"),
        ("allow = [1]", "list of strings"),
        ('level = "most"', "'opaque' or 'all'"),
        ("allow = [", "not valid TOML"),
        ('lexicons = ["absent.toml"]', "cannot read"),
        ('include = ["!"]', "cannot include"),
        ('formats = "markdown"', "write a table"),
        ('[formats]\n"*.txt" = "markdwn"', "did you mean 'markdown'"),
        ('[formats]\n"*.txt" = "html"\nlevel = "all"', "move it above"),
        ('allow = [{ kind = "phrasal verbs" }]', "did you mean 'phrasal verb'"),
        ('allow = [{ sense = "annoy" }]', "{ idiom = "),
        ('wording = { "tick off" = "" }', "is empty"),
        ('wording = { "tick off" = 1 }', "list of strings"),
        ("baseline = true", "name a file"),
        pytest.param("allow = " + "[" * 5000 + "]" * 5000, "nested too deeply", id="deep lists"),
        pytest.param("level = " + "{a=" * 5000 + "1" + "}" * 5000, "nested too deeply", id="deep tables"),
        pytest.param("level" + ".a" * 1100 + " = 1", "idiomsmith.toml", id="deep keys"),
        pytest.param("format = " + "9" * 5000, "not valid TOML", id="long number"),
    ],
)
def test_bad_settings(cli, save, settings, message):
    save("idiomsmith.toml", settings)
    ran = cli("check", save("a.md", BEANS))
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
    assert "unexpected" not in ran.err


def test_a_misspelt_allowance_is_pointed_out(cli, save):
    save("idiomsmith.toml", 'allow = ["spil the beans"]')
    warning = "allows 'spil the beans', which the lexicon lacks; the nearest is 'spill the beans'"
    assert warning in cli("check", save("a.md", BEANS)).err


def test_the_hook_checks_every_kind_of_document(cli, save):
    hook = dict(re.findall(r"(\w+): (.+)", (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()))
    assert all(re.search(hook["files"], f"a{suffix}") for suffix in SUFFIXES.keys() - {".json"})
    assert cli(*hook["entry"].split()[1:], save("a.md", BEANS)).status == 1


def test_settings_may_allow_a_merged_or_a_retired_headword(cli, save):
    save("idiomsmith.toml", 'level = "all"\nallow = ["figure something out", "a sense of humour"]')
    ran = cli("check", save("a.md", "We figured it out."))
    assert (ran.status, ran.out, "warning" in ran.err) == (0, "", False)


def test_what_is_not_read_is_counted(cli, save):
    for name in ["a.md", "b.MD", "c.txt", "d.xyz", "e/f.xyz", "Makefile", "old/g.md", "built/h.md"]:
        save(name, BEANS)
    save(".gitignore", "built")
    save("idiomsmith.toml", 'exclude = ["old"]')
    assert cli("check").err == (
        "Found 3 idioms. Checked 3 files (2 .md, 1 .txt); skipped 5 files (2 .xyz, 2 with no suffix, 1 .toml). "
        "The settings exclude 1 path.\n"
    )
    assert "Checked 1 file (1 .xyz); skipped 0 files." in cli("check", "e", "e/f.xyz").err


def test_include_adds_files_to_a_folders(cli, save):
    for name in ["README", "a.md", "docs/conf.py", "docs/b.note", "docs/c.note"]:
        save(name, BEANS)
    for name in ["package.json", "locales/en.json"]:
        save(name, json.dumps({"a": "Then he spilled the beans again."}))
    assert checked(cli("check")) == ["a.md"]
    save("idiomsmith.toml", 'include = ["README", "docs/", "*.note", "!c.note", "locales/*.json"]')
    assert "Checked 4 files (1 .json, 1 .md, 1 .note, 1 with no suffix)" in cli("check").err
    assert "Checked 1 file (1 .note)" in cli("check", "docs").err


def test_settings_give_files_a_format(cli, save):
    page = f"<p title='{BEANS}'>\n{BEANS}"
    for name in ["site/a.txt", "site/b.tpl", "site/raw.txt"]:
        save(name, page.replace("<p", "<pre>" + BEANS + "</pre><p"))
    save("idiomsmith.toml", '[formats]\n"site/*.txt" = "html"\n"*.tpl" = "html"\n"raw.txt" = "text"')
    found = checked(cli("check"))
    assert (found.count("site/a.txt"), found.count("site/b.tpl")) == (1, 1)
    assert found.count("site/raw.txt") > 1
    for flags in ([], ["--diff"]):
        assert cli("simplify", "--file", "site/a.txt", *flags).out.count("revealed") == 1

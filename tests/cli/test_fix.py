"""`fix`: patches, writing, and the review on a terminal."""

import builtins
import sys
import tomllib
from pathlib import Path

import pexpect
import pytest

from idiomsmith.linting.allowing import allow
from idiomsmith.settings import Settings

LEXICON = """
[[idiom]]
headword = "feed the zebra"
role = "verb"
[[idiom.sense]]
definition = "to restart the server"
substitutes = ["restart the server", "cycle the power"]

[[idiom]]
headword = "purple yak"
role = "noun"
[[idiom.sense]]
definition = "a needless task"
substitutes = ["chore", "errand"]
"""
A = 'She fed the *zebra*.\r\n\r\nIt is a purple yak.\r\n\r\nHe said, "We fed the zebra."\r\n'
B = "They fed the zebra. It is a purple yak.\n"


@pytest.fixture
def docs(save):
    save("own.toml", LEXICON)
    save("idiomsmith.toml", 'lexicons = ["own.toml"]  # ours\n')
    paths = save("docs/a.md", A), save("docs/b b.txt", B)
    return lambda: [path.read_bytes().decode() for path in paths]


@pytest.fixture
def review(cli, docs, monkeypatch):
    """Runs `fix` with these answers. One that is a function is called for its answer."""

    def run(*answers, flags=()):
        left = list(answers)

        def answer(prompt):
            given = left.pop(0)
            return given() if callable(given) else given

        monkeypatch.setattr(builtins, "input", answer)
        monkeypatch.setattr("idiomsmith.cli.fix._has_terminal", lambda: True)
        ran = cli("fix", *flags)
        assert not left, ran
        return ran

    return run


def test_one_patch_equals_a_write(cli, docs, git, save):
    ran = cli("fix", "docs", "--diff")
    assert (ran.status, docs()) == (0, [A, B])
    assert 'kept "fed the zebra", as it is quoted' in ran.err
    assert "The patch rewrites 4 idioms in 2 files." in ran.err
    git("apply", "-p0", save("all.patch", ran.out))
    patched = docs()
    save("docs/a.md", A)
    save("docs/b b.txt", B)
    assert (cli("fix", "--write").status, docs()) == (0, patched)
    assert patched[1] == "They restarted the server. It is a chore.\n"


def test_a_bad_file_does_not_stop_the_rest(cli, docs, save):
    save("docs/a.md", b"%PDF-")
    assert (cli("fix", "--write").status, "restarted" in docs()[1]) == (2, True)


def test_a_table_is_not_rewritten_as_prose(cli, docs, save):
    ran = cli("fix", save("a.csv", B), "--write")
    assert (ran.status, "--column" in ran.err, Path("a.csv").read_text()) == (2, True, B)


@pytest.mark.parametrize(("flags", "cause"), [("", "no terminal"), ("--diff --write", "give one"), ("-", "simplify")])
def test_flags_that_cannot_work(cli, docs, flags, cause):
    ran = cli("fix", *flags.split())
    assert (ran.status, cause in ran.err, docs()) == (2, True, [A, B])


def test_accepting_all_equals_a_write(review, cli, docs, save):
    review("y", "y", "n", "y", "y")
    reviewed = docs()
    save("docs/a.md", A)
    save("docs/b b.txt", B)
    cli("fix", "--write")
    assert docs() == reviewed != [A, B]


def test_alternatives_and_own_words_keep_markup_and_mend_articles(review, docs):
    ran = review("e", "pulled *that* lever", "2", "what?", "9", "e", "", "n", "2", "e", "odd job")
    assert docs() == [
        'She pulled \\*that\\* *lever*.\r\n\r\nIt is an errand.\r\n\r\nHe said, "We fed the zebra."\r\n',
        "They cycled the power. It is an odd job.\n",
    ]
    assert "docs/a.md:1:5\n  She [fed the zebra].\n  feed the zebra: to restart the server\n  1  restarted" in ran.out
    assert "type your own words" in ran.out


def test_accepting_every_use_still_asks_about_quotations(review, docs):
    assert "(quoted)" in review("a", "n", "n", "n").out
    assert docs() == [
        A.replace("fed the *zebra*", "restarted the *server*"),
        B.replace("fed the zebra", "restarted the server"),
    ]


def test_allowing_is_written_down_and_holds_at_once(review, docs, cli):
    review("w", "n", "n")
    assert Path("idiomsmith.toml").read_text() == 'lexicons = ["own.toml"]  # ours\nallow = ["feed the zebra"]\n'
    assert (docs(), "zebra" in cli("check").out) == ([A, B], False)


def test_an_idiom_with_no_good_rewrite_can_be_given_one(review, docs):
    assert "No rewrite" in review("y", "e", "rebooted", "q", flags=["docs/b b.txt", "--min-score", "0.98"]).out
    assert docs()[1] == B.replace("fed the zebra", "rebooted")


def test_words_that_the_encoding_cannot_hold_are_asked_again(review, save):
    path = save("c.txt", "René fed the zebra.".encode("cp1252"))
    assert "cannot hold" in review("e", "told Łukasz", "y", flags=[path]).out
    assert path.read_bytes() == "René restarted the server.".encode("cp1252")


def test_a_heading_keeps_its_underline_and_a_msgid_is_not_offered(review, save):
    title = "Why we fed the zebra, a purple yak"
    page, strings = save("c.rst", f"{title}\n{'=' * len(title)}\n"), save("c.pot", f'msgid "{title}"\nmsgstr ""\n')
    ran = review("e", "turned everything off and on", flags=[page, strings])
    new = title.replace("fed the zebra", "turned everything off and on")
    assert page.read_text() == f"{new}\n{'=' * len(new)}\n"
    assert (ran.err.count("run this again"), ran.err.count("msgid")) == (1, 2)


def test_a_file_that_changed_meanwhile_is_not_overwritten(review, docs, save):
    ran = review("y", lambda: save("docs/a.md", "Newer.") and "n", "n", "y", "q")
    assert (ran.status, docs()) == (2, ["Newer.", B.replace("fed the zebra", "restarted the server")])
    assert "+She restarted the *server*." in ran.out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("leave", "status"), [("q\r", 0), ("\x03", 130)])
def test_on_a_terminal_decisions_outlast_a_quit_or_ctrl_c(docs, environment, leave, status):
    with pexpect.spawn("idiomsmith fix docs", env=environment, encoding="utf-8", timeout=60) as terminal:
        for prompt, typed in [
            ("q,1,2,?] ", "2\r"),
            ("q,1,2,?] ", "e\r"),
            ("goes back): ", "odd job\r"),
            ("?] ", leave),
        ]:
            terminal.expect_exact(prompt)
            terminal.send(typed)
        terminal.expect_exact("Rewrote 2 idioms in 1 file.")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == status
    assert docs() == [A.replace("fed the *zebra*", "cycled the *power*").replace("a purple yak", "an odd job"), B]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("idiomsmith.toml", "# Ours\n"),
        ("idiomsmith.toml", 'allow = "a" # Ours'),
        ("idiomsmith.toml", 'allow = { kind = "word" } # Ours'),
        ("idiomsmith.toml", '# Ours\n[wording]\n"a" = "b"\n'),
        ("idiomsmith.toml", '\ufeffallow = [\r\n  "a",  # Ours\r\n  { kind = "word" },\r\n]\r\n'),
        ("idiomsmith.toml", '# Ours\n[[allow]]\nkind = "word"\n'),
        ("idiomsmith.toml", '[tool.idiomsmith]\nlevel = "all" # Ours'),
        ("pyproject.toml", '[project]\nname = "a"\n[tool.idiomsmith] # Ours\n[tool.ruff]\nfix = true\n'),
        ("pyproject.toml", '[tool.idiomsmith.wording] # Ours\n"a" = "b"\n'),
        ("pyproject.toml", '[tool.idiomsmith] # Ours\nallow = ["a"]\n[project]\n[tool.idiomsmith.wording]\na = "b"\n'),
        ("pyproject.toml", '[tool]\nidiomsmith.level = "all" # Ours\nother = 1\n'),
        ("pyproject.toml", '[tool]\nidiomsmith = { level = "all" } # Ours\n'),
    ],
)
def test_allowing_changes_nothing_else_in_the_settings(save, name, text):
    path = save(name, text)
    before = Settings.read(path)
    for _ in range(2):
        allow(path, "pull someone's leg")
    after = path.read_bytes().decode()
    assert vars(Settings.read(path)) == vars(before) | {"allow": (*before.allow, "pull someone's leg")}
    assert ("# Ours" in after, after[0] == "\ufeff") == (True, text[0] == "\ufeff")
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)
    assert tomllib.loads(after.lstrip("\ufeff")).get("project") == tomllib.loads(text.lstrip("\ufeff")).get("project")


def test_a_project_with_no_settings_gets_some_at_its_top(review, git, save, monkeypatch):
    Path("idiomsmith.toml").unlink()
    monkeypatch.chdir(save("notes/c.md", "He spilled the beans.").parent)
    review("w")
    assert Path("../idiomsmith.toml").read_text() == 'allow = ["spill the beans"]\n'

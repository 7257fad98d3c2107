"""`check --since`."""

import json
from pathlib import Path

import pytest

OLD = "He spilled the beans.\n\nIt rained all day.\n\nShe kicked the\nbucket.\n"
NEW = "We threw in the towel.\n\n"


@pytest.fixture
def since(cli, git, save):
    for name in ("a.md", "docs/same.md", "docs/é b.md"):
        save(name, f"{OLD}\n{name}")
    save("wide.txt", OLD.encode("utf-16"))
    git("add", ".")
    git("commit", "-m", "Start")

    def run(revision="HEAD", *paths):
        ran = cli("check", "--json", "--since", revision, *paths)
        assert ran.status == int(bool(ran.out)), ran.err
        return [(it["path"], it["line"]) for it in map(json.loads, ran.out.splitlines())]

    return run


def test_only_new_and_changed_lines_count(since, save, git, cli):
    assert since() == []
    save("a.md", NEW + OLD.replace("bucket.", "bucket at last.").replace("\n", "\r\n"))
    save("wide.txt", (OLD + "\n" + NEW).encode("utf-16"))
    save("staged.md", NEW)
    git("add", "staged.md")
    save("untracked.md", NEW)
    assert since() == [("a.md", 1), ("a.md", 7), ("staged.md", 1), ("untracked.md", 1), ("wide.txt", 8)]
    assert cli("check", "--since", "HEAD").err.endswith("Unchanged since HEAD: 2 files.\n")


def test_a_renamed_file_is_compared_with_its_old_self(since, save, git, monkeypatch):
    git("mv", "docs/é b.md", "docs/c.md")
    save("docs/c.md", NEW + Path("docs/c.md").read_text("utf-8"))
    monkeypatch.chdir("docs")
    assert since() == since("HEAD", "c.md") == [("c.md", 1)]


def test_what_the_other_branch_did_since_does_not_count(since, save, git):
    git("branch", "topic")
    save("a.md", "Mended.\n")
    git("commit", "-am", "Mend")
    git("switch", "topic")
    save("docs/same.md", NEW + OLD)
    git("commit", "-am", "Add")
    assert since("main") == [("docs/same.md", 1)]


@pytest.mark.parametrize("revision", ["absent", "--output=x", ""])
def test_a_bad_revision_gets_one_line(since, cli, revision):
    ran = cli("check", f"--since={revision}")
    assert (ran.status, ran.err.count("\n"), "name a branch" in ran.err) == (2, 1, True)


def test_so_does_a_folder_outside_git(cli, save):
    ran = cli("check", save("a.md", OLD), "--since", "HEAD")
    assert (ran.status, "inside a git repository" in ran.err) == (2, True)

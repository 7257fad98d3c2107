"""Baselines, the guide that starts from one, and the hook that follows one."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

ROOT = Path(__file__).parents[2]
OLD = "On Monday Ana spilled the beans about the merger."
OTHER = "The old server finally kicked the bucket last night."
PAGE = f"# News\n\n{OLD}\n\n{OTHER}\n"


def places(ran):
    return [line.rpartition(":")[0] for line in re.findall(r"^\S+:\d+:\d+", ran.out, re.MULTILINE)]


@pytest.fixture
def accepted(cli, save):
    save("idiomsmith.toml", 'baseline = "idioms.json"')
    save("docs/a.md", PAGE)
    assert cli("check", "--update-baseline").status == 0


@pytest.mark.parametrize(
    "page",
    [
        f"A plain sentence.\n\n{OTHER} Another. {OLD} And one more.\n",
        PAGE.replace("\n", "\r\n"),
        "> On Monday Ana *spilled\n> the beans* about the merger.\n\n- " + OTHER,
        PAGE.replace("On Monday Ana", "Yesterday Omar").replace("last night", "at noon"),
        PAGE.replace("spilled", "spills"),
        "Nothing is left.",
    ],
)
def test_old_uses_stay_old(accepted, cli, save, page):
    save("docs/a.md", page)
    assert cli("check").status == 0


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(12, 80), st.permutations([OLD, OTHER, "It rained.", "Why?"]), st.sampled_from([" ", "\n\n"]))
def test_neither_order_nor_wrapping_counts(accepted, cli, save, width, sentences, between):
    save("docs/a.md", "\n\n".join(textwrap.fill(it, width) for it in between.join(sentences).split("\n\n")))
    assert cli("check").err.startswith("Found 0 new idioms, and 2 that the baseline has.")


@pytest.mark.parametrize(
    ("page", "line"),
    [
        (f"Never spill the beans to anyone.\n\n{PAGE}", 1),
        (f"Then Omar spilled the beans about the merger.\n\n{PAGE}", 1),
        (f"{PAGE}\n{OLD}\n", 7),
        (PAGE.replace(OLD, "Never spill the beans to anyone."), 3),
        (PAGE.replace("spilled the beans", "threw in the towel"), 3),
    ],
)
def test_a_new_use_is_reported_at_its_own_place(accepted, cli, save, page, line):
    save("docs/a.md", page)
    ran = cli("check")
    assert (ran.status, places(ran)) == (1, [f"docs/a.md:{line}"])


def test_an_edit_nearby_that_tips_the_detector_makes_nothing_new(accepted, cli, save):
    save("docs/b.md", f"Take this literally. {OLD}")
    assert "now has 2 idioms" in cli("check", "--update-baseline").err
    save("docs/b.md", f"Take this. {OLD}")
    assert [cli("check", "docs/b.md", *flags).status for flags in (["--no-baseline"], [])] == [1, 0]
    save("docs/b.md", f"{OLD}\n\n{OLD}")
    assert places(cli("check")) == ["docs/b.md:3"]


def test_a_renamed_file_stays_old_and_a_copy_is_new(accepted, cli, save):
    save("docs/b.md", PAGE)
    assert places(cli("check")) == ["docs/b.md:3", "docs/b.md:5"]
    Path("docs/a.md").unlink()
    assert cli("check").status == 0


def test_it_holds_from_any_folder_and_can_be_set_aside(accepted, cli, monkeypatch):
    monkeypatch.chdir("docs")
    assert [cli("check", *flags).status for flags in ([], [Path("a.md").resolve()], ["--no-baseline"])] == [0, 0, 1]
    assert [cli("check", "--no-baseline", "--exit-zero", it).status for it in ("a.md", "absent.md")] == [0, 2]


def test_the_file_is_sorted_versioned_and_stable(accepted, cli, save):
    save("docs/0.md", OTHER)
    cli("check", "--update-baseline")
    stored = Path("idioms.json").read_bytes()
    assert json.loads(stored)["format"] == 1
    assert [(name, list(it)) for name, it in json.loads(stored)["files"].items()] == [
        ("docs/0.md", ["kick the bucket"]),
        ("docs/a.md", ["kick the bucket", "spill the beans"]),
    ]
    save("docs/a.md", f"{OTHER}\n{OLD}")
    cli("check", "--update-baseline")
    assert Path("idioms.json").read_bytes() == stored


def test_format_1_opens_as_it_was_written_under_a_former_headword(cli, save):
    entry = 'headword = "feed the zebra"\nformerly = ["feed a horse"]\n[[idiom.sense]]\ndefinition = "x"'
    save("own.toml", f'[[idiom]]\n{entry}\nsubstitutes = ["restart"]')
    stored = '{"format": 1,\r\n"files": {"a.md": {"feed a horse": "d45e-b4c9"}}}'
    save("b.json", stored.encode("utf-8-sig"))
    page = save("a.md", "Now we feed the zebra again.")
    assert cli("check", page, "--baseline", "b.json", "--lexicon", "own.toml").status == 0


def test_an_update_changes_only_what_it_looked_at(accepted, cli, save):
    for name in ("docs/gone.md", "docs/broken.md", "notes/gone.md", "notes/b.md"):
        save(name, OLD)
    cli("check", "--update-baseline")
    Path("docs/gone.md").unlink()
    Path("notes/gone.md").unlink()
    save("docs/a.md", "Mended.")
    save("docs/broken.md", b"%PDF-")
    assert cli("check", "docs", "--update-baseline").status == 2
    assert list(json.loads(Path("idioms.json").read_text())["files"]) == [
        "docs/broken.md",
        "notes/b.md",
        "notes/gone.md",
    ]


def test_an_empty_file_is_an_empty_baseline(cli, save):
    flags = [save("a.md", OLD), "--baseline", save("b.json", "")]
    assert [cli("check", *flags, *more).status for more in ([], ["--update-baseline"], [])] == [1, 0, 0]


def test_each_project_of_a_repository_has_its_own(cli, save):
    for name in "ab":
        save(f"{name}/idiomsmith.toml", 'baseline = "old.json"')
        save(f"{name}/{name}.md", OLD)
    assert [cli("check", *flags).status for flags in (["--update-baseline"], [])] == [0, 0]
    assert list(json.loads(Path("b/old.json").read_text())["files"]) == ["b.md"]


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ('{"format": 2}', "upgrade idiomsmith"),
        ('{"name": "a package"}', "is no baseline"),
        ('{"format": 1, "files": {"a.md": {"x": 3}}}', "is damaged"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        pytest.param("[" * 100_000, "is no baseline", id="deep"),
    ],
)
def test_a_bad_one_is_neither_used_nor_overwritten(cli, save, stored, cause):
    save("a.md", OLD)
    for flags in ([], ["--update-baseline"]):
        ran = cli("check", "--baseline", save("b.json", stored), *flags)
        assert (ran.status, ran.out, ran.err.count("\n"), cause in ran.err) == (2, "", 1, True)
        assert Path("b.json").read_text() == stored


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--baseline absent.json", "--update-baseline"),
        ("--update-baseline", "no baseline is named"),
        ("--update-baseline --since HEAD", "give one"),
        ("--baseline b.json --no-baseline", "give one"),
        ("--summary --format sarif", "give one"),
        ("- --baseline b.json --update-baseline", "for files"),
    ],
)
def test_flags_that_cannot_work(cli, save, flags, cause):
    ran = cli("check", save("a.md", OLD), *flags.split())
    assert (ran.status, ran.out, cause in ran.err) == (2, "", True)


def test_the_guide_takes_hundreds_of_findings_to_status_0(cli, save):
    uses = ["says that it is a piece of cake"] * 5 + [
        "spilled the beans",
        "kicked the bucket",
        "threw in the towel",
    ] * 4
    uses += ["bit the bullet"] * 3
    for page in range(40):
        save(f"docs/{page}.md", "".join(f"Tester {at} {use}.\n\n" for at, use in enumerate(uses[page % 2 :: 2])))
    guide = (ROOT / "docs/adopting.md").read_text("utf-8")
    commands = re.findall(r"^\$ idiomsmith (.+)\n((?:(?!\$ |```).*\n)*)", guide, re.MULTILINE)
    assert len(commands) == 3
    for command, shown in commands:
        ran = cli(*shlex.split(command))
        assert ran.status == 0
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), ran.out + ran.err, re.DOTALL), ran
    save("idiomsmith.toml", re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])
    save("docs/7.md", f"{OLD}\n\n{Path('docs/7.md').read_text()}")
    assert places(cli("check")) == ["docs/7.md:1"]


def test_the_hook_blocks_only_new_idioms_under_pre_commit(accepted, git, save, environment, tmp_path_factory):
    hooks = tmp_path_factory.mktemp("hooks")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    for command in ("init", "add .", "commit -m hook", "tag v1"):
        git("-C", hooks, *command.split())
    # `language` has pre-commit take the command with stand-in networks from the path, and not build its own.
    config = {"repos": [{"repo": str(hooks), "rev": "v1", "hooks": [{"id": "idiomsmith", "language": "system"}]}]}
    save(".pre-commit-config.yaml", json.dumps(config))
    git("add", ".")
    git("commit", "-m", "Start")
    environment = environment | {"PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit"))}

    def hook(text):
        save("docs/a.md", f"{text}\n\n{PAGE}")
        git("add", ".")
        command = [sys.executable, "-m", "pre_commit", "run"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    plain = hook("One plain sentence.")
    assert (plain.returncode, "Passed" in plain.stdout) == (0, True), plain
    blocked = hook("Never spill the beans to anyone.")
    assert (blocked.returncode, re.findall(r"docs/a.md:\d+", blocked.stdout)) == (1, ["docs/a.md:1"])

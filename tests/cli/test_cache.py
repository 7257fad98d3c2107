"""`check` says the same with its cache as without, and judges a document again whenever anything could change that."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path

import pytest
import stubs

from idiomsmith import files
from idiomsmith.lanes import is_lane
from idiomsmith.linting import cache, page
from idiomsmith.models.bundle import Bundle
from idiomsmith.shelf import Shelf

MODELS = Path(__file__).parents[1] / "released/stored/models"
BEANS, ROOF = "He spilled the beans.", "She hit the roof."
ENTRY = '[[idiom]]\nheadword = "spill the beans"\n[[idiom.sense]]\ndefinition = "{}"\nsubstitutes = ["tell"]\n'


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory, lexicon):
    """It starts with the compiled lexicon, which would take each process seconds."""
    folder = tmp_path_factory.mktemp("cache")
    for path in files.cache_folder().glob(f"lexicon-{lexicon._base.digest}.*"):
        shutil.copy(path, folder)
    return folder


@pytest.fixture
def findings(cache_folder, monkeypatch):
    """The folder of cached findings, which is turned on and empty."""
    monkeypatch.setenv("IDIOMSMITH_CACHE", str(cache_folder))
    monkeypatch.delenv("IDIOMSMITH_NO_CACHE")
    shutil.rmtree(cache_folder / "check-findings", ignore_errors=True)
    return cache_folder / "check-findings"


@pytest.fixture
def judged(monkeypatch):
    """The passages that were judged."""
    texts, find_each = [], page.find_each

    def noted(resources, new, options):
        texts.extend(new)
        return find_each(resources, new, options)

    monkeypatch.setattr(page, "find_each", noted)
    return texts


@pytest.fixture
def check(cli, findings, save):
    """Over tiny networks that come from folders, as the shipped ones do. They flag every match."""
    save("a.md", BEANS)
    models = [shutil.copytree(MODELS / name, f".git/{name}") for name in ("detector", "retriever")]
    run = partial(cli, "check", "--min-score", 0, "--model", models[0], "--model", models[1], networks=None)
    run("--no-cache", "-", stdin=b"It ticked me off.")  # converts them
    return run


@pytest.mark.parametrize("flags", [[], ["--json"], ["--format", "sarif", "--no-fixes"], ["--baseline", "old.json"]])
def test_findings_warnings_errors_and_status_are_the_same(check, save, judged, flags):
    check("--update-baseline", "--baseline", "old.json")
    save("b.md", f"> {ROOF} It ticked *me* off. <!-- idiomsmith: ignor -->")
    save("c.md", "> " * 200 + BEANS)
    save("d.txt", f"Café. {ROOF}".encode("cp1252"))
    save("e.po", f'msgid "{BEANS}"\nmsgstr ""\n')
    without, first = check("--no-cache", *flags), check(*flags)
    judged.clear()
    assert check(*flags) == first == without
    assert judged == []
    assert (without.status, without.err.count("warning: "), without.err.count("error: ")) == (2, 2, 1)
    assert "hit the ceiling" in without.out


def test_only_the_page_that_changed_is_judged_again(check, save, judged):
    save("b.md", ROOF)
    check()
    save("b.md", f"Then. {ROOF}")
    Path("a.md").rename("moved.md")
    judged.clear()
    assert [line.split(": ")[0] for line in check().out.splitlines()] == ["b.md:1:11", "moved.md:1:4"]
    assert judged == [f"Then. {ROOF}"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("idiomsmith.toml", 'lexicons = "own.toml"\nallow = ["spill the beans"]'),
        ("idiomsmith.toml", 'lexicons = "own.toml"\nlevel = "all"'),
        ("idiomsmith.toml", 'lexicons = "own.toml"\nwording = { "spill the beans" = "blab" }'),
        ("idiomsmith.toml", 'lexicons = "own.toml"\nformats = { "*.md" = "text" }'),
        ("own.toml", ENTRY.format("to blab")),
        (".git/detector/calibration.json", '{"format": 1, "verbs": {"find": {"score": {"bias": 9}}}}'),
    ],
)
def test_a_change_of_settings_lexicon_or_weights_is_noticed(check, save, judged, name, content):
    save("idiomsmith.toml", 'lexicons = "own.toml"')
    save("own.toml", ENTRY.format("to tell"))
    check()
    save(name, content)
    judged.clear()
    check()
    assert judged == [BEANS]


def test_a_change_of_code_or_flags_is_noticed(check, judged, monkeypatch):
    judged.clear()
    check()
    check("--min-score", 1)
    monkeypatch.setattr(cache, "_code", lambda: "another release")
    check()
    assert judged == [BEANS] * 3


def test_the_key_knows_the_release_of_each_library():
    releases = " ".join(cache._releases())
    assert all(f"-{metadata.version(name)}." in releases for name in ("markdown-it-py", "onnxruntime", "tokenizers"))


def test_other_weights_make_other_models_and_another_folder_does_not(tmp_path):
    bundle = Bundle([shutil.copytree(MODELS / "detector", tmp_path / "copy")])
    assert bundle.identity == Bundle([MODELS / "detector"]).identity
    before, bundle.parts[0] = bundle.identity, replace(bundle.parts[0], files={"detector.safetensors": "0" * 64})
    assert bundle.identity != before


def test_nothing_is_kept_under_no_cache_or_of_a_callers_own_networks(check, findings):
    assert check("--no-cache").status == check(networks=stubs.NETWORKS).status == 1
    assert not findings.exists()


@pytest.mark.parametrize("damage", [lambda it: b"", lambda it: it[:-1], lambda it: it[:40] + b"\0\1" + it[42:]])
def test_a_damaged_file_is_written_again(check, findings, damage):
    first = check()
    (stored,) = findings.iterdir()
    whole = stored.read_bytes()
    stored.write_bytes(damage(whole))
    assert check() == first
    assert stored.read_bytes() == whole


def test_a_folder_that_cannot_be_written_is_done_without(check, findings):
    findings.write_text("a file stands in the folder's place")
    try:
        assert check() == check("--no-cache")
    finally:
        findings.unlink()


def test_a_page_that_was_interrupted_is_not_kept(check, findings, save, monkeypatch):
    def find_each(resources, texts, options):
        if ROOF in texts:
            raise KeyboardInterrupt
        return [[] for _ in texts]

    save("a.md", "A zebra.\n\n" * 2000 + ROOF)
    monkeypatch.setattr(page, "find_each", find_each)
    assert check().status == 130
    assert not findings.exists()


def test_two_processes_share_it(check, findings, save, judged):
    for number in range(20):
        save(f"{number}.md", f"{number}. {ROOF}")
    command = [sys.executable, "-m", "idiomsmith", *map(str, check.args)]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (process.communicate()[0] for process in running)
    judged.clear()
    assert check().out == first == second != ""
    assert judged == []


def test_it_stays_within_its_room(check, findings, save, monkeypatch):
    monkeypatch.setattr(cache, "ROOM", 10_000)
    for number in range(5):
        save(f"{number}.md", f"{number}. {ROOF}")
    assert len(check().out.splitlines()) == 6
    assert len(list(findings.iterdir())) == 2


def test_what_went_unused_the_longest_goes_first(tmp_path):
    shelf = Shelf(tmp_path / "shelf")
    for key in "ab":
        shelf.put(key, b"kept")
    for path in shelf.folder.iterdir():
        os.utime(path, (0, 0))
    shelf.get("a")
    shelf.trim(5000)
    assert [shelf.get(key) for key in "ab"] == [b"kept", None]


def test_models_clear_empties_it(check, cli, findings):
    check()
    assert findings.exists()
    assert cli("models", "clear").status == 0
    assert not findings.exists()


def test_lanes_keep_the_order_and_the_findings(cli, save, monkeypatch):
    for name in "abc":
        save(f"{name}.md", "".join(f"{name}{number}: {BEANS} {'A zebra. ' * 20}\n\n" for number in range(60)))
    runs = []
    for threads in "14":
        monkeypatch.setenv("IDIOMSMITH_THREADS", threads)
        runs.append(cli("check", "--json"))
    places = [(it["path"], it["line"]) for it in map(json.loads, runs[0].out.splitlines())]
    assert places == [(f"{name}.md", line) for name in "abc" for line in range(1, 120, 2)]
    assert runs[0] == runs[1]


def test_no_lane_converts_a_model_since_ctrl_c_could_not_stop_it(check, cli, save, monkeypatch):
    in_lane, find_each = [], page.find_each
    monkeypatch.setattr(page, "find_each", lambda *asked: in_lane.append(is_lane()) or find_each(*asked))
    monkeypatch.setenv("IDIOMSMITH_THREADS", "2")
    save("a.md", "It ticked me off.")
    save("b.md", ROOF)
    cli("models", "clear")
    check()
    assert in_lane == [False, True]

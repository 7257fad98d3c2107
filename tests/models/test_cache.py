import json
import shutil
import subprocess
import sys
from dataclasses import replace

import huggingface_hub
import pytest

from idiomsmith.models import cache, hub
from idiomsmith.models.manifest import PART_NAMES, SHIPPED, SMALL, Hub, read_manifest, write_manifest
from idiomsmith.models.onnx import convert

TEXT = "Omar hit the roof when the bill came."
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def model(tiny_models, tmp_path):
    return shutil.copytree(tiny_models["detector"], tmp_path / "model")


@pytest.fixture
def hub_model(model):
    """The same model, with its backbone said to be on the Hub."""
    (part,) = read_manifest(model)
    write_manifest(model, [replace(part, hub=Hub("example/backbone", "0" * 40, 91_000_000))])
    return model


def cut_the_network(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_first_use_states_the_size_and_later_use_needs_no_network(cli, hub_model, monkeypatch):
    monkeypatch.setattr(hub, "fetch", lambda *_: hub_model / "detector")
    first = cli("find", "--all", "--model", hub_model, "It was raining cats and dogs.")
    assert first.err.startswith("Downloading 91 MB")
    monkeypatch.setattr(hub, "fetch", None)
    again = cli("find", "--all", "--model", hub_model, "It was raining cats and dogs.")
    assert (again.status, again.out, again.err) == (0, first.out, "")


def test_no_network_on_first_use(cli, hub_model, monkeypatch):
    cut_the_network(monkeypatch)
    ran = cli("find", "--model", hub_model, TEXT)
    assert ran.status == 2
    assert ran.err.splitlines()[-1].startswith("error: could not download example/backbone")
    assert "idiomsmith models download" in ran.err


def test_an_interrupted_conversion_leaves_nothing_behind(model, empty_cache, monkeypatch):
    def interrupted(part, backbone, target, int8):
        target.mkdir()
        raise KeyboardInterrupt

    (part,) = read_manifest(model)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(convert, "convert", interrupted)
        cache.prepare(part)
    assert not [path for path in empty_cache.iterdir() if path.is_dir()]
    assert (cache.prepare(part) / "encoder.onnx").is_file()


def test_two_processes_convert_once(model):
    command = [sys.executable, "-m", "idiomsmith", "find", "--all", "--model", model, "It was raining cats and dogs."]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    (out, err), (other_out, other_err) = (process.communicate() for process in running)
    assert "raining cats and dogs" in out == other_out
    assert (err + other_err).count("Converting") == 1


def _set_format(model):
    manifest = json.loads((model / "manifest.json").read_text())
    (model / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: (model / "manifest.json").unlink(), "no manifest.json"),
        (lambda model: (model / "manifest.json").write_text("[1"), "damaged"),
        (lambda model: (model / "manifest.json").write_text('{"format": 1, "parts": 3}'), "damaged"),
        (lambda model: (model / "detector.safetensors").write_bytes(b"x"), "damaged"),
        (lambda model: (model / "detector/tokenizer.json").unlink(), "missing"),
        (_set_format, "upgrade idiomsmith"),
    ],
)
def test_a_damaged_model_folder_gets_one_line(cli, model, damage, cause):
    damage(model)
    ran = cli("find", "--model", model, TEXT)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err


def test_clear_mends_a_damaged_cache_and_spares_other_files(cli, model, empty_cache):
    (cache.prepare(read_manifest(model)[0]) / "encoder.onnx").write_bytes(b"x")
    (empty_cache / "notes").mkdir()
    assert "idiomsmith models clear" in cli("find", "--model", model, TEXT).err
    assert cli("models", "clear").status == 0
    assert [path.name for path in empty_cache.iterdir() if path.is_dir()] == ["notes"]
    assert cli("models", "path").out == f"{empty_cache}\n"


def test_the_shipped_weights_are_whole_pinned_and_small():
    parts = read_manifest(SHIPPED) + read_manifest(SMALL)
    for part in parts:
        part.verify()
    assert [len(part.hub.revision) for part in parts] == [40] * (len(PART_NAMES) + 1)
    assert sum(path.stat().st_size for folder in (SHIPPED, SMALL) for path in folder.rglob("*")) < 55e6


def test_offline_mode_is_named_as_the_cause(cli, hub_model, monkeypatch):
    cut_the_network(monkeypatch)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    error = cli("find", "--model", hub_model, TEXT).err.splitlines()[-1]
    assert "HF_HUB_OFFLINE" in error
    assert "check the network" not in error


@pytest.mark.parametrize("has_digests", [True, False], ids=["converted now", "converted by an earlier release"])
def test_verify_finds_damage_that_keeps_the_size(cli, model, has_digests):
    folder = cache.prepare(read_manifest(model)[0])
    if not has_digests:
        (folder / "sha256.json").unlink()
    sound = cli("models", "verify", "--model", model)
    assert (sound.status, sound.out.splitlines()[0]) == (0, f"detector: intact, and so is {folder}")
    largest = max(folder.glob("encoder*"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[::-1])
    ran = cli("models", "verify", "--model", model)
    assert ran.status == 2
    assert f"{largest} is damaged" in ran.err

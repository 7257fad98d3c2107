import json
from pathlib import Path

import pytest
import tiny
import torch

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives.generator import Generator
from idiomsmith.lab.recipe import read_recipe
from idiomsmith.lab.training.run import train

CURRICULUM = {"schedule": "dynamic", "replay": "re-gem", "segments": 2, "memory_share": 0.5}


def stored(out):
    return torch.load(out / "checkpoint.pt", weights_only=True)


def interrupt_after(steps):
    remaining = iter(range(steps - 1))

    def on_step(*_):
        if next(remaining, None) is None:
            raise KeyboardInterrupt

    return on_step


@pytest.mark.parametrize(
    "fields", [{}, {"lora": {"rank": 2}, "method": CURRICULUM}], ids=["all weights", "lora, re-gem"]
)
def test_a_resumed_run_ends_as_an_unbroken_one(backbones, data, tmp_path, fields):
    recipe = tiny.recipe(backbones["t5"], training={"epochs": 3, "checkpoint_every": 2, "dropout": 0.1}, **fields)
    train(recipe, data, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(recipe, data, tmp_path / "broken", on_step=interrupt_after(8))
    assert (stored(tmp_path / "broken")["position"]["epoch"], stored(tmp_path / "broken")["position"]["step"]) == (1, 2)
    train(recipe, data, tmp_path / "broken")
    whole, broken = stored(tmp_path / "whole"), stored(tmp_path / "broken")
    assert whole["position"] == broken["position"]
    assert all(torch.equal(weight, broken["weights"][name]) for name, weight in whole["weights"].items())


def test_the_model_gets_its_batches_easiest_first(backbones, data, tmp_path, monkeypatch):
    untrained, forward, seen = Generator(backbones["t5"], 0.0).eval(), Generator.forward, []
    monkeypatch.setattr(Generator, "forward", lambda self, batch: seen.extend(batch) or forward(self, batch))
    train(tiny.recipe(backbones["t5"], training={"dev_limit": 0}, method={"schedule": "dynamic"}), data, tmp_path)
    with torch.no_grad():
        loss, gap = untrained.measure(seen)
    scores = loss.exp() + 1 / gap
    assert len(seen) == 20
    assert (scores.diff() > -1e-3).all()


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_lora_learns_and_a_second_stage_goes_on_from_the_first(backbones, data, tmp_path, precision):
    def dev_losses(out, **fields):
        training = {"epochs": 3, "precision": precision}
        train(tiny.recipe(backbones["t5"], training=training, lora={"rank": 4}, **fields), data, out)
        log = json.loads((out / "run.json").read_text())["log"]
        return [line["dev_loss"]["magpie/fill"] for line in log if "dev_loss" in line]

    first = dev_losses(tmp_path / "1")
    second = dev_losses(tmp_path / "2", start_from=tmp_path / "1/model")
    assert second[-1] < first[-1] < first[0]


def test_a_retriever_that_was_trained_in_bf16_is_exported_with_its_prototypes(backbones, data, tmp_path):
    recipe = tiny.recipe(backbones["bert"], ["pie/idiomize"], {"precision": "bf16"}, part="retriever", lora={"rank": 4})
    assert json.loads((train(recipe, data, tmp_path) / "retriever.json").read_text())["plain"]


def test_a_run_folder_refuses_another_recipe_and_keeps_its_checkpoint(backbones, data, tmp_path):
    train(tiny.recipe(backbones["t5"]), data, tmp_path)
    before = (tmp_path / "checkpoint.pt").read_bytes()
    with pytest.raises(TrainingError, match="another recipe"):
        train(tiny.recipe(backbones["t5"], training={"seed": 1}), data, tmp_path)
    assert (tmp_path / "checkpoint.pt").read_bytes() == before


def test_a_loss_that_is_not_finite_stops_the_run(backbones, data, tmp_path, monkeypatch):
    forward = Generator.forward
    monkeypatch.setattr(Generator, "forward", lambda self, batch: forward(self, batch) * torch.nan)
    with pytest.raises(TrainingError, match="not finite at step 1"):
        train(tiny.recipe(backbones["t5"]), data, tmp_path)
    assert not (tmp_path / "model").exists()


def test_the_command_prints_the_model_folder(cli, backbones, data, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f"backbone = '{backbones['bart']}'\ndata = [{{ corpus = 'mermaid', task = 'metaphor' }}]")
    ran = cli("train", path, "--data", data, "--out", tmp_path / "run")
    manifest = json.loads((Path(ran.out.strip()) / "manifest.json").read_text())
    assert (ran.status, manifest["format"], manifest["parts"]["generator"]["verbs"]) == (0, 2, ["metaphor"])


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("[training]\nepoch = 2", "training.epoch"),
        ("[training]\nepochs = 0", "training.epochs"),
        ("[method]\nreplay = 'gem'", "choose from none, re-gem"),
        ("format = 2", "format"),
        ("part = 'detector'", "unknown corpus/task"),
        ("oops", "TOML"),
    ],
)
def test_a_bad_recipe_gets_one_line(cli, backbones, data, tmp_path, extra, cause):
    path = tmp_path / "bad.toml"
    path.write_text(f"backbone = '{backbones['t5']}'\ndata = [{{ corpus = 'magpie', task = 'fill' }}]\n{extra}")
    ran = cli("train", path, "--data", data, "--out", tmp_path / "run")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err


def test_the_committed_recipes_are_valid():
    recipes = [read_recipe(path) for path in (Path(__file__).parents[2] / "recipes").rglob("*.toml")]
    assert {recipe.part for recipe in recipes} == {
        "acceptability",
        "generator",
        "detector",
        "retriever",
        "tagger",
        "verifier",
        "sentence",
    }

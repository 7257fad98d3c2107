"""Whole-sentence recipes, a user's own pairs, and several processes."""

import csv
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from safetensors.torch import load_file

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import own
from idiomsmith.lab.objectives import answers, rewrites
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import read_recipe
from idiomsmith.lab.training.run import train

ROWS = [
    {"idiomatic": f"{subject} {phrase} {rest}.", "literal": f"{subject} {plain} {rest}.", "split": split}
    for subject, split in zip(tiny.SUBJECTS, ["dev", "test", "", "train"], strict=False)
    for phrase, (_, plain, rest) in tiny.IDIOMS.items()
]


def table(path, rows=ROWS):
    with path.open("w", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(file, list(rows[0]), delimiter="\t" if path.suffix == ".tsv" else ",")
            writer.writeheader()
            writer.writerows(rows)
    return path


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv", "pairs.jsonl"])
@pytest.mark.parametrize(
    ("task", "source"),
    [
        ("fill", "The cook [MASK] when the bill came."),
        ("metaphor", "The cook <V> got very angry <V> when the bill came."),
        ("idiomize", "The cook got very angry when the bill came."),
    ],
)
def test_own_pairs_make_each_task(tmp_path, name, task, source):
    pairs = own.pairs(table(tmp_path / name), "test", task, {})
    assert rewrites.OWN_SOURCES[task](pairs)[1] == (source, "The cook hit the roof when the bill came.")
    assert answers.OWN_SOURCES[task](pairs)[1][1] == "hit the roof"


def test_sources_and_targets_under_other_names_are_split_by_checksum(tmp_path):
    path = table(tmp_path / "a.csv", [{"in": f"No. {n} [MASK].", "out": f"No. {n} saw red."} for n in range(200)])
    parts = [own.pairs(path, split, "fill", {"source": "in", "target": "out"}) for split in ("train", "dev", "test")]
    assert sum(map(len, parts)) == len({pair for part in parts for pair in part}) == 200
    assert all(10 <= len(part) <= 30 for part in parts[1:])
    assert {pair.context.phrase for pair in parts[0]} == {"saw red"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"idiomatic": "a", "plain": "b"}, "literal"),
        (ROWS[0] | {"literal": ""}, "line 2: 'literal' is empty"),
        (ROWS[0] | {"split": "x"}, "no split 'x'"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        own.pairs(table(tmp_path / "a.csv", [row]), "train", "fill", {})


def test_own_pairs_train_the_tools_generator(backbones, tmp_path):
    table(tmp_path / "pairs.csv")
    model = train(
        tiny.recipe(backbones["t5"], ["pairs.csv/simplify", "pairs.csv/idiomize"]), tmp_path, tmp_path / "run"
    )
    assert json.loads((model / "manifest.json").read_text())["parts"]["generator"]["verbs"] == ["idiomize", "simplify"]
    assert json.loads((tmp_path / "run/run.json").read_text())["examples"] == 16


@pytest.mark.parametrize("extra", ["", "[lora]\nrank = 2"], ids=["all weights", "lora"])
def test_a_sentence_recipe_gives_a_model_and_outputs_that_evaluate_reads(cli, toys, tmp_path, extra):
    source = f"{{ corpus = '{table(tmp_path / 'pairs.jsonl')}', task = 'fill' }}"
    (tmp_path / "r.toml").write_text(
        f"part = 'sentence'\nbackbone = '{toys['t5']}'\ndata = [{source}]\n{extra}\n"
        "[training]\nepochs = 2\nlearning_rate = 0.02\n[decoding]\nbeams = 1"
    )
    assert cli("train", tmp_path / "r.toml", "--out", tmp_path).status == 0
    names = {"source": "source", "output": "epoch-2", "reference": "reference-1"}
    files = [part for flag, name in names.items() for part in (f"--{flag}", tmp_path / f"outputs/{name}.txt")]
    scored = json.loads(cli("evaluate", *files, "--detokenise", "--json", "--metrics", "bleu,rougeL").out)
    stored = json.loads((tmp_path / "scores.json").read_text())["metrics"]
    assert all(stored[name] == pytest.approx(it["score"], abs=1e-3) for name, it in scored.items())
    assert json.loads((tmp_path / "scores.json").read_text())["first_epoch"].keys() == stored.keys()
    assert (tmp_path / "outputs/epoch-1.txt").exists()
    exported = Sentence(tmp_path / "model", 0.0)
    dev = rewrites.rewrites(own.pairs(tmp_path / "pairs.jsonl", "dev", "fill", {}), "fill")
    (logged,) = json.loads((tmp_path / "run.json").read_text())["log"][-1]["dev_loss"].values()
    assert exported([exported.encode(record) for record in dev]).item() == pytest.approx(logged, rel=1e-4)


def test_the_plain_task_trains_on_pairs_as_they_were_written(cli, toys, tmp_path):
    rows = [
        {"q": "Is “this” [[it]]?", "a": "No " * 300, "split": "train"},
        {"q": "“Why”?", "a": "So.", "split": "test"},
    ]
    source = (
        f"corpus = '{table(tmp_path / 'a.jsonl', rows)}', task = 'plain', columns = {{ source = 'q', target = 'a' }}"
    )
    (tmp_path / "r.toml").write_text(f"part = 'sentence'\nbackbone = '{toys['t5']}'\ndata = [{{ {source} }}]")
    assert "1 of 1 training pairs are cut at 256 tokens" in cli("train", tmp_path / "r.toml", "--out", tmp_path).err
    assert (tmp_path / "outputs/source.txt").read_text("utf-8") == "“Why”?\n"


def test_no_recipe_asks_for_bf16_where_the_hardware_may_lack_it():
    paths = list((Path(__file__).parents[3] / "recipes").rglob("*.toml"))
    assert {read_recipe(path).training.precision for path in paths} - {"fp32"} == {"auto"}


def test_two_processes_take_the_re_gem_steps_of_one(toys, tmp_path):
    """Sixteen examples in batches of five: the shares are unequal, and the last batch leaves one process idle."""
    recipe = tmp_path / "r.toml"
    recipe.write_text(
        f"part = 'sentence'\nbackbone = '{toys['t5']}'\ndata = [{{ corpus = 'magpie', task = 'fill', limit = 16 }}]\n"
        "[training]\nbatch_size = 5\nlearning_rate = 0.01\n[decoding]\nlimit = 0\n"
        "[method]\nschedule = 'dynamic'\nreplay = 're-gem'\nsegments = 4\nmemory_share = 1"
    )
    train(read_recipe(recipe), toys["data"], tmp_path / "one", "cpu")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", port, "-m", "idiomsmith", "train", recipe]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "OMP_NUM_THREADS": "1"}
    options = ["--data", toys["data"], "--out", tmp_path / "two", "--device", "cpu"]
    done = subprocess.run([*launch, *options], env=os.environ | loopback, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "two/run.json").read_text())["hardware"]["processes"] == 2
    one, two = (torch.load(tmp_path / name / "checkpoint.pt") for name in ("one", "two"))
    assert two["position"]["losses"] == pytest.approx(one["position"]["losses"], rel=1e-4)
    assert two["position"]["evaluated"] == 27
    for key, moments in one["optimizer"]["state"].items():  # the running mean of the gradients
        assert torch.allclose(two["optimizer"]["state"][key]["exp_avg"], moments["exp_avg"], atol=1e-5)
    first, second = (load_file(tmp_path / name / "model/model.safetensors") for name in ("one", "two"))
    assert all(torch.allclose(weight, second[name], atol=1e-3) for name, weight in first.items())

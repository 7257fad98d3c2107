"""`idiomsmith reproduce pie`. All the sentences are synthetic."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from idiomsmith.cli.main import main
from idiomsmith.lab.experiments.base import read_scale
from idiomsmith.lab.experiments.pie import corpus, synthetic
from idiomsmith.lab.experiments.pie.settings import SCALES, PieSettings
from idiomsmith.lab.metrics.gruen import Gruen
from idiomsmith.lab.recipe import read_toml

BASELINES = ["lstm", "lstm-copy", "transformer", "transformer-copy", "bart", "pipeline"]
SMOKE = ["reproduce", "pie", "--scale", "smoke", "--set", "metrics=['bleu', 'sari-huggingface', 'left-unchanged']"]
MANUAL = Path(__file__).parents[3] / "docs/pie.md"


def results(out):
    return {(row["table"], row["method"]): row["metrics"] for row in json.loads((out / "results.json").read_text())}


def write_pairs(path, columns):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for pair in synthetic.pairs():
            writer.writerow([pair.context.text, pair.plain_context.text, pair.idiom, pair.sense][: len(columns)])
    return path


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    out = tmp_path_factory.mktemp("smoke")
    assert main([*SMOKE, "--out", str(out)]) == 0
    return out


def test_smoke_runs_every_baseline_in_both_directions(smoke):
    found = results(smoke)
    for table, direction in (("9", "s2i"), ("10", "i2s")):
        assert {method for own, method in found if own == table and "@" not in method} == {"copy", *BASELINES}
        assert found[table, "copy"]["left-unchanged"] == 100
        assert {"retrieval-accuracy", "deletion-f1"} < set(found[table, "pipeline"])
        assert all(found["5", f"{name}@{direction}"] == found[table, name] for name in BASELINES)
    report = (smoke / "report.html").read_text()
    for title in ("Table 5", "Table 9", "Table 10", "Tables 8 and 11", "Tables 8 and 12", "retrieval-accuracy"):
        assert title in report


def test_the_sample_holds_the_same_outputs_as_the_whole(smoke):
    def pairs(method):
        folder = smoke / "runs/smoke/i2s" / method / "seed-0/outputs"
        files = (folder / "source.txt", *folder.glob("epoch-*.txt"))
        return set(zip(*(path.read_text().splitlines() for path in files), strict=True))

    assert len(pairs("lstm-copy@sample")) == 4
    assert pairs("lstm-copy@sample") < pairs("lstm-copy")


def test_a_second_command_trains_nothing(smoke, cli):
    before = results(smoke)
    ran = cli(*SMOKE, "--out", smoke)
    assert (ran.status, "seed 0" in ran.err, results(smoke)) == (0, False, before)


@pytest.mark.shipped
def test_the_shipped_tool_gets_a_row(cli, tmp_path):
    assert (
        cli(*SMOKE, "--out", tmp_path, "--table", "10", "--method", "idiomsmith", "--set", "shipped=true").status == 0
    )
    assert results(tmp_path)["10", "idiomsmith"]["left-unchanged"] < 100


def test_pie_is_shown_beside_the_papers_figures(data, cli, tmp_path):
    arguments = [*SMOKE, "--data", data, "--out", tmp_path]
    assert cli(*arguments, "--method", "copy").status == 0
    tables = cli(*arguments, "--markdown").out
    assert "the own split: 21 / 2 / 1 pairs" in tables
    assert "| bart | not run | (paper 79.32) |" in tables


def test_own_pairs_need_only_two_columns(cli, tmp_path):
    pairs = write_pairs(tmp_path / "mine.csv", ["vivid", "literal"])
    arguments = [*SMOKE, "--out", tmp_path / "out", "--set", f"pairs={pairs}", "--set", "columns.idiomatic=vivid"]
    ran = cli(*arguments, "--table", "9", "--method", "lstm-copy")
    assert (ran.status, "the pipeline is left out" in ran.err) == (0, True)
    tables = cli(*arguments, "--markdown").out
    assert "mine.csv, with the random split: 62 / 14 / 14" in tables
    assert "(paper" not in tables
    assert re.search(r"\| copy \|  \| \d", tables)
    assert "needs an idiom in every row" in cli(*arguments, "--set", "split=unseen", "--out", tmp_path / "other").err


def test_the_unseen_split_gives_training_only_the_dictionary_entry():
    loaded = corpus.load(PieSettings(**read_toml(SCALES)["smoke"], split="unseen"), None)
    task, tested = loaded.task("s2i"), {pair.headword for pair in loaded.parts["test"]}
    assert tested.isdisjoint(case.idiom for case in (*task.train, *task.dev))
    assert tested < set(task.senses)


def test_the_manuals_own_system_runs(cli, tmp_path, monkeypatch):
    (tmp_path / "my_systems.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    ran = cli(*SMOKE, "--out", tmp_path, "--set", "systems=['my_systems:Nearest']", "--method", "nearest")
    assert ran.status == 0
    assert results(tmp_path)["9", "nearest"]["left-unchanged"] == 0
    assert "<td>nearest</td>" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("change", ["split=unseen", "sample=5", "split_seed=1"])
def test_a_folder_is_never_shared_between_test_sets(change, smoke, cli, tmp_path):
    run = "runs/smoke/s2i/copy@sample"
    shutil.copytree(smoke / run, tmp_path / run)
    ran = cli(*SMOKE, "--out", tmp_path, "--method", "lstm", "--set", change)
    assert ran.status and "another corpus, split or sample" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--data", "nowhere"], "data fetch pie"),
        (["--set", "pairs=nowhere.csv"], "is not a file"),
        (["--set", "split=authors"], "has no split 'authors'"),
        (["--set", "lstm.widht=8"], "lstm.widht"),
        (["--set", "transformer.heads=5"], "multiple of heads"),
        (["--set", "systems=['Nearest']"], "write module:Class"),
        (["--set", "systems=['pathlib:Path']"], "is not a system"),
        (["--set", "sample_only=['bert']"], "unknown system"),
    ],
)
def test_a_mistake_is_one_line(arguments, message, cli, tmp_path):
    ran = cli(*SMOKE, "--out", tmp_path, *arguments)
    assert ran.status and message in ran.err and ran.err.count("\n") == 1


def test_the_paper_scale_has_the_papers_settings():
    settings = PieSettings(**read_toml(SCALES)["paper"])
    for section in (settings.lstm, settings.transformer, settings.bart, settings.retriever, settings.tagger):
        training = section.training
        assert (section.max_length, training.batch_size, training.learning_rate) == (128, 32, 5e-5)
        assert section.train_limit is None
    assert (settings.lstm.width, settings.transformer.width, settings.bart.decoding.beams) == (256, 256, 5)
    assert {it.training.epochs for it in (settings.bart, settings.retriever, settings.tagger)} == {5}


def test_the_medium_scale_runs_the_pretrained_systems_on_all_pairs(cli, tmp_path):
    def listed(*columns):
        pairs = write_pairs(tmp_path / "mine.csv", ["idiomatic", "literal", *columns])
        ran = cli("reproduce", "pie", "--scale", "medium", "--set", f"pairs={pairs}", "--out", tmp_path, "--list")
        return re.findall(r"^\S+", ran.out, re.MULTILINE)

    assert listed() == ["s2i/copy", "i2s/copy", "s2i/bart", "i2s/bart"]
    assert listed("idiom", "sense") == [*listed(), "s2i/pipeline"]
    settings = PieSettings(**read_scale(SCALES, "medium"))
    sections = (settings.bart, settings.retriever, settings.tagger)
    assert [(it.training.epochs, it.train_limit, it.lora) for it in sections] == [(n, None, None) for n in (5, 2, 5)]
    assert settings.retriever.shortlist == 20


def test_a_classifier_scores_finished_runs_whose_export_then_needs_none(smoke, cli, tmp_path, monkeypatch):
    for run in ("lstm", "lstm@sample"):
        shutil.copytree(smoke / "runs/smoke/s2i" / run, tmp_path / "runs/smoke/s2i" / run)
    command = [*SMOKE, "--table", "9", "--method", "lstm"]
    with monkeypatch.context() as patched:
        patched.setattr(Gruen, "__init__", lambda *_: None)
        patched.setattr(Gruen, "value", lambda _, item: 0.75 if item.output == item.source else 0.25)
        ran = cli(*command, "--out", tmp_path, "--set", "cola_model=runs/cola/model")
    assert (ran.status, "seed 0" in ran.err) == (0, False)
    assert results(tmp_path)["9", "lstm"] == results(smoke)["9", "lstm"] | {"gruen": 25}
    assert cli(*command, "--out", tmp_path, "--export", tmp_path / "kept").status == 0
    tables = cli(*command, "--out", tmp_path / "kept", "--markdown").out
    assert re.search(r"\| lstm \| s2i \|.*\| -50.0 \[-50.0, -50.0\]", tables)


def test_an_export_plots_the_loss_of_each_stage_from_its_own_files(smoke, cli, tmp_path):
    assert cli(*SMOKE, "--out", smoke, "--export", tmp_path).status == 0
    kept = tmp_path / "smoke"
    for stage in ("retriever", "tagger", "generator"):
        log = json.loads((kept / "s2i/pipeline/seed-0" / stage / "run.json").read_text())
        training, dev = re.findall('points="(.*?)"', (kept / f"loss-of-pipeline-{stage}-s2i.svg").read_text())
        assert (len(training.split()), len(dev.split())) == (len(log["losses"]), 1)
    assert "(loss-of-bart-i2s.svg)" in (kept / "tables.md").read_text()
    assert not list(kept.glob("loss-of-copy*"))


def test_a_run_from_before_a_setting_existed_counts_as_finished(smoke, cli, tmp_path):
    shutil.copytree(smoke / "runs/smoke/s2i/bart", run := tmp_path / "runs/smoke/s2i/bart")
    stored = json.loads((run / "seed-0/result.json").read_text())
    for key in ("cuda_graphs", "scoring_batch_size"):
        del stored["settings"]["bart"]["training"][key]
    (run / "seed-0/result.json").write_text(json.dumps(stored))
    command = [*SMOKE, "--out", tmp_path, "--table", "9", "--method", "bart"]
    assert cli(*command, "--set", "bart.training.precision=auto").status == 0
    assert "other settings" in cli(*command, "--set", "bart.training.precision=bf16").err

import json
from html.parser import HTMLParser

import pytest

from idiomsmith.errors import InputError, TrainingError
from idiomsmith.lab.experiments.charts import Chart
from idiomsmith.lab.experiments.report import Heading, as_html, as_markdown
from idiomsmith.lab.experiments.results import all_finished, by_method
from idiomsmith.lab.experiments.runner import Run, Selection, run_all
from idiomsmith.lab.experiments.tables import Table, difference, score_table
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import load_metrics
from idiomsmith.lab.training import outputs

METRICS = load_metrics(["accuracy"], MetricSettings(resamples=200))


def runs(performed, settings=(), breaks=None):
    def run(name, seed, right, rows):
        def perform(folder):
            performed.append((name, seed))
            (folder / "checkpoint.pt").write_text("big")
            if (name, seed) == breaks:
                raise KeyboardInterrupt
            written = ["He saw red."] * right + ["He sat\ntight."] * (40 - right)
            return {1: outputs.save_outputs(folder, 1, ["He [MASK]."] * 40, written, [["He saw red."] * 40], METRICS)}

        return Run(name, seed, rows, perform, dict(settings))

    methods = {"a": (10, [("1", "a"), ("2", "a@x")]), "b": (30, [("1", "b")])}
    return [run(name, seed, right + 2 * seed, rows) for seed in (0, 1) for name, (right, rows) in methods.items()]


def results(out):
    return [(row["table"], row["method"], row["seed"]) for row in json.loads((out / "results.json").read_text())]


def test_selections_add_up_and_finished_runs_are_skipped(tmp_path):
    performed = []
    run_all(runs(performed), Selection(tables=["2"], methods=["a"], seeds=[1]), "s", tmp_path)
    row = {"table": "2", "method": "a@x", "seed": 1, "epoch": 1, "scale": "s", "metrics": {"accuracy": 30}}
    assert json.loads((tmp_path / "results.json").read_text()) == [row]
    run_all(runs(performed), Selection(tables=["1"], seeds=[1]), "s", tmp_path)
    assert results(tmp_path) == [("2", "a@x", 1), ("1", "a", 1), ("1", "b", 1)]
    assert performed == [("a", 1), ("b", 1)]
    assert len(outputs.lines(tmp_path / "runs/s/a/seed-1", "epoch-1")) == 40


def test_only_a_broken_run_keeps_its_checkpoint_and_runs_again(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_all(runs([], breaks=("b", 0)), Selection(), "s", tmp_path)
    assert list(tmp_path.rglob("*.pt")) == [tmp_path / "runs/s/b/seed-0/checkpoint.pt"]
    run_all(runs(performed := []), Selection(), "s", tmp_path)
    assert (performed, list(tmp_path.rglob("*.pt"))) == ([("b", 0), ("a", 1), ("b", 1)], [])
    with pytest.raises(TrainingError, match="other settings"):
        run_all(runs([], {"rate": 2}), Selection(), "s", tmp_path)


@pytest.mark.parametrize("selection", [Selection(tables=["3"]), Selection(tables=["2"], methods=["b"])])
def test_an_unknown_row_is_refused(tmp_path, selection):
    with pytest.raises(InputError, match="choose from"):
        run_all(runs([]), selection, "s", tmp_path)


def test_a_name_selects_the_rows_that_qualify_it_further():
    chosen = [
        name for name in ("a", "a@b", "a@c", "a@b@c", "b", "a@d") if Selection(methods=[name]).includes(("1", "a@b@c"))
    ]
    assert chosen == ["a", "a@b", "a@c", "a@b@c"]


def test_a_table_has_means_the_papers_figures_doing_nothing_and_gaps(tmp_path):
    run_all(runs([]), Selection(), "s", tmp_path)
    methods = by_method(all_finished(tmp_path, "s"), "1")
    nothing, a, b, c = score_table("T", methods | {"c": []}, METRICS, {"b": {"accuracy": 23}}).rows
    assert (nothing, c) == (["do nothing", "", "0.0"], ["c", "not run", ""])
    assert (a[1], a[2][:6], b[2][:6], b[2][-10:]) == ("2", "27.5 [", "77.5 [", "(paper 23)")
    gain = difference(methods["b"], methods["a"], "accuracy", METRICS["accuracy"])
    assert 0 < gain.interval[0] < gain.score == 50


def test_text_is_never_markup():
    text, tags = '"><script>a|b</script>', set()
    pieces = [Heading(text), text, Table(text, [text], [[text]], text), Chart(text, text, text, {text: [(0, 0)]})]
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(as_html(text, pieces))
    assert "script" not in tags >= {"svg", "polyline", "td"}
    assert r'| ">\<script>a\|b\</script> |' in as_markdown(pieces)

import json
import re

import pytest

from idiomsmith.cli.main import main
from idiomsmith.lab.experiments.curriculum import pages, rows
from idiomsmith.lab.experiments.curriculum.scale import SCALES, Scale
from idiomsmith.lab.recipe import read_toml

SMOKE = ["reproduce", "curriculum", "--scale", "smoke"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("smoke")
    assert main([*SMOKE, "--out", str(folder)]) == 0
    return folder


def test_smoke_runs_every_method_and_table(out):
    results = json.loads((out / "results.json").read_text())
    assert {tuple(row) for row in results} == {("table", "method", "seed", "epoch", "scale", "metrics")}
    assert {row["table"] for row in results} >= {"2", "3", "4", "6", "7", "8", "control-idioms", "tuning"}
    assert {row["method"] for row in results} >= rows.METHODS.keys()
    assert {row["epoch"] for row in results} == {1, 2}
    assert all(0 <= score <= 100 for row in results for score in row["metrics"].values())
    assert sorted(path.parts[-4:] for path in out.rglob("*.pt")) == [
        (task, "vanilla", "seed-0", "weights.pt") for task in ("idioms", "metaphors")
    ]


def test_the_report_is_whole_and_self_contained(out):
    page = (out / "report.html").read_text()
    for part in ("(paper 28)", "do nothing", "Figure 2", "re-gem: accuracy by difficulty", "Table 10", "&lt;V&gt;"):
        assert part in page
    assert not re.search(r"<script|<link|src=|href=|not run", page)


def test_tuning_sees_dev_and_table_8_trains_on_more(out):
    def read(run, name):
        return (out / "runs/smoke" / run / "seed-0" / name).read_text()

    dev, test = (set(read(run, "outputs/source.txt").splitlines()) for run in ("tuning/re-gem", "idioms/re-gem"))
    assert dev and test and not dev & test
    assert [json.loads(read(f"idioms/{run}", "run.json"))["examples"] for run in ("re-gem", "re-gem@full")] == [32, 40]


def test_a_tuned_setting_outdates_only_the_runs_that_read_it(cli, out):
    tuned = [*SMOKE, "--out", out, "--set", "method.memory_share=0.2", "--table", "2"]
    assert cli(*tuned, "--method", "vanilla,sgcl-fixed").status == 0
    assert "other settings" in cli(*tuned, "--method", "re-gem").err


def test_own_pairs_and_an_own_method_with_the_rest_marked_as_not_run(cli, tmp_path):
    lines = [f"No. {n} [MASK].,No. {n} saw red.,{('train', 'dev', 'test')[n % 3]}\n" for n in range(18)]
    (tmp_path / "mine.csv").write_text("source,target,split\n" + "".join(lines))
    (tmp_path / "s.toml").write_text(
        "idioms = { corpus = 'mine.csv', epochs = 1 }\n[own_methods.short]\ndifficulty = 'length'\nschedule = 'fixed'"
    )
    command = [*SMOKE, "--data", tmp_path, "--out", tmp_path, "--settings", tmp_path / "s.toml", "--table", "2"]
    assert cli(*command, "--method", "short", "--seed", "7").out == f"{tmp_path / 'report.html'}\n"
    assert [(row["method"], row["seed"]) for row in json.loads((tmp_path / "results.json").read_text())] == [
        ("short", 7)
    ]
    assert "idioms/short\tseed 7\tfinished" in cli(*command, "--seed", "7", "--list").out
    assert "other idioms settings" in cli(*command, "--method", "vanilla", "--set", "idioms.epochs=2").err
    tables = cli(*command, "--markdown").out
    assert "| short | 1 |" in tables and "| vanilla | not run | (paper 18) |" in tables


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--scale", "huge"], "choose from smoke, small, paper"),
        (["--table", "5"], "no table '5'"),
        (["--seed", "x"], "not a seed"),
        (["--set", "idioms.epoch=2"], "idioms.epoch"),
        (["--set", "training.epochs=2"], "training.epochs is not used"),
        (["--set", "oops"], "KEY=VALUE"),
        (["--markdown"], "no finished run"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, flags, cause):
    ran = cli(*SMOKE, "--out", tmp_path, *flags)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err


@pytest.mark.parametrize("table", ["2", "3", "4", "6", "7", "8"])
def test_the_paper_scale_has_a_row_for_each_printed_one(table):
    scales = {name: Scale.model_validate(values) for name, values in read_toml(SCALES).items()}
    ours = {row.method for row in rows.rows(scales["paper"]) if row.table == table}
    assert ours >= pages._printed(table, "first").keys() == pages._printed(table, "last").keys() != set()

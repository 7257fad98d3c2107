import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from idiomsmith.cli.main import main
from idiomsmith.lab.experiments.base import Request, read_scale
from idiomsmith.lab.experiments.curriculum import pages, rows
from idiomsmith.lab.experiments.curriculum.experiment import Curriculum
from idiomsmith.lab.experiments.curriculum.scale import SCALES, Scale
from idiomsmith.lab.experiments.runner import Selection

COMMAND = ["reproduce", "curriculum"]
SHORT = [
    f"--set={task}.{it}" for task in ("idioms", "metaphors") for it in ("epochs=2", "train_limit=24", "test_limit=6")
]
SMOKE = [*COMMAND, "--scale", "smoke", *SHORT, "--set=resamples=20", "--set=decoding.limit=6"]


def results(out):
    return json.loads((out / "results.json").read_text())


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("smoke")
    assert main([*SMOKE, "--out", str(folder)]) == 0
    return folder


def test_smoke_runs_every_method_and_table(out):
    found = results(out)
    assert {tuple(row) for row in found} == {("table", "method", "seed", "epoch", "scale", "metrics")}
    assert {row["table"] for row in found} >= {"2", "3", "4", "6", "7", "8", "control-idioms", "tuning"}
    assert {row["method"] for row in found} >= rows.METHODS.keys()
    assert {row["epoch"] for row in found} == {1, 2}
    assert all(0 <= score <= 100 for row in found for score in row["metrics"].values())
    assert sorted(path.parts[-4:] for path in out.rglob("*.pt")) == [
        (task, "vanilla", "seed-0", "weights.pt") for task in ("idioms", "metaphors")
    ]


def test_the_report_is_whole_and_self_contained(out):
    page = (out / "report.html").read_text()
    for part in ("(paper 28)", "do nothing", "Figure 2", "re-gem: accuracy by difficulty", "Table 10", "&lt;V&gt;"):
        assert part in page
    assert not re.search(r"<script|<link|src=|href=|not run", page)


def test_a_table_that_only_repeats_a_complete_one_is_left_out(cli, out, tmp_path):
    for method in ("vanilla", "vanilla-matched", "re-gem", "diff+dynamic"):
        shutil.copytree(out / "runs/smoke/idioms" / method, tmp_path / "runs/smoke/idioms" / method)
    tables = cli(*SMOKE, "--out", tmp_path, "--markdown").out
    assert "The main claim" in tables and "| idioms | re-gem | vanilla-matched |" in tables
    assert "Table 2." not in tables and "not run" not in tables and "--table 2,3,4," in tables


def test_tuning_sees_dev_and_table_8_trains_on_more(out):
    def read(run, name):
        return (out / "runs/smoke" / run / "seed-0" / name).read_text()

    dev, test = (set(read(run, "outputs/source.txt").splitlines()) for run in ("tuning/re-gem", "idioms/re-gem"))
    assert dev and test and not dev & test
    assert [json.loads(read(f"idioms/{run}", "run.json"))["examples"] for run in ("re-gem", "re-gem@full")] == [24, 26]


def test_a_tuned_setting_outdates_only_the_runs_that_read_it(cli, out):
    tuned = [*SMOKE, "--out", out, "--set", "method.memory_share=0.2", "--table", "2"]
    assert cli(*tuned, "--method", "vanilla,sgcl-fixed").status == 0
    assert "other settings" in cli(*tuned, "--method", "re-gem").err


def test_own_pairs_and_an_own_method_with_the_rest_marked_as_not_run(cli, tmp_path):
    lines = [f"No. {n} [MASK].,No. {n} saw red.,{('train', 'dev', 'test')[n % 3]}\n" for n in range(18)]
    (tmp_path / "mine.csv").write_text("source,target,split\n" + "".join(lines))
    (tmp_path / "s.toml").write_text(
        "idioms = { corpus = 'mine.csv' }\n[own_methods.short]\ndifficulty = 'length'\nschedule = 'fixed'"
    )
    command = [*SMOKE, "--data", tmp_path, "--out", tmp_path, "--settings", tmp_path / "s.toml", "--table", "2"]
    command += ["--set", "idioms.epochs=1"]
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
        (["--scale", "huge"], "choose from smoke, small, medium, paper"),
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
    ours = {row.method for row in rows.rows(Scale(**read_scale(SCALES, "paper"))) if row.table == table}
    assert ours >= pages._printed(table, "first").keys() == pages._printed(table, "last").keys() != set()


def test_the_smoke_scale_learns_enough_for_methods_to_differ(cli, tmp_path):
    assert (
        cli(*COMMAND, "--scale", "smoke", "--out", tmp_path, "--table", "4", "--method", "vanilla,re-gem").status == 0
    )
    first, second = (row["metrics"] for row in results(tmp_path) if row["epoch"] > 1)
    assert first["accuracy"] > 50 and first["bleu"] != second["bleu"]


def test_norm_based_is_one_run_with_norm_and_competence(out):
    scores = {(row["table"], row["method"]): row["metrics"] for row in results(out) if row["epoch"] == 2}
    assert scores["2", "norm-based"] == scores["4", "norm+competence"] != scores["control-idioms", "norm-growth"]


def test_a_stored_run_of_the_growth_schedule_leaves_table_2(cli, out, tmp_path):
    shutil.copytree(out / "runs/smoke/idioms/norm-based", run := tmp_path / "runs/smoke/idioms/norm-based")
    stored = run / "seed-0/result.json"
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"rows": [["2", "norm-based"]]}))
    assert (
        cli(*SMOKE, "--out", tmp_path, "--table", "2,control-idioms", "--method", "norm-growth,norm-based").status == 0
    )
    assert [row for row in results(tmp_path) if row not in results(out)] == []


def test_a_variant_says_so_in_its_name_and_gets_no_printed_figure(cli, tmp_path):
    chosen = [*SMOKE, "--out", tmp_path, "--table", "2", "--method", "re-gem"]
    assert cli(*chosen, "--set", "method.memory_weight=0.3", "--set", "method.segments=2").status == 0
    assert {row["method"] for row in results(tmp_path)} == {"re-gem@memory_weight=0.3"}
    tables = cli(*chosen, "--markdown").out  # the name comes from the stored run
    assert "| re-gem@memory_weight=0.3 | 1 |" in tables
    assert "| re-gem | 1 |" not in tables and "(paper 28)" not in tables


def test_metaphor_runs_are_scored_against_both_human_references(out):
    outputs = out / "runs/smoke/metaphors/sgcl-fixed/seed-0/human/outputs"
    assert {path.stem for path in outputs.glob("*.txt")} == {"source", "reference-1", "reference-2", "epoch-2"}
    assert all("human-bleu" in row["metrics"] for row in results(out) if (row["table"], row["epoch"]) == ("3", 2))
    assert "6 lines of modern prose" in (out / "report.html").read_text()


def test_an_export_has_no_sentences_and_gives_the_tables_again(cli, out, tmp_path):
    assert cli(*SMOKE, "--out", out, "--export", tmp_path).out == f"{tmp_path / 'smoke/tables.md'}\n"
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".npz", ".md", ".svg"}
    assert not any(word in path.read_bytes() for path in files for word in (b"[MASK]", b"<V>", bytes(out)))
    again, original = (cli(*SMOKE, "--out", folder, "--markdown").out for folder in (tmp_path, out))
    assert again.strip() == original.partition("### Samples")[0].strip()
    images = re.findall(r"\]\((.+\.svg)\)", (tmp_path / "smoke/tables.md").read_text("utf-8"))
    assert len(set(images)) == len(images)
    assert {"forgetting-on-idioms-the-easy-third.svg", "diff-dynamic-accuracy-by-difficulty-on-idioms.svg"} < {*images}
    assert {ElementTree.parse(tmp_path / "smoke" / it).getroot().tag for it in images} == {
        "{http://www.w3.org/2000/svg}svg"
    }
    assert "another folder" in cli(*SMOKE, "--out", out, "--export", out / "runs").err


def own_sentences(folder, header, *changes):
    """Forty pairs that have nothing in common, and are too long for the scale."""
    pairs = [(f"“Why” [[{n}]] " + "so " * 70 + "?", f"Because {n} " + "and " * 70 + "!") for n in range(40)]
    (folder / "mine.csv").write_text(f"{header},split\n" + "".join(f"{a},{b},train\n" for a, b in pairs), "utf-8")
    request = Request("small", folder, folder, Selection(), changes=["idioms.corpus=mine.csv", *changes])
    return pairs, Curriculum(request).sentences["idioms"].of("train")


def test_own_sources_and_targets_are_neither_altered_nor_filtered(tmp_path):
    written, read = own_sentences(tmp_path, "source,target")
    assert sorted(read) == sorted(written)
    assert len(own_sentences(tmp_path, "source,target", "idioms.train_limit=5")[1]) == 5


@pytest.mark.parametrize(("header", "changes"), [("source,target", ["idioms.task=fill"]), ("literal,idiomatic", [])])
def test_a_blank_in_place_of_a_whole_sentence_is_warned_of(tmp_path, caplog, header, changes):
    assert {source for source, _ in own_sentences(tmp_path, header, *changes)[1]} == {"[MASK]"}
    assert "line 2: 40 train pairs share no words" in caplog.text


def test_the_medium_scale_runs_the_main_claim_at_the_papers_settings(cli, tmp_path):
    listed = cli(*COMMAND, "--scale", "medium", "--out", tmp_path, "--data", tmp_path, "--list").out
    methods = ["vanilla", "vanilla-matched", "re-gem"]
    wanted = [(method, 0) for method in (*methods, "diff+dynamic")] + [(method, 1) for method in methods]
    assert [line.split("\t")[:2] for line in listed.splitlines()] == [[f"idioms/{m}", f"seed {n}"] for m, n in wanted]
    medium, paper = (Scale(**read_scale(SCALES, name)) for name in ("medium", "paper"))
    assert medium.method == paper.method.model_copy(update={"memory_share": 0.5})  # which the paper leaves open
    assert (medium.idioms.batch_size, medium.training.learning_rate) == (8, 5e-5)

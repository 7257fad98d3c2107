"""The curriculum report."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from idiomsmith.lab.experiments.curriculum import curves, human
from idiomsmith.lab.experiments.curriculum.rows import FULL, MATCHED, VANILLA, Row
from idiomsmith.lab.experiments.report import Heading, Piece, sample_table
from idiomsmith.lab.experiments.results import Finished
from idiomsmith.lab.experiments.tables import Runs, Table, difference, score_table, show_difference
from idiomsmith.lab.metrics.base import Metric
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training import outputs

RANKING = "difficulty.json"  # the untrained model's difficulty for the first test lines
_PRINTED = Path(__file__).with_name("paper.tsv")
_COLUMNS = {
    "idioms": ("accuracy", "bleu", "phrase-bleu", "rougeL", "phrase-rouge"),
    "metaphors": ("accuracy", "bleu", "bleu2", "bleu4", "rouge1", "rouge2", "rougeL"),
}
_TITLES = {
    "claim": "The main claim, on idioms",
    "2": "Table 2. Idioms",
    "3": "Table 3. Metaphors",
    "4": "Table 4. Ablations on idioms",
    "6": "Table 6. Backbones on idioms",
    "7": "Table 7. Backbones on metaphors",
    "8": "Table 8. Full data, which we guess means MAGPIE's literal rows too",
    "figure-2": "The metaphor runs of Figure 2",
    "control-idioms": "Controls on idioms",
    "control-metaphors": "Controls on metaphors",
    "tuning": "Tuning, scored on dev",
}
_READING = (
    "Scores are means over seeds. Brackets are 95% intervals from resampling test lines and seeds; with one seed they "
    "leave out the spread between runs. The paper's figures are for its own scale, after its first and last epoch. Its "
    "BLEU and ROUGE lie below doing nothing, so only its accuracy can be compared. SGCL is a reconstruction. A name "
    "with @setting=value is a variant of the paper's method."
)


def pieces(rows: Sequence[Row], finished: Sequence[Finished], metrics: Mapping[str, Metric]) -> list[Piece]:
    runs = {row.setup.name: [run for run in finished if run.name == row.setup.name] for row in rows}
    labels = {row.setup.name: _label(row, runs) for row in reversed(rows)}  # a run goes by its first row
    found: list[Piece] = [
        f"Scale: {finished[0].scale}. {_READING}",
        *_verdict(runs, labels, metrics),
        Heading("Tables"),
    ]
    shown = _worth_showing(rows, runs)
    for table in shown:
        own = [row for row in rows if row.table == table]
        methods = {_label(row, runs): runs[row.setup.name] for row in own}
        columns = {name: metrics[name] for name in _COLUMNS[own[0].setup.task]}
        found += _tables(table, _TITLES[table], methods, columns)
        if table == "3":
            found += _human_table(methods, columns)
    if others := [table for table in _TITLES if table not in shown]:
        found.append(f"These have no further finished run: --table {','.join(others)}.")
    found += [curves.costs(runs, labels), *curves.charts(runs, labels)]
    for task, (table, number) in {"idioms": ("2", 9), "metaphors": ("3", 10)}.items():
        methods = {_label(row, runs): runs[row.setup.name] for row in rows if row.table == table}
        if any(methods.values()) and outputs.has_text(finished[0].folder):
            found += [Heading(f"Samples of {task}, as in Table {number}"), *_samples(methods)]
    return found


def _worth_showing(rows: Sequence[Row], runs: Mapping[str, Runs]) -> list[str]:
    """The tables that are complete, and those with a finished run that no complete one has."""
    names = {table: {row.setup.name for row in rows if row.table == table} for table in _TITLES}
    done = {name for name, own in runs.items() if own}
    further = done.difference(*(own for own in names.values() if own <= done))
    return [table for table, own in names.items() if own and (own <= done or own & further)]


def _label(row: Row, runs: Mapping[str, Runs]) -> str:
    """A row that has been run is named for what was run, whatever the settings are now."""
    own = runs[row.setup.name]
    return row.label(Method.model_validate(own[0].settings["method"]) if own else None)


def _verdict(runs: Mapping[str, Runs], labels: Mapping[str, str], metrics: Mapping[str, Metric]) -> list[Table]:
    lines = []
    for task in _COLUMNS:
        full = labels[f"{task}/{FULL}"]
        for rival in (VANILLA, MATCHED, "sgcl-fixed"):
            ours, theirs = runs[f"{task}/{FULL}"], runs[f"{task}/{rival}"]
            if not (ours and theirs):
                continue
            accuracy, bleu = (difference(ours, theirs, name, metrics[name]) for name in ("accuracy", "bleu"))
            low, high = accuracy.interval
            reading = "better" if low > 0 else "worse" if high < 0 else "inconclusive"
            seeds = f"{len(ours)} and {len(theirs)}"
            lines.append([task, full, rival, seeds, show_difference(accuracy), show_difference(bleu), reading])
    header = ["task", "method", "rival", "seeds", "accuracy", "bleu", "by accuracy"]
    note = f"A paired bootstrap. {MATCHED} computes as many gradients as RE-GEM."
    return [Table("The full method less its rival, after the last epoch", header, lines, note)] if lines else []


def _tables(table: str, title: str, methods: Mapping[str, Runs], metrics: Mapping[str, Metric]) -> Iterator[Table]:
    first = next(runs[0] for runs in methods.values() if runs)
    last, lines = max(first.metrics), outputs.line_count(first.folder)
    note = f"{first.training().get('examples', 0):,} training and {lines:,} held-out sentences."
    yield score_table(f"{title}, after epoch 1", methods, metrics, _printed(table, "first"), 1, note)
    if last > 1:
        yield score_table(f"{title}, after epoch {last}", methods, metrics, _printed(table, "last"))


def _human_table(methods: Mapping[str, Runs], metrics: Mapping[str, Metric]) -> Iterator[Table]:
    scored = {method: [view for run in runs if (view := human.view(run))] for method, runs in methods.items()}
    if first := next((runs[0] for runs in scored.values() if runs), None):
        note = f"{outputs.line_count(first.folder)} lines of modern prose, each scored against both human references."
        yield score_table("Table 3's runs on MERMAID's own test set", scored, metrics, {}, note=note)


def _printed(table: str, epoch: str) -> dict[str, dict[str, float]]:
    table = "4" if table == "claim" else table
    with _PRINTED.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if (row["table"], row["epoch"]) == (table, epoch)]
    return {row["method"]: {name: float(it) for name, it in list(row.items())[3:] if it != "-"} for row in rows}


def _samples(methods: Mapping[str, Runs]) -> Iterator[Table]:
    """The middle line of each third, by the untrained model's difficulty, and so not chosen for any method."""
    scores = json.loads((next(runs[0] for runs in methods.values() if runs).folder / RANKING).read_bytes())
    ranked = sorted(range(len(scores)), key=scores.__getitem__)
    for sixths, level in ((1, "Easy"), (3, "Medium"), (5, "Hard")):
        yield sample_table(level, methods, ranked[len(ranked) * sixths // 6])

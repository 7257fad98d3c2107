"""The report of `reproduce pie`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from idiomsmith.lab.baselines.task import Direction
from idiomsmith.lab.experiments.pie import paper
from idiomsmith.lab.experiments.pie.curves import loss_charts
from idiomsmith.lab.experiments.report import Heading, Piece, sample_table
from idiomsmith.lab.experiments.results import Finished, by_method
from idiomsmith.lab.experiments.tables import NOT_RUN, Runs, Table, gain_over_nothing, score_table, show_difference
from idiomsmith.lab.metrics.base import Metric
from idiomsmith.lab.training import outputs

SAMPLE = "@sample"
_WAYS = {"s2i": "towards idioms (s2i)", "i2s": "towards plain words (i2s)"}
_SUMMARY = ("bleu", "sari-huggingface", "gruen")
_PHRASE = ("accuracy", "phrase-bleu", "target-included", "context-preserved", "left-unchanged")
_STAGES = ("retrieval-accuracy", "retrieval-chance", "shortlist-first", "shortlist-recall", "deletion-f1")
_SHOWN = {"s2i": "Tables 8 and 11", "i2s": "Tables 8 and 12"}


class Pages:
    def __init__(self, finished: Sequence[Finished], names: Sequence[str], metrics: Mapping[str, Metric]) -> None:
        self.finished, self.metrics = finished, metrics
        self.corpus = finished[0].settings["corpus"]
        self.is_pie = self.corpus["name"] == "PIE"
        self.runs = {direction: by_method(finished, table) for direction, table in paper.TABLES.items()}
        found = [method.removesuffix(SAMPLE) for methods in self.runs.values() for method in methods]
        self.names = list(dict.fromkeys([*names, *found]))

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = [
            "Trained and tested on {name}, with the {split} split: {train} / {dev} / {test} pairs. ".format(
                **self.corpus
            )
            + f"The scale is {self.finished[0].scale}. Brackets hold 95% intervals over test lines and seeds. "
            "A score that is missing from a row that ran was not measured."
        ]
        for suffix, heading in (("", "All {} test lines"), (SAMPLE, "A sample of {} test lines")):
            if runs := [run for run in self.finished if run.name.endswith(SAMPLE) == bool(suffix)]:
                pieces += [Heading(heading.format(runs[0].settings["lines"])), *self._results(suffix)]
        pieces += self._stages()
        if charts := list(loss_charts(self.finished)):
            pieces += [Heading("Loss"), *charts]
        if outputs.has_text(self.finished[0].folder):
            pieces += [Heading("Outputs"), *self._outputs()]
        return [*pieces, Heading("Settings"), self._settings()]

    def _results(self, suffix: str) -> Iterator[Table]:
        columns = paper.printed()["columns"]
        first, second = full = [self._scores(way, suffix, columns) for way in paper.TABLES]
        places = [first.header.index(name) for name in _SUMMARY]
        header = ["method", *(f"{name} {way}" for name in _SUMMARY for way in paper.TABLES)]
        rows = zip(first.rows, second.rows, strict=True)
        yield Table("Table 5", header, [[a[0], *(_summary(it, at) for at in places for it in (a, b))] for a, b in rows])
        yield self._against_copying(suffix)
        for (way, number), table in zip(paper.TABLES.items(), full, strict=True):
            if any(self._methods(way, suffix).values()):
                yield replace(table, title=f"Table {number}: {_WAYS[way]}")
                if phrase := [name for name in _PHRASE if name in self.metrics]:
                    yield replace(self._scores(way, suffix, phrase), title=f"The phrase and its context, {_WAYS[way]}")

    def _against_copying(self, suffix: str) -> Table:
        names = [name for name in _SUMMARY if name in self.metrics]
        rows = [
            [method, way, *(self._gain(runs, name) for name in names)]
            for way in paper.TABLES
            for method, runs in self._methods(way, suffix).items()
            if runs and method != "copy"
        ]
        return Table("Each system less copying the input", ["method", "direction", *names], rows, "A paired bootstrap.")

    def _gain(self, runs: Runs, name: str) -> str:
        scored = [run for run in runs if name in _last(run)]
        return show_difference(gain_over_nothing(scored, name, self.metrics[name])) if scored else ""

    def _scores(self, direction: Direction, suffix: str, columns: Sequence[str]) -> Table:
        """A row for each system. Copying is scored beside every run, so its row needs no run of its own."""
        methods, printed = self._methods(direction, suffix), paper.scores(direction) if self.is_pie else {}
        table = score_table("", methods, {name: self.metrics.get(name) for name in columns}, printed)
        rows = list(table.rows[-len(methods) :])
        if any(methods.values()) and not methods["copy"]:
            rows[self.names.index("copy")] = ["copy", *table.rows[0][1:]]
        return replace(table, rows=rows)

    def _methods(self, direction: Direction, suffix: str) -> dict[str, Runs]:
        return {name: self.runs[direction].get(name + suffix, []) for name in self.names}

    def _stages(self) -> Iterator[Piece]:
        rows = []
        for way, methods in self.runs.items():
            if runs := methods.get("pipeline") or methods.get("pipeline" + SAMPLE):
                printed = paper.printed()["stages"][way] if self.is_pie else {}
                cells = [_stage([_last(run).get(name) for run in runs], printed.get(name)) for name in _STAGES]
                rows.append([way, str(runs[0].settings["lines"]), *cells])
        if rows:
            note = "Chance is a random choice among the candidates. Towards plain words those are one idiom's senses."
            yield Heading("The pipeline's stages")
            yield Table("Retrieval and deletion", ["direction", "test lines", *_STAGES], rows, note)

    def _outputs(self) -> Iterator[Table]:
        for way in paper.TABLES:
            methods = max((self._methods(way, it) for it in ("", SAMPLE)), key=lambda it: sum(map(bool, it.values())))
            if first := next((runs[0] for runs in methods.values() if runs), None):
                for number, line in enumerate(first.settings["shown"], 1):
                    yield sample_table(f"As in {_SHOWN[way]}: sentence {number}, {_WAYS[way]}", methods, line)

    def _settings(self) -> Table:
        used = {key: it for run in self.finished for key, it in run.settings.items() if isinstance(it, dict)}
        return Table("As run", ["section", "values"], [[key, ", ".join(_flat(it))] for key, it in used.items()])


def _summary(row: Sequence[str], at: int) -> str:
    return f"{NOT_RUN} {row[at]}".strip() if NOT_RUN in row else row[at]


def _last(run: Finished) -> dict[str, float]:
    return run.metrics[max(run.metrics)]


def _stage(values: Sequence[float | None], printed: float | None) -> str:
    measured = [value for value in values if value is not None]
    return " ".join([*([f"{fmean(measured):.2f}"] if measured else []), *([f"(paper {printed})"] if printed else [])])


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif value is not None and key != "seed":  # each run has its own
            yield f"{prefix}{key} = {value}"

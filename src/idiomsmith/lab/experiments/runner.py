"""Performing a list of runs into one folder: finished ones are skipped, and broken ones resume."""

import json
import logging
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from idiomsmith.errors import InputError, TrainingError
from idiomsmith.lab.experiments.results import FORMAT, RESULT, Finished, Metrics, read_finished, write_results
from idiomsmith.lab.training.folder import agrees, locked, write_json

logger = logging.getLogger("idiomsmith")


@dataclass(frozen=True)
class Run:
    """One model, trained once with one seed. It can stand in several tables."""

    name: str  # its folder is OUT/runs/SCALE/NAME/seed-SEED
    seed: int
    rows: Sequence[tuple[str, str]]  # (table, method)
    perform: Callable[[Path], Mapping[int, Metrics]]  # trains or resumes in the folder, and gives metrics by epoch
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON; a finished run with other settings is refused
    needs: Sequence["Run"] = ()  # performed first, whatever the selection
    keep_weights: bool = False  # as weights.pt; every checkpoint.pt is deleted when its run has finished
    rescore: Callable[[Finished], Mapping[int, Metrics]] | None = None  # a finished run's metrics, with any new ones


@dataclass(frozen=True)
class Selection:
    """What is empty selects everything. The method `a` also selects `a@b`, and `a@c` also `a@b@c`."""

    tables: Sequence[str] = ()
    methods: Sequence[str] = ()
    seeds: Sequence[int] = ()

    def or_else(self, tables: Sequence[str], methods: Sequence[str]) -> "Selection":
        """These rows, unless it names some itself."""
        return self if self.tables or self.methods else replace(self, tables=tables, methods=methods)

    def apply(self, runs: Sequence[Run]) -> list[Run]:
        rows = [row for run in runs for row in run.rows]
        _check("table", self.tables, [table for table, _ in rows])
        rows = [row for row in rows if not self.tables or row[0] in self.tables]
        _check("method", self.methods, [name for _, method in rows for name in _names(method)])
        _check("seed", self.seeds, [run.seed for run in runs])
        return [run for run in runs if (not self.seeds or run.seed in self.seeds) and any(map(self.includes, run.rows))]

    def includes(self, row: tuple[str, str]) -> bool:
        table, method = row
        return (not self.tables or table in self.tables) and (
            not self.methods or any(name in self.methods for name in _names(method))
        )


def run_folder(out: Path, scale: str, name: str, seed: int) -> Path:
    return out / "runs" / scale / name / f"seed-{seed}"


def run_all(runs: Sequence[Run], selection: Selection, scale: str, out: Path) -> None:
    """`results.json` is brought up to date after each run. Several processes may share `out`, on different runs."""
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise InputError("reproduce runs in one process; start one for each --seed or --method, with the same --out")
    chosen = selection.apply(runs)
    for number, run in enumerate(chosen, 1):
        for each in (*run.needs, run):
            _perform(each, scale, out, f"{number}/{len(chosen)}")
        # A stored run can also stand in rows that are now another run's.
        finished = replace(read_finished(run_folder(out, scale, run.name, run.seed)), rows=list(run.rows))
        with FileLock(out / ".results.lock"):
            write_results(out, [row for row in finished.results() if selection.includes((row["table"], row["method"]))])


def _perform(run: Run, scale: str, out: Path, count: str) -> None:
    folder = run_folder(out, scale, run.name, run.seed)
    settings = json.loads(json.dumps(run.settings))
    if not (folder / RESULT).exists():
        with locked(folder):
            logger.info("[%s] %s, seed %d", count, run.name, run.seed)
            started = time.monotonic()
            metrics = run.perform(folder)
            if run.keep_weights:
                from idiomsmith.lab.training.checkpoint import keep_weights_only

                keep_weights_only(folder)
            facts = {"name": run.name, "seed": run.seed, "scale": scale, "rows": run.rows, "settings": settings}
            seconds = round(time.monotonic() - started, 1)
            write_json(folder / RESULT, {"format": FORMAT, **facts, "seconds": seconds, "metrics": metrics})
    elif agrees((finished := read_finished(folder)).settings, settings):
        _bring_up_to_date(run, finished)
    else:
        raise TrainingError(f"{folder} was run with other settings or data; choose a new --out, or delete that folder")
    for checkpoint in folder.rglob("checkpoint.pt"):
        checkpoint.unlink(missing_ok=True)


def _bring_up_to_date(run: Run, finished: Finished) -> None:
    rows = [*finished.rows, *(row for row in run.rows if tuple(row) not in finished.rows)]
    metrics = run.rescore(finished) if run.rescore else finished.metrics
    if (rows, metrics) != (finished.rows, finished.metrics):
        path = finished.folder / RESULT
        write_json(path, json.loads(path.read_bytes()) | {"rows": rows, "metrics": metrics})


def _names(method: str) -> list[str]:
    name, *qualifiers = method.split("@")
    return [method, name, *(f"{name}@{qualifier}" for qualifier in qualifiers)]


def _check(what: str, wanted: Sequence[object], known: Sequence[object]) -> None:
    if unknown := [it for it in wanted if it not in known]:
        raise InputError(f"there is no {what} {unknown[0]!r}; choose from {', '.join(map(str, dict.fromkeys(known)))}")

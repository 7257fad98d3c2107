"""What finished runs leave behind: each one's `result.json`, and the folder's `results.json`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from idiomsmith.errors import TrainingError
from idiomsmith.lab.training.folder import write_json

FORMAT = 1
RESULT = "result.json"
Metrics = Mapping[str, float]
_LOG = "run.json"
_KEY = ("scale", "table", "method", "seed", "epoch")


@dataclass(frozen=True)
class Finished:
    folder: Path
    name: str
    seed: int
    scale: str
    rows: list[tuple[str, str]]  # (table, method)
    settings: dict[str, Any]
    seconds: float  # of its last sitting
    metrics: dict[int, dict[str, float]]  # by epoch

    def results(self) -> Iterator[dict[str, Any]]:
        for table, method in self.rows:
            for epoch, metrics in self.metrics.items():
                yield {
                    "table": table,
                    "method": method,
                    "seed": self.seed,
                    "epoch": epoch,
                    "scale": self.scale,
                    "metrics": metrics,
                }

    def training(self) -> dict[str, Any]:
        """Its `run.json`, if it trained."""
        return self.trainings().get("", {})

    def trainings(self) -> dict[str, dict[str, Any]]:
        """The `run.json` of each model that it trained, by subfolder. Its own has the empty name."""
        paths = {"": self.folder / _LOG} | {path.parent.name: path for path in sorted(self.folder.glob(f"*/{_LOG}"))}
        return {stage: json.loads(path.read_bytes()) for stage, path in paths.items() if path.exists()}


def read_finished(folder: Path) -> Finished:
    path = folder / RESULT
    try:
        stored = json.loads(path.read_bytes())
        if (found := stored.pop("format")) > FORMAT:
            raise TrainingError(f"{path} has format {found}, and this release reads {FORMAT}; upgrade idiomsmith")
        stored["rows"] = [tuple(row) for row in stored["rows"]]
        stored["metrics"] = {int(epoch): metrics for epoch, metrics in stored["metrics"].items()}
        return Finished(folder, **stored)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise TrainingError(f"{path} is damaged ({type(error).__name__}); delete it to run that row again") from error


def all_finished(out: Path, scale: str) -> list[Finished]:
    return finished_under(out / "runs" / scale)


def finished_under(folder: Path) -> list[Finished]:
    """The finished runs at any depth below a folder."""
    return [read_finished(path.parent) for path in sorted(folder.glob(f"**/seed-*/{RESULT}"))]


def by_method(finished: Sequence[Finished], table: str) -> dict[str, list[Finished]]:
    """A table's runs: for each method, one for each seed."""
    methods: dict[str, list[Finished]] = {}
    for run in finished:
        for method in (method for own, method in run.rows if own == table):
            methods.setdefault(method, []).append(run)
    return methods


def write_results(out: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """Add rows to `results.json`. Earlier rows stay, unless a new one has their place."""
    path = out / "results.json"
    try:
        earlier = json.loads(path.read_bytes()) if path.exists() else []
        merged = {tuple(row[key] for key in _KEY): row for row in [*earlier, *rows]}
    except (ValueError, LookupError, TypeError) as error:
        raise TrainingError(f"{path} is not a list of results; move it away, and run again to rebuild it") from error
    write_json(path, list(merged.values()))

"""What a paper's experiment is, and what the command does with one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar

import tomli

from idiomsmith.errors import InputError
from idiomsmith.lab.experiments.report import Piece, as_html, as_markdown
from idiomsmith.lab.experiments.results import RESULT, Finished, all_finished
from idiomsmith.lab.experiments.runner import Run, Selection, run_all, run_folder
from idiomsmith.lab.names import choose
from idiomsmith.lab.recipe import Checked, read_toml, validate
from idiomsmith.lab.training.folder import write_text


@dataclass(frozen=True)
class Request:
    scale: str
    data: Path | None  # None where --data was not given
    out: Path
    selection: Selection
    settings_file: Path | None = None
    changes: Sequence[str] = ()  # KEY=VALUE, with dots in the key
    device: str = "auto"

    def settings(self, kind: type[Checked], scales: Path, remedy: str) -> Checked:
        """The scale's table in the TOML file `scales`, changed by the settings file and then by `--set`."""
        layers = [choose(read_toml(scales), self.scale, "scale")]
        layers += [read_toml(self.settings_file)] if self.settings_file else []
        return validate(kind, reduce(merge, [*layers, *map(_parse, self.changes)]), "settings", remedy)


class Experiment(ABC):
    title: ClassVar[str]

    def __init__(self, request: Request) -> None:
        self.request = request

    @abstractmethod
    def runs(self) -> Sequence[Run]:
        """Every run of the scale, for the request's seeds if it has any."""

    @abstractmethod
    def report(self, finished: Sequence[Finished]) -> Sequence[Piece]:
        """From all the folder's finished runs at this scale, of which there is at least one."""


def reproduce(experiment: Experiment) -> Path:
    request = experiment.request
    run_all(experiment.runs(), request.selection, request.scale, request.out)
    write_text(path := request.out / "report.html", as_html(experiment.title, _pieces(experiment)))
    return path


def markdown(experiment: Experiment) -> str:
    return as_markdown(_pieces(experiment))


def listing(experiment: Experiment) -> str:
    request, lines = experiment.request, []
    for run in request.selection.apply(experiment.runs()):
        folder = run_folder(request.out, request.scale, run.name, run.seed)
        state = "finished" if (folder / RESULT).exists() else "started" if folder.exists() else "not run"
        lines.append(f"{run.name}\tseed {run.seed}\t{state}\t{' '.join(f'{t}:{method}' for t, method in run.rows)}")
    return "\n".join(lines)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def _pieces(experiment: Experiment) -> Sequence[Piece]:
    request = experiment.request
    if not (finished := all_finished(request.out, request.scale)):
        raise InputError(f"{request.out} has no finished run at the scale {request.scale}; check --out and --scale")
    return experiment.report(finished)


def _parse(change: str) -> dict[str, Any]:
    key, equals, text = change.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"--set {change} is not KEY=VALUE; write it as in --set decoding.beams=1")
    try:
        value = tomli.loads(f"value = {text}")["value"]
    except ValueError:
        value = text
    for part in reversed(key.strip().split(".")):
        value = {part: value}
    return value

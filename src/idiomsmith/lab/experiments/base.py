"""What a paper's experiment is, and what the command does with one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar

import tomli

from idiomsmith.errors import InputError
from idiomsmith.lab.experiments import export
from idiomsmith.lab.experiments.report import Piece, as_html, as_markdown
from idiomsmith.lab.experiments.results import RESULT, Finished, all_finished, finished_under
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
        """The scale's table in the TOML file `scales`, with the user's own settings."""
        return validate(kind, merge(read_scale(scales, self.scale), self.own_settings()), "settings", remedy)

    def own_settings(self) -> dict[str, Any]:
        """The settings file, changed by `--set`."""
        return reduce(merge, map(_parse, self.changes), read_toml(self.settings_file) if self.settings_file else {})


class Experiment(ABC):
    title: ClassVar[str]

    def __init__(self, request: Request) -> None:
        self.request = request

    @property
    def selection(self) -> Selection:
        """The rows to run. A scale may name some for a request that names none."""
        return self.request.selection

    @abstractmethod
    def runs(self) -> Sequence[Run]:
        """Every run of the scale, for the request's seeds if it has any."""

    @abstractmethod
    def report(self, finished: Sequence[Finished]) -> Sequence[Piece]:
        """From all the folder's finished runs at this scale, of which there is at least one."""


def reproduce(experiment: Experiment) -> Path:
    request = experiment.request
    run_all(experiment.runs(), experiment.selection, request.scale, request.out)
    write_text(path := request.out / "report.html", as_html(experiment.title, _pieces(experiment)))
    return path


def markdown(experiment: Experiment) -> str:
    return as_markdown(_pieces(experiment))


def export_to(experiment: Experiment, folder: Path) -> Path:
    """Add the finished runs to `folder/SCALE`, and write the tables and charts of all that it then holds."""
    target = folder / experiment.request.scale
    if target.resolve() == (experiment.request.out / "runs" / experiment.request.scale).resolve():
        raise InputError(f"{target} holds the runs themselves; give --export another folder")
    export.add_runs(_finished(experiment.request), target)
    return export.write_report(experiment.report(finished_under(target)), target)


def listing(experiment: Experiment) -> str:
    request, lines = experiment.request, []
    for run in experiment.selection.apply(experiment.runs()):
        folder = run_folder(request.out, request.scale, run.name, run.seed)
        state = "finished" if (folder / RESULT).exists() else "started" if folder.exists() else "not run"
        lines.append(f"{run.name}\tseed {run.seed}\t{state}\t{' '.join(f'{t}:{method}' for t, method in run.rows)}")
    return "\n".join(lines)


def read_scale(scales: Path, name: str) -> dict[str, Any]:
    """A table of the TOML file, over the one that it `extends`."""
    own = choose(read_toml(scales), name, "scale")
    return merge(read_scale(scales, own.pop("extends")), own) if "extends" in own else own


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def _pieces(experiment: Experiment) -> Sequence[Piece]:
    return experiment.report(_finished(experiment.request))


def _finished(request: Request) -> list[Finished]:
    """Those that were run in the folder, or else those that were exported to it."""
    if not (finished := all_finished(request.out, request.scale) or finished_under(request.out / request.scale)):
        raise InputError(f"{request.out} has no finished run at the scale {request.scale}; check --out and --scale")
    return finished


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

"""A scale's results as a folder to commit: enough to make the tables again, and none of the corpora's text."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from idiomsmith.files import staged
from idiomsmith.lab.experiments.charts import Chart, file_name, svg_file
from idiomsmith.lab.experiments.report import Piece, as_markdown
from idiomsmith.lab.experiments.results import RESULT, Finished
from idiomsmith.lab.training.folder import write_json, write_text, writing


def add_runs(finished: Sequence[Finished], target: Path) -> None:
    """Copy each run's scores, statistics and training log into `target`."""
    for run in finished:
        with writing(folder := target / run.name / f"seed-{run.seed}"), staged(folder) as draft:
            _copy(run, draft)


def write_report(pieces: Sequence[Piece], target: Path) -> Path:
    """Write the tables as Markdown, and each chart as an SVG file beside them."""
    for chart in (piece for piece in pieces if isinstance(piece, Chart)):
        write_text(target / file_name(chart), svg_file(chart))
    write_text(path := target / "tables.md", as_markdown(pieces, images=True) + "\n")
    return path


def _copy(run: Finished, target: Path) -> None:
    for path in (run.folder / RESULT, *run.folder.glob("**/outputs/*.npz")):
        (copy := target / path.relative_to(run.folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for stage, training in run.trainings().items():
        (target / stage).mkdir(exist_ok=True)
        write_json(target / stage / "run.json", {key: it for key, it in training.items() if key != "recipe"})

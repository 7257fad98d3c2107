"""A run's outputs, as line-aligned files that `idiomsmith evaluate` reads, and their scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from idiomsmith.files import staged
from idiomsmith.lab.metrics.base import Array, Metric
from idiomsmith.lab.metrics.files import read_lines
from idiomsmith.lab.metrics.items import clean, make_items
from idiomsmith.lab.training.folder import write_text, writing

NOTHING = "nothing"  # names the statistics of the unchanged input


def save_outputs(
    folder: Path,
    epoch: int,
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    metrics: Mapping[str, Metric],
) -> dict[str, float]:
    """Write `outputs/{source,reference-N,epoch-N}.txt`, and score them as `evaluate --detokenise` does.

    `references` holds a list of lines for each reference. Each line's statistics are kept for the report's bootstrap.
    """
    files = {"source": sources, f"epoch-{epoch}": outputs}
    files |= {f"reference-{number}": lines for number, lines in enumerate(references, 1)}
    for name, lines in files.items():
        write_text(folder / "outputs" / f"{name}.txt", "".join(clean(line) + "\n" for line in lines))
    for each, lines in ((None, sources), (epoch, outputs)):
        if each is not None or not is_scored(folder, each):
            items = make_items(sources, lines, references, detokenise=True)
            _save(folder, each, {name: metric.statistics(items) for name, metric in metrics.items()})
    return scores(folder, epoch, metrics)


def add_scores(folder: Path, epoch: int, metrics: Mapping[str, Metric]) -> dict[str, float]:
    """Score saved outputs, and doing nothing, by those of the metrics that they lack. Each is kept as it ends."""
    for each, name in ((None, "source"), (epoch, f"epoch-{epoch}")):
        stored = statistics(folder, each)
        for missing in [key for key in metrics if key not in stored]:
            references = [read_lines(path) for path in sorted((folder / "outputs").glob("reference-*.txt"))]
            items = make_items(lines(folder, "source"), lines(folder, name), references, detokenise=True)
            stored[missing] = metrics[missing].statistics(items)
            _save(folder, each, stored)
    return scores(folder, epoch, metrics)


def is_scored(folder: Path, epoch: int | None) -> bool:
    """Whether `statistics` has anything to read."""
    return _statistics_file(folder, epoch).exists()


def has_text(folder: Path) -> bool:
    """False for an exported run, which has only the statistics."""
    return (folder / "outputs/source.txt").exists()


def line_count(folder: Path) -> int:
    """How many lines were scored."""
    return len(next(iter(statistics(folder, None).values())))


def statistics(folder: Path, epoch: int | None) -> dict[str, Array]:
    """By metric. With no epoch, those of doing nothing."""
    with np.load(_statistics_file(folder, epoch)) as stored:
        return dict(stored)


def scores(folder: Path, epoch: int | None, metrics: Mapping[str, Metric]) -> dict[str, float]:
    stored = statistics(folder, epoch)
    return {name: round(it.aggregate(stored[name].sum(axis=0)), 4) for name, it in metrics.items() if name in stored}


def lines(folder: Path, name: str) -> list[str]:
    """`name` is `source`, `reference-N` or `epoch-N`."""
    return read_lines(folder / "outputs" / f"{name}.txt")


def _statistics_file(folder: Path, epoch: int | None) -> Path:
    return folder / "outputs" / f"{NOTHING if epoch is None else f'epoch-{epoch}'}.npz"


def _save(folder: Path, epoch: int | None, arrays: dict) -> None:
    with writing(path := _statistics_file(folder, epoch)), staged(path) as draft:
        np.savez_compressed(draft, **arrays)

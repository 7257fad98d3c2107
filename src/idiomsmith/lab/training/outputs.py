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
    for name, lines in ((NOTHING, sources), (f"epoch-{epoch}", outputs)):
        path = folder / "outputs" / f"{name}.npz"
        if name != NOTHING or not path.exists():
            items = make_items(sources, lines, references, detokenise=True)
            arrays: dict = {key: metric.statistics(items) for key, metric in metrics.items()}
            with writing(path), staged(path) as draft:
                np.savez_compressed(draft, **arrays)
    return scores(folder, epoch, metrics)


def statistics(folder: Path, epoch: int | None) -> dict[str, Array]:
    """By metric. With no epoch, those of doing nothing."""
    with np.load(folder / "outputs" / f"{NOTHING if epoch is None else f'epoch-{epoch}'}.npz") as stored:
        return dict(stored)


def scores(folder: Path, epoch: int | None, metrics: Mapping[str, Metric]) -> dict[str, float]:
    stored = statistics(folder, epoch)
    return {name: round(it.aggregate(stored[name].sum(axis=0)), 4) for name, it in metrics.items() if name in stored}


def lines(folder: Path, name: str) -> list[str]:
    """`name` is `source`, `reference-N` or `epoch-N`."""
    return read_lines(folder / "outputs" / f"{name}.txt")

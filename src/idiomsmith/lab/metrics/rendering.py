"""Scores as JSON and as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from idiomsmith.lab.metrics.scoring import Result, Score


def as_json(results: Mapping[str, Result], outputs: Sequence[str]) -> dict[str, Any]:
    """The first output's scores by metric. The other outputs are listed under `compared`."""
    document = {}
    for name, result in results.items():
        first, *others = ({k: v for k, v in asdict(score).items() if v is not None} for score in result.scores)
        compared = [{"output": output, **other} for output, other in zip(outputs[1:], others, strict=True)]
        document[name] = {**first, "signature": result.signature, **({"compared": compared} if compared else {})}
    return document


def as_table(results: Mapping[str, Result], outputs: Sequence[str]) -> str:
    header = ["metric", outputs[0], *(cell for output in outputs[1:] for cell in (output, "difference", "p"))]
    rows = [[*header, "signature"]]
    for name, result in results.items():
        label = "gruen-style" if name == "gruen" else name
        rows.append([label, *(cell for score in result.scores for cell in _cells(score)), result.signature])
    widths = [max(len(row[column]) for row in rows) for column in range(len(header))]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), signature])
        for name, *cells, signature in rows
    )


def _cells(score: Score) -> list[str]:
    cells = [f"{score.score:.2f}" + (" [{:.2f}, {:.2f}]".format(*score.interval) if score.interval else "")]
    if score.difference is not None and score.difference_interval:
        cells += ["{:+.2f} [{:+.2f}, {:+.2f}]".format(score.difference, *score.difference_interval)]
        cells += [f"{score.p_value:.3g}"]
    return cells

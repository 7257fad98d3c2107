"""A report as text tables."""

from collections.abc import Mapping, Sequence
from typing import Any

_FIGURES = ("exact", "kappa", "alpha")


def as_text(report: Mapping[str, Any]) -> str:
    names = list(next(iter(report["means"].values())))
    done = ", ".join(f"{rater} {count['rated']}/{count['asked']}" for rater, count in report["raters"].items())
    means = [[system, *map(_mean, found.values())] for system, found in report["means"].items()]
    agreement = [
        [name, str(found["outputs"]), *(_number(found[figure]) for figure in _FIGURES)]
        for name, found in report["agreement"].items()
    ]
    parts = [
        f"Protocol {report['protocol']}: {report['lines']} lines, {report['outputs']} distinct outputs. Rated: {done}.",
        _table("Means, with 95% margins and the lines rated", ["system", *names], means),
        _table("Agreement", ["criterion", "outputs", *_FIGURES], agreement),
    ]
    for metric, found in report["correlations"].items():
        groups = [*found["systems"].items(), *([("(pooled)", found["pooled"])] if len(found["systems"]) > 1 else [])]
        rows = [[system, *(_number(cell["rho"]) for cell in cells.values())] for system, cells in groups]
        label = "gruen-style" if metric == "gruen" else metric
        parts.append(_table(f"Spearman's correlation with {label}", ["system", *names], rows))
    return "\n\n".join(parts)


def _mean(found: Mapping[str, Any]) -> str:
    margin = f" ±{found['interval'][1] - found['mean']:.2f}" if found["interval"] else ""
    return f"{_number(found['mean'])}{margin} ({found['n']})"


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:z.2f}"


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in (header, *rows)]
    return "\n".join([title, *lines])

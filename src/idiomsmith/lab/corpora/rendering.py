"""The corpus statistics as tables of plain text."""

from collections.abc import Iterator, Sequence
from typing import Any

from idiomsmith.lab.corpora.records import SIDES

_LINES_SHOWN = 3


def render(stats: dict[str, Any]) -> str:
    return "\n\n".join(_sections(stats))


def _sections(stats: dict[str, Any]) -> Iterator[str]:
    lengths = stats["mean_words"]
    if stats["splits"]:
        titles = {"unseen": f"unseen (seed {stats['seed']})"}
        rows = [
            [f"{titles.get(name, name)}: {part}", *sizes.values()]
            for name, parts in stats["splits"].items()
            for part, sizes in parts.items()
        ]
        yield _table("Table 1. Splits", ["", "pairs", "idioms", "also in train"], rows)
    else:
        yield f"Table 1. Splits\nNone: all {stats['pairs']:,} pairs are one set. Add a split or an idiom column."
    rows = [[f"{name}s", stats[f"{name}s"], lengths[name]] for name in ("idiom", "sense")]
    rows += [[f"{side} sentences", stats["pairs"], lengths[side]] for side in SIDES]
    rows += [["identical pairs", stats["identical_pairs"], None]]
    yield _table("Table 2. Sizes and lengths", ["", "count", "mean words"], rows)
    new = stats["new_ngrams"]
    rows = [[f"{order}-grams", new["literal"][order], new["idiomatic"][order]] for order in new["literal"]]
    yield _table("Table 3. Percentage of n-grams that the other side lacks", ["", "literal", "idiomatic"], rows, 2)
    if stats["by_senses"]:
        title = f"Table 4. Senses ({stats['senses_per_idiom']:.2f} per idiom)"
        yield _table(title, ["senses", "idioms", "pairs", "mean words"], [[*it.values()] for it in stats["by_senses"]])
    else:
        yield "Table 4. Senses\nNot known: it needs an idiom and a sense column."
    if stats["labels"]:
        yield _table("Released BIO labels against the alignment", ["", "rows", "first lines"], _faults(stats["labels"]))


def _faults(labels: dict[str, Any]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for side, report in labels.items():
        rows.append([f"{side}: agree", report["agree"], ""])
        for kind, lines in report["lines"].items():
            if lines:
                rows.append([f"{side}: {kind.replace('_', ' ')}", len(lines), " ".join(map(str, lines[:_LINES_SHOWN]))])
    return rows


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]], decimals: int = 1) -> str:
    cells = [[_cell(value, decimals) for value in row] for row in (header, *rows)]
    first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]).rstrip() for row in cells]
    return "\n".join([title, *lines])


def _cell(value: str | float | None, decimals: int) -> str:
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) else "-" if value is None else value

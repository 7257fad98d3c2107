"""The cells of an AsciiDoc table, each with the style that says whether it holds prose, blocks or code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from idiomsmith.formats.asciidoc.attributes import Attributes
from idiomsmith.formats.passage import Span

BLOCKS, CODE = "a", ("l", "m")  # styles
_MOST_COLUMNS = 1000  # that one number can stand for
_SPECIFIER = re.compile(
    r"""(?: (?P<columns>\d{1,4})? (?:\.(?P<rows>\d{1,4}))? (?<=\d)(?P<how>[*+]) )?
        [<^>]? (?:\.[<^>])? (?P<style>[adehlmsv])?""",
    re.VERBOSE,
)
_COLUMN = re.compile(r"(?:(\d{1,4})\*)?[<^>.\d%~]*+([a-z])?")


@dataclass
class Cell:
    """`columns` and `rows` are how many it covers, and `copies` how many cells it stands for."""

    style: str | None
    columns: int
    rows: int
    copies: int = 1
    lines: list[Span] = field(default_factory=list)


def cells(source: str, table: Sequence[Span], separator: str, attributes: Attributes) -> Iterator[Cell]:
    """A cell that names no style has its column's, unless it is in the header."""
    styles = _column_styles(attributes.named.get("cols", ""))
    looks_headed = len(table) > 1 and table[0][0] < table[0][1] and table[1][0] == table[1][1]
    has_header = "header" in attributes.options or (looks_headed and "noheader" not in attributes.options)
    row = column = count = 0  # Asciidoctor takes a cell's style from its number in the row, whatever it spans
    covered: Counter[int] = Counter()  # for each row, the columns that cells from above take up
    for cell in _split(source, table, separator):
        if styles and not cell.style and (row or not has_header):
            cell.style = styles[min(count, len(styles) - 1)]
        yield cell
        for below in range(row + 1, row + cell.rows):
            covered[below] += cell.columns
        column, count = column + cell.columns, count + cell.copies
        if column + covered[row] >= len(styles):
            row, column, count = row + 1, 0, 0


def _column_styles(written: str) -> list[str | None]:
    if written.strip().isdigit():
        return []
    styles: list[str | None] = []
    for column in re.split("[,;]", written.replace(" ", ""))[:_MOST_COLUMNS] if written else ():
        count, style = found.groups() if (found := _COLUMN.fullmatch(column)) else (None, None)
        styles += [style] * min(int(count or 1), _MOST_COLUMNS - len(styles))
    return styles


def _split(source: str, table: Sequence[Span], separator: str) -> Iterator[Cell]:
    bars = re.compile(rf"(?<!\\){re.escape(separator)}")
    cell = Cell(None, 0, 1)
    for first, end in table:
        start = first
        for bar in bars.finditer(source, start, end):
            word = re.split(r"\s", before := source[start : bar.start()])[-1]
            specifier = _SPECIFIER.fullmatch(word) if start == first or word != before else None
            cell.lines.append((start, start + len(before.removesuffix(word if specifier else "").rstrip())))
            if cell.columns:
                yield cell
            said = specifier.groupdict() if specifier else {}
            rows = min(int(said.get("rows") or 1), _MOST_COLUMNS // 10)
            columns = int(said.get("columns") or 1) or 1
            cell, start = Cell(said.get("style"), columns, rows, columns if said.get("how") == "*" else 1), bar.end()
        cell.lines.append((start, end))
    yield cell

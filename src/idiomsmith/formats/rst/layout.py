"""What reStructuredText says by position: indents, the cells of its two kinds of table, and a title's underline."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from idiomsmith.formats import lines, splicing
from idiomsmith.formats.passage import Span, Splice

GRID_BORDER = re.compile(r"\+-[-+]+-\+$")
SIMPLE_BORDER = re.compile(r"=++(?>[ ]++=++)++$")
_RULE = re.compile(r"=[= ]*+$|-[- ]*+$")
_TAB = 8
_SHORTEST_UNDERLINE = 4


class Line(NamedTuple):
    """`text` starts at the offset `start` and the column `indent`, and has no space at either end."""

    start: int
    text: str
    indent: int

    @classmethod
    def of(cls, start: int, text: str, column: int = 0) -> "Line":
        """The line for a text that starts at a column."""
        words = text.lstrip()
        space = text[: len(text) - len(words)].replace("\f", "")
        indent = column + len((" " * (column % _TAB) + space).expandtabs(_TAB)) - column % _TAB
        return cls(start + len(text) - len(words), words.rstrip(), indent)

    @property
    def span(self) -> Span:
        """Where the text stands."""
        return self.start, self.start + len(self.text)

    def after(self, size: int) -> "Line":
        """The rest, past a marker."""
        return Line.of(self.start + size, self.text[size:], self.indent + size)


class Cell(NamedTuple):
    """`rooms` are the stretches of the source between its borders, and its words may fill `width` columns of each."""

    lines: list[Line]
    rooms: list[Span]
    width: int | None  # None for the last of a simple table's row, which has no right edge

    def fit(self, source: str, splice: Splice) -> Splice | None:
        """The splice with the spaces that keep the borders in line. None if the new words have no room."""
        if self.width is None:
            return splice
        rooms = [self.rooms[number] for number in lines.touched(self.rooms, splice)]
        if (texts := lines.rewritten(source, rooms, splice)) is None:
            return None
        splices = []
        for (start, end), text in zip(rooms, texts, strict=True):
            old, words = source[start:end], text.rstrip(" ")
            if "\t" in old or lines.width(words) > max(self.width, lines.width(old.rstrip())):
                return None
            is_last = source[end : end + 1] in "\r\n"
            splices.append(
                Splice(start, end, words + ("" if is_last else " " * (lines.width(old) - lines.width(words))))
            )
        start, end, new = splicing.joined(source, splices)
        return Splice(splice.start, end, new[splice.start - start :])


class _Row:
    """A line with one character for each column, counted from the table's left edge."""

    def __init__(self, line: Line, left: int) -> None:
        self._line, self._left = line, left
        self._offsets = [0] * (line.indent - left) if line.text else []
        for at, letter in enumerate(line.text):
            size = _TAB - (left + len(self._offsets)) % _TAB if letter == "\t" else lines.width(letter)
            self._offsets += [at] * size
        self.text = "".join(line.text[at] for at in self._offsets[line.indent - left :]).rjust(len(self._offsets))

    def cut(self, first: int, stop: int | None) -> tuple[Line, Span]:
        """The words between two columns, and the stretch of the source that those columns cover."""
        size, start = len(self._line.text), self._line.start
        begin, end = (size if at is None or at >= len(self._offsets) else self._offsets[at] for at in (first, stop))
        margin = max(0, self._line.indent - self._left - first)
        line = Line.of(start + begin, self._line.text[begin:end], self._left + first + margin)
        return line, (start + begin - margin, start + end)


def _cell(rows: Sequence[_Row], first: int, stop: int | None, margin: int = 0) -> Cell:
    cuts = [row.cut(first, stop) for row in rows]
    return Cell([it for it, _ in cuts], [it for _, it in cuts], None if stop is None else stop - first - margin)


def grid_cells(table: Sequence[Line]) -> Iterator[Cell]:
    """Row by row. A cell can span rows and columns, and one whose borders do not meet ends the table."""
    rows = [_Row(line, table[0].indent) for line in table]
    size = len(rows[0].text)
    grid = [row.text for row in rows]
    if any(len(row) != size for row in grid):
        return
    filled = [0] * size  # for each column, the row down to which cells were found
    for top in range(len(grid) - 1):
        for left in (left for left in range(size - 1) if filled[left] == top):
            borders = (row for row in range(top + 1, len(grid)) if grid[row][left : left + 2] in ("+-", "+="))
            if (bottom := next(borders, None)) is None:
                return
            sides = range(top, bottom + 1)
            corners = (at for at in range(left + 1, size) if grid[top][at] == grid[bottom][at] == "+")
            right = next((at for at in corners if all(grid[row][at] in "|+" for row in sides)), None)
            if right is None or any(filled[at] != top for at in range(left, right)):
                return
            filled[left:right] = [bottom] * (right - left)
            yield _cell(rows[top + 1 : bottom], left + 1, right, margin=1)


def simple_cells(table: Sequence[Line]) -> Iterator[Cell]:
    """Row by row. A row goes on while its first column is empty, and a rule under it can join its columns."""
    rows = [_Row(line, table[0].indent) for line in table]
    usual = _columns(rows[0])
    starts = [at for at, row in enumerate(rows) if row.text[: usual[0][1]].strip() or _RULE.match(rows[at - 1].text)]
    for start, stop in pairwise(starts):
        if not _RULE.match(rows[start].text):
            columns = _columns(rows[stop]) if _RULE.match(rows[stop].text) else usual
            reaching = rows[start:stop]
            for first, end in columns:
                if not (reaching := _reaching(reaching, first)):
                    break
                yield _cell(reaching, first, None if end == columns[-1][1] else end)


def _reaching(rows: list[_Row], column: int) -> list[_Row]:
    """The rows that have words in a column or beyond, each with one row after it that parts paragraphs."""
    return [row for at, row in enumerate(rows) if len(row.text) > column or (at and len(rows[at - 1].text) > column)]


def _columns(rule: _Row) -> list[Span]:
    return [column.span() for column in re.finditer(r"\S+", rule.text)]


def fit_title(source: str, title: Line, rules: Sequence[Line], splice: Splice) -> Splice:
    """The splice with an underline and any overline that suit the new title."""
    growth = lines.width(splice.new) - lines.width(source[splice.start : splice.end])
    inset = title.indent - rules[0].indent
    old, needed = len(rules[0].text), lines.width(title.text) + inset
    size = max(old + growth, _SHORTEST_UNDERLINE) if old <= needed + inset else old
    if (size := max(size, needed + growth)) == old:
        return splice
    return splicing.joined(source, sorted([splice, *(Splice(*it.span, it.text[0] * size) for it in rules)]))

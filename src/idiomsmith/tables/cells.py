"""Splitting delimited lines into cells, each kept as it was written.

The `csv` module gives only values, and lets one stray quote swallow the rest of the file.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from idiomsmith.tables.lines import LONGEST_LINE, Line

MOST_LINES = 10_000  # in one row
_MOST_OVERRUNS = 3  # broken rows that may run over one line, before it is read by itself
_INSIDE = r'(?>[^"]++|"")*+'
_QUOTED = re.compile(rf' *"({_INSIDE})" *')
_OPEN = re.compile(rf' *"{_INSIDE}')
_REST = re.compile(_INSIDE)


def is_quoted(cell: str) -> bool:
    return _QUOTED.fullmatch(cell) is not None


def value(cell: str) -> str:
    found = _QUOTED.fullmatch(cell)
    return found[1].replace('""', '"') if found else cell


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def filled(row: Sequence[str]) -> int:
    """The number of cells that are not blank."""
    return sum(bool(value(cell).strip()) for cell in row)


class Splitter:
    """A queue of lines, from which rows are taken."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = iter(lines)
        self._ahead: deque[Line] = deque()
        self._reached = 0  # the number of the last line that `row` looked at
        self._overruns = deque([0] * _MOST_OVERRUNS, _MOST_OVERRUNS)  # the same, for the latest rows that were cut off

    def row(self, delimiter: str) -> tuple[list[str], list[Line]] | None:
        """As `split`, for the coming lines. Stray quotes can make each of them run to the end, which is tried only
        a few times, so that the cost stays linear."""

        def watched() -> Iterator[Line]:
            for line in self.peek():
                self._reached = line.number
                yield line

        is_overrun = min(self._overruns) > next(self.peek()).number
        return split(islice(watched(), 1 if is_overrun else None), delimiter)

    def peek(self) -> Iterator[Line]:
        """The coming lines, which stay in the queue."""
        at = 0
        while at < len(self._ahead) or self._fetch():
            yield self._ahead[at]
            at += 1

    def _fetch(self) -> bool:
        if line := next(self._lines, None):
            self._ahead.append(line)
        return line is not None

    def take(self, count: int = 1) -> Line:
        """The next lines, joined."""
        lines = [self._ahead.popleft() for _ in range(count)]
        if self._reached > lines[-1].number:
            self._overruns.append(self._reached)
        if count == 1:
            return lines[0]
        return replace(
            lines[0],
            text="".join(line.text + line.ending for line in lines[:-1]) + lines[-1].text,
            ending=lines[-1].ending,
            problem=next((line.problem for line in lines if line.problem), None),
        )


def split(lines: Iterable[Line], delimiter: str) -> tuple[list[str], list[Line]] | None:
    """The cells of the row that `lines` begin with, and the lines it takes. None if its quotes do not pair up."""
    cells: list[str] = []
    used: list[Line] = []
    begun: list[str] = []  # the lines so far of a quoted cell
    size = 0
    for line in lines:
        used.append(line)
        text, at, size = line.text, 0, size + len(line.text)
        if len(used) > MOST_LINES or (begun and size > LONGEST_LINE):
            break
        while True:
            inside = (_REST if begun else _OPEN).match(text, at)
            if inside and inside.end() == len(text):
                begun.append(text[at:] + line.ending)
                break
            stop = text.find(delimiter, inside.end() if inside else at)
            end = len(text) if stop < 0 else stop
            if inside and text[inside.end() + 1 : end].strip(" "):
                return None
            cells.append("".join([*begun, text[at:end]]))
            if stop < 0:
                return cells, used
            begun, at = [], end + 1
    return None

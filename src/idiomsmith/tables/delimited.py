"""CSV and TSV: the rows under the header, and a new cell for each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from idiomsmith.tables import cells, formulas, header, records
from idiomsmith.tables.lines import Line
from idiomsmith.tables.records import Record


class Delimited:
    def __init__(
        self, lines: Iterable[Line], source: str, columns: Sequence[str], optional: Sequence[str], usual: str
    ) -> None:
        self._splitter = cells.Splitter(lines)
        self._header = header.Search(self._splitter, source, usual).header(columns)
        self._delimiter, self.names = self._header.delimiter, self._header.names
        places = {name: records.place(self.names, name) for name in (*columns, *optional)}
        self._places = {name: at for name, at in places.items() if at is not None}
        self._needed = max(self._places[name] for name in columns) + 1
        self._named = max(at for at, name in enumerate(self.names) if name.strip()) + 1

    def __iter__(self) -> Iterator[Record]:
        for _ in range(self._header.above):
            yield Record(self._splitter.take())
        yield self._record(self._splitter.take(self._header.lines), self._header.cells)
        while first := next(self._splitter.peek(), None):
            row, count = self._row(first)
            yield self._record(self._splitter.take(count), row)

    def _row(self, first: Line) -> tuple[list[str] | None, int]:
        """The next row's cells, and its number of lines. A row that makes no sense is cut off after one line."""
        width, bare = len(self.names), first.text.split(self._delimiter)
        row, used = self._splitter.row(self._delimiter) or (None, [first])
        if self._delimiter == "\t" and len(bare) == width:  # most corpora quote nothing, so a quote may be just text
            stand_alone = width > 1 and sum(line.text.count("\t") == width - 1 for line in used) > len(used) / 2
            if row is None or len(row) != width or (len(used) > 1 and stand_alone):
                return bare, 1
        if width == 1 and self._delimiter != "\t" and (row is None or _is_a_sentence(row)):
            return [cells.quote(first.text)], 1  # a lone column of sentences, whose commas nobody quoted
        if row and len(used) > 1 and (len(row) < self._needed or cells.filled(row[width:])):
            return None, 1
        return row, len(used)

    def _record(self, line: Line, row: list[str] | None) -> Record:
        width = len(self.names)
        if row is None:
            return Record(line, problem='its quotes do not pair up; close the quote, and write "" for one in a cell')
        if not line.text.strip():
            return Record(line)
        size = f"it has {len(row)} cell{'s' * (len(row) > 1)} where the header has {width}"
        if cells.filled(row[width:]):
            return Record(line, problem=f"{size}; put quotes around a cell that holds {self._delimiter!r}")
        extended = partial(self._extended, row)
        values = [cells.value(cell) for cell in row]
        if values == self.names and (
            width > 1 or line.number == self._header.above + 1
        ):  # joined files repeat the header
            return Record(line, is_header=True, extended=extended)
        if not cells.filled(row):
            return Record(line, extended=extended)
        problem = line.problem or (f"{size}; add the missing ones" if len(row) < self._named else None)
        if line.problem or len(row) < self._needed:
            return Record(line, problem=problem, extended=extended)
        found = {name: values[at] if at < len(values) else "" for name, at in self._places.items()}
        return Record(line, found, problem, extended=extended)

    def _extended(self, row: list[str], name: str, value: Any) -> str:
        """The new cell is quoted if it must be, or if the cell that it came from is. It is never a new formula."""
        width = len(self.names)
        text = "" if value is None else value if isinstance(value, str) else records.json_line(value)
        padded = row + [""] * (width - len(row))
        old = padded[next(iter(self._places.values()))]
        text = formulas.as_text(text, old if old.startswith(" ") else cells.value(old))  # as a spreadsheet reads it
        special = "\t\r\n" if self._delimiter == "\t" else f'{self._delimiter}"\r\n'
        if any(mark in text for mark in special) or cells.is_quoted(old):
            text = cells.quote(text)
        return self._delimiter.join([*padded[:width], text, *padded[width:]])


def _is_a_sentence(row: list[str]) -> bool:
    """Whether the commas in a line of a lone column are text. A final one is, unless it follows a quoted cell."""
    return len(row) > 1 and cells.filled(row[1:] if cells.is_quoted(row[0]) else row) > 0

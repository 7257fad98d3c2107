"""Finding a table's header, which also shows its delimiter.

Titles may stand above it. But a row of data can hold the wanted name as well, so a row that is not the first must look
like a header, and nothing above it may look like one too.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from idiomsmith.errors import InputError
from idiomsmith.tables import cells, records
from idiomsmith.tables.cells import filled
from idiomsmith.tables.records import HEADER_WITHIN

logger = logging.getLogger("idiomsmith")
_DELIMITERS = ",;\t|"
_NEAR = 4  # lines: how many may be titles as wide as the table, and how many rows are compared with a header
_PREAMBLE = re.compile(r"sep=|#+ |```")  # Excel's hint, a comment, a code fence
_NUMBER = re.compile(r"\s*+[-+]?\d[\d.,:/-]*+\s*+")


@dataclass(frozen=True)
class Header:
    """A line as read with one delimiter."""

    above: int  # the number of lines before it
    delimiter: str
    cells: list[str]  # as written; none if its quotes do not pair up
    lines: int = 1

    @cached_property
    def names(self) -> list[str]:
        return [cells.value(cell) for cell in self.cells]

    @cached_property
    def width(self) -> int:
        return filled(self.cells)

    @cached_property
    def is_spaced(self) -> bool:
        """Whether a space follows a delimiter, as it does in a sentence."""
        return self.delimiter in ",;" and any(cell.startswith(" ") and cell.strip() for cell in self.cells[1:])


class Search:
    """Looks into the splitter's coming lines, no further than it must, and takes none."""

    def __init__(self, splitter: cells.Splitter, source: str, usual: str) -> None:
        self._splitter, self._source = splitter, source
        self._delimiters = list(dict.fromkeys(usual + _DELIMITERS))
        self._rows: dict[tuple[int, str], Header] = {}

    def header(self, columns: Sequence[str]) -> Header:
        """The first row that names the columns and is no data. A lone name may be the title of a fuller header."""
        best = refused = None
        for above, _ in enumerate(islice(self._splitter.peek(), HEADER_WITHIN)):
            for row in self._readings(above):
                if (best and row.width <= best.width) or not all(records.alike(row.names, it) for it in columns):
                    continue
                if self._is_header(row, under_lone_name=best is not None):
                    best = row
                else:
                    refused = refused or row
            if best and (best.width > 1 or above >= best.above + _NEAR):
                break
        if not best:
            raise self._missing(columns, refused)
        if self._rivals(best):
            logger.warning(
                "%s: line %d is read as the header, and what is above as titles", self._source, best.above + 1
            )
        return best

    def _row(self, above: int, delimiter: str) -> Header:
        if (above, delimiter) not in self._rows:
            row, used = cells.split(islice(self._splitter.peek(), above, above + HEADER_WITHIN), delimiter) or ([], [])
            self._rows[above, delimiter] = Header(above, delimiter, row, len(used) or 1)
        return self._rows[above, delimiter]

    def _readings(self, above: int) -> list[Header]:
        return [self._row(above, delimiter) for delimiter in self._delimiters]

    def _titles(self, row: Header) -> list[Header]:
        return [title for above in range(row.above) if (title := self._row(above, row.delimiter)).width]

    def _below(self, row: Header) -> Iterator[Header]:
        for _ in range(_NEAR):
            at = row.above + row.lines
            if next(islice(self._splitter.peek(), at, None), None) is None:
                return
            yield (row := self._row(at, row.delimiter))

    def _is_header(self, row: Header, under_lone_name: bool) -> bool:
        if not (titles := self._titles(row)):
            return True
        if self._is_inside_a_cell(row) or self._is_a_sentence(row, under_lone_name):
            return False
        rivals = self._rivals(row)
        if any(map(_NUMBER.fullmatch, row.names)) and (rivals or any(title.width > 1 for title in titles)):
            return False
        return not rivals or (len(rivals) <= _NEAR and self._is_set_off(row, rivals[-1]))

    def _is_inside_a_cell(self, row: Header) -> bool:
        return any(above + it.lines > row.above for above in range(row.above) for it in self._readings(above))

    def _is_a_sentence(self, row: Header, under_lone_name: bool) -> bool:
        """Whether its delimiters are punctuation, as they are if the rows below lack them."""
        sizes = [len(other.cells) for other in self._below(row) if other.width]
        if row.is_spaced:
            has_full_stop = row.names[-1].rstrip().endswith((".", "!"))
            return under_lone_name or has_full_stop or sizes.count(len(row.cells)) <= len(sizes) / 2
        return row.width > 1 and (sizes.count(1) > len(sizes) / 2 if sizes else under_lone_name)

    def _rivals(self, row: Header) -> list[Header]:
        """The lines above that could be the header over this one, with its delimiter or another."""
        readings = [it for it in self._readings(row.above) if it is row or (it.width > 1 and not it.is_spaced)]
        rivals = {title.above: title for it in readings for title in self._titles(it) if _could_head(title, it)}
        return [rivals[above] for above in sorted(rivals)]

    def _is_set_off(self, row: Header, title: Header) -> bool:
        """Whether a blank line stands between them, in a table that is not double-spaced."""
        between = (self._row(above, row.delimiter) for above in range(title.above + title.lines, row.above))
        return any(not it.width for it in between) and all(it.width for it in islice(self._below(row), 1))

    def _missing(self, columns: Sequence[str], refused: Header | None) -> InputError:
        rivals = self._rivals(refused) if refused else []
        last = min(_NEAR, refused.above) if refused else _NEAR
        rows = rivals[:1] or [row for (above, _), row in self._rows.items() if above < last]
        names = max(rows, key=lambda row: row.width).names if rows else []
        if not refused:
            return records.no_such_column(self._source, columns, names)
        return InputError(
            f"{self._source} has no column {' or '.join(map(repr, columns))} (found {records.listed(names)}); check "
            f"the name. Line {refused.above + 1} has it, but looks like data; if it is the header, remove what is above"
        )


def _could_head(title: Header, row: Header) -> bool:
    if _PREAMBLE.match(title.names[0]) and (title.width == 1 or row.width == 1):
        return False
    if title.is_spaced and not row.is_spaced:  # its commas are punctuation
        return row.width == 1
    has_index = not title.names[0].strip()  # the column of row numbers often has no name
    return title.width + has_index >= row.width

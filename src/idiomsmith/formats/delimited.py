"""The cells of a table that a document holds as CSV."""

import re
from collections.abc import Iterator

from idiomsmith.formats.passage import Escape, Span


def cells(source: str, line: Span, separator: str) -> Iterator[Span]:
    """The words of each cell on a line, without its quotation marks."""
    for cell in re.compile(rf'\s*+(?:"((?>""|[^"])*+)"?|([^{re.escape(separator)}]++))').finditer(source, *line):
        yield cell.span(cell.lastindex or 0)


def escaper(escape: Escape, separator: str) -> Escape:
    """As `escape`, but it refuses words that would end a cell."""
    return lambda text: None if (new := escape(text)) is None or separator in new or '"' in new else new

"""Offsets into a text as the protocol's positions."""

from lsprotocol import types

from idiomsmith.formats.document import Document

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # the codec, and bytes a unit


class Positions:
    """Columns count the units of `encoding`, which the editor chose.

    pygls's own conversion also ends a line at a form feed or U+2028, which the protocol does not.
    """

    def __init__(self, document: Document, encoding: str) -> None:
        self._document, (self._codec, self._width) = document, _UNITS[encoding]

    def range(self, start: int, end: int) -> types.Range:
        """Where `source[start:end]` stands."""
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line, column = self._document.position(offset)
        before = self._document.source[offset - column + 1 : offset]
        return types.Position(line - 1, len(before.encode(self._codec, "surrogatepass")) // self._width)

"""Offsets into a text as the protocol's positions."""

from collections.abc import Callable

from lsprotocol import types

from idiomsmith.formats.document import Document


class Positions:
    """`units` measures a string in the encoding that the editor chose.

    pygls's own conversion also ends a line at a form feed or U+2028, which the protocol does not.
    """

    def __init__(self, document: Document, units: Callable[[str], int]) -> None:
        self._document, self._units = document, units

    def range(self, start: int, end: int) -> types.Range:
        """Where `source[start:end]` stands."""
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line, column = self._document.position(offset)
        return types.Position(line - 1, self._units(self._document.source[offset - column + 1 : offset]))

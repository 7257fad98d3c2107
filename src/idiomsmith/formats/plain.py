"""Plain text: paragraphs between blank lines. Backticks mark code, and asterisks emphasis, as people type them."""

import re
from collections.abc import Iterator

from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Passage, Piece

_END = r"(?:\r\n|\r(?!\n)|\n)"
_BETWEEN = re.compile(rf"{_END}[ \t]*+{_END}|[\f\u2029]|```.*?```|\Z", re.DOTALL)
_CODE = re.compile(r"`(?P<code>[^`]++`)?")
_WORDS = inline.pattern(inline.WRAP, inline.PLACEHOLDER, inline.EMPHASIS)


def read(source: str) -> Iterator[Passage]:
    """A passage for each paragraph."""
    start = 0
    for between in _BETWEEN.finditer(source):
        code = map(_piece, _CODE.finditer(source, start, between.start()))
        yield Passage(inline.with_words(source, start, between.start(), code, _WORDS))
        start = between.end()


def _piece(found: re.Match[str]) -> Piece:
    return inline.opaque(*found.span()) if found["code"] else Piece(Kind.FIXED, *found.span(), found[0])

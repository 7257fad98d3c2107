"""Plain text: paragraphs between blank lines. Backticks mark code, and asterisks emphasis, as people type them."""

import re
from collections.abc import Iterator

from idiomsmith.formats import inline
from idiomsmith.formats.passage import Passage

_END = r"(?:\r\n|\r(?!\n)|\n)"
_BETWEEN = re.compile(rf"{_END}[ \t]*+{_END}|[\f\u2029]|```.*?```|\Z", re.DOTALL)
_INLINE = inline.pattern(r"(?P<code>`[^`]++`)", inline.WRAP, inline.PLACEHOLDER, inline.EMPHASIS)


def read(source: str) -> Iterator[Passage]:
    start = 0
    for between in _BETWEEN.finditer(source):
        markup = map(inline.common, _INLINE.finditer(source, start, between.start()))
        yield Passage(inline.with_text(source, start, between.start(), markup))
        start = between.end()

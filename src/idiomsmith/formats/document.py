"""A document's source, with its passages, its line numbers and the lines that a comment silences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from idiomsmith.errors import InputError
from idiomsmith.formats import comments, marked
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Kind, Passage, Piece, Span
from idiomsmith.formats.registry import FORMATS
from idiomsmith.tables.lines import LONGEST_LINE, OVERLONG


class Document:
    """With no `syntax` the source is a bare string: one passage, in which nothing is markup."""

    def __init__(self, source: str, syntax: str | None) -> None:
        self.source, self.syntax = source, syntax
        self._starts = [0]
        for end in re.finditer(rf"{LINE_END.pattern}|\Z", source):
            if syntax and end.start() - self._starts[-1] > LONGEST_LINE:
                raise InputError(f"line {len(self._starts)} {OVERLONG}; break it up")
            if end[0]:
                self._starts.append(end.end())

    def passages(self, marks: re.Pattern[str] | None = None) -> Iterator[Passage]:
        """The prose. What `marks` matches in it is read as words, although the format would take it for markup."""
        if self.syntax is None:
            passages = iter([Passage([Piece(Kind.TEXT, 0, len(self.source), self.source)])])
        elif marks is None:
            passages = FORMATS[self.syntax].read(self.source)
        else:
            passages = iter(marked.read(FORMATS[self.syntax].read, self.source, marks))
        return (passage for passage in passages if passage.text.strip())

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, both from 1. Columns count code points."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def is_silenced(self, start: int, end: int) -> bool:
        """Whether a comment asks that this stretch of the source be left alone."""
        if self.syntax is None:
            return False
        before = bisect_left(self._turned_off, (end,))
        is_off = before > 0 and start < self._turned_off[before - 1][1]
        return is_off or not self._ignored.isdisjoint(self._lines(start, end))

    def _lines(self, start: int, end: int) -> range:
        return range(self.position(start)[0], self.position(end - 1)[0] + 1)

    @cached_property
    def _ignored(self) -> set[int]:
        return {line for span in comments.ignored(self.source) for line in self._lines(*span)}

    @cached_property
    def _turned_off(self) -> list[Span]:
        return list(comments.turned_off(self.source))

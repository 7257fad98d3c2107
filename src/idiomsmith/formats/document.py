"""A document's source, with its passages, its line numbers and the lines that a comment silences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import PurePath

from idiomsmith.errors import InputError
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Passage
from idiomsmith.formats.subtitles import TIMING
from idiomsmith.tables.lines import LONGEST_LINE, OVERLONG

READERS = {"text": "plain", "markdown": "markdown", "html": "html", "subtitles": "subtitles"}
SUFFIXES = {
    **dict.fromkeys([".txt", ".text"], "text"),
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
}
_COMMENT = re.compile(r"idiomsmith:[ \t]*+ignore(?P<next>-next-line)?\b[^\r\n]*+")
_NEXT = re.compile(  # a whole cue counts as the next line
    rf"\s*+(?:(?:[^\r\n]++\r?\n)?{TIMING}(?:[^\r\n]++\r?\n?)++|[^\r\n]++)"
)


def syntax_of(path: PurePath) -> str:
    """By the file's suffix. Any other file is plain text."""
    return SUFFIXES.get(path.suffix.lower(), "text")


class Document:
    def __init__(self, source: str, syntax: str = "text") -> None:
        if syntax not in READERS:
            raise InputError(f"syntax is {syntax!r}; choose from {', '.join(READERS)}")
        self.source, self.syntax = source, syntax
        self._starts = [0]
        for end in re.finditer(rf"{LINE_END.pattern}|\Z", source):
            if end.start() - self._starts[-1] > LONGEST_LINE:
                raise InputError(f"line {len(self._starts)} {OVERLONG}; break it up")
            if end[0]:
                self._starts.append(end.end())

    def passages(self) -> Iterator[Passage]:
        reader = import_module(f"{__package__}.{READERS[self.syntax]}")
        return (passage for passage in reader.read(self.source) if passage.text.strip())

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, both from 1. Columns count code points."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def is_silenced(self, start: int, end: int) -> bool:
        return not self._silenced.isdisjoint(self._lines(start, end))

    def _lines(self, start: int, end: int) -> range:
        return range(self.position(start)[0], self.position(end - 1)[0] + 1)

    @cached_property
    def _silenced(self) -> set[int]:
        lines: set[int] = set()
        for comment in _COMMENT.finditer(self.source):
            if covered := _NEXT.match(self.source, comment.end()) if comment["next"] else comment:
                lines.update(self._lines(*covered.span()))
        return lines

"""Reading a document in which a user has marked places, as with `[[these words]]`.

A format would take a mark for its own markup, so the mark is disguised while the format reads. The same characters can
also be the document's structure, such as a JSON array or a Markdown rule, and then they are no mark.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from idiomsmith.formats.passage import Kind, Passage

_HARMLESS = str.maketrans("[<]>/_", "‹‹››xx")


def read(reader: Callable[[str], Iterator[Passage]], source: str, marks: re.Pattern[str]) -> list[Passage]:
    """The reader's passages, with the marks in their prose as words."""
    # A tag of ours can end a paragraph or make XML invalid, so those go before the prose is known.
    disguised = _disguised(source, (mark for mark in marks.finditer(source) if mark[0].startswith("<")))
    passages = list(reader(disguised))
    if found := [mark for passage in passages for mark in _marks_in(passage, disguised, marks)]:
        passages = list(reader(_disguised(disguised, found)))
    return [_as_written(passage, source) for passage in passages]


def _marks_in(passage: Passage, source: str, marks: re.Pattern[str]) -> Iterator[re.Match[str]]:
    if passage.pieces and not passage.locked:
        for mark in marks.finditer(source, passage.pieces[0].start, passage.pieces[-1].end):
            if not any(_is_inside_markup(passage, edge) for edge in mark.span()):
                yield mark


def _is_inside_markup(passage: Passage, at: int) -> bool:
    piece = passage.pieces[bisect_right(passage.pieces, at, key=lambda it: it.start) - 1]
    return piece.kind is not Kind.TEXT and piece.start < at < piece.end


def _disguised(source: str, marks: Iterable[re.Match[str]]) -> str:
    """Only a mark's own signs change. The words between them may hold the format's escapes and markup."""
    letters = list(source)
    for mark in marks:
        inner = mark.span(mark.lastgroup) if mark.lastgroup else (mark.end(), mark.end())
        for start, end in ((mark.start(), inner[0]), (inner[1], mark.end())):
            letters[start:end] = source[start:end].translate(_HARMLESS)
    return "".join(letters)


def _as_written(passage: Passage, source: str) -> Passage:
    pieces = [
        piece._replace(text=source[piece.start : piece.end])
        if piece.kind is Kind.TEXT and len(piece.text) == piece.end - piece.start
        else piece
        for piece in passage.pieces
    ]
    further = {name: getattr(passage, name) for name in ("guard", "fit", "key", "locked")}
    return Passage(pieces, passage.quoted, passage.escape, **further)

"""SRT and WebVTT: the words of the cues. A sentence that runs over several cues is one passage."""

import html
import re
from collections.abc import Iterator

from idiomsmith.errors import InputError
from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Passage, Piece, Span

TIMING = r"[ \t]*+(?:\d++:)?\d\d?:\d\d?(?:[,.:]\d++)?[ \t]*+-->"
_LINE = re.compile(r"([^\r\n]*+)(?:\r*\n|\r|\Z)")
_OWN = r"(?P<mark><\d[\d:.]*+>|\{\\[^{}]*+\}|\\h) | (?P<seam>\\[Nn])"
_TOKEN = inline.pattern(_OWN, r"(?P<tag></?[A-Za-z][^<>]*+>)", inline.ENTITY, inline.WRAP, inline.PLACEHOLDER)
_SENTENCE_END = re.compile(r"[.!?…♪\])][\s\"'”’]*\Z")
_MOST_CUES = 8  # in a passage, for captions that have no full stops


def read(source: str) -> Iterator[Passage]:
    escape = _escape if source.lstrip().startswith("WEBVTT") else str
    pieces: list[Piece] = []
    cues = 0
    for start, end in _cues(source):
        cue = list(inline.with_text(source, start, end, map(_piece, _TOKEN.finditer(source, start, end))))
        pieces += [Piece(Kind.SEAM, pieces[-1].end, start, " "), *cue] if pieces else cue
        cues += 1
        if cues == _MOST_CUES or _SENTENCE_END.search("".join(piece.text for piece in cue)[-20:]):
            yield Passage(pieces, escape=escape)
            pieces, cues = [], 0
    yield Passage(pieces, escape=escape)


def _cues(source: str) -> Iterator[Span]:
    """The words under each timing line, up to a blank line or the next cue's number."""
    lines: list[re.Match[str]] | None = None
    timed = False
    for line in _LINE.finditer(source):
        timing = re.match(TIMING, line[1])
        if lines is not None and line[1].strip() and not timing:
            lines.append(line)
        elif timing or lines:
            if lines and timing and lines[-1][1].strip().isdigit():
                lines.pop()
            if lines:
                yield lines[0].start(), lines[-1].end(1)
            lines, timed = [] if timing else None, True
        elif not line[1]:
            lines = None
    if not timed and source.strip() and not source.lstrip().startswith("WEBVTT"):
        raise InputError("no line has a subtitle's times, such as 00:00:01,000 --> 00:00:02,000; try --syntax text")


def _piece(found: re.Match[str]) -> Piece:
    if found["tag"]:
        return Piece(Kind.CLOSE if found[0][1] == "/" else Kind.OPEN, *found.span())
    if found["seam"]:
        return Piece(Kind.SEAM, *found.span(), " ")
    return Piece(Kind.MARK, *found.span()) if found["mark"] else inline.common(found)


def _escape(text: str) -> str:
    return html.escape(text, quote=False)

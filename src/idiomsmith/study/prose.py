"""A passage as it should stand on paper."""

import html
import re

from idiomsmith.formats import inline
from idiomsmith.formats.docx.prose import OBJECT
from idiomsmith.formats.passage import Kind, Passage, Piece

_TAG = re.compile(inline.TAG)
_BACKTICKS = re.compile(r"\A(?::[\w:.-]+:)?`+(.*?)`+_*\Z", re.DOTALL)  # with any role, as in :func:`name`
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WRAPPED_WIDTHS = range(55, 121)  # of the longest line, where an editor has broken the lines
_FULL_LINE = 0.7


def printable(text: str) -> str:
    """Without control characters, which no page, cell or card can hold."""
    return _CONTROL.sub(" ", text)


def as_read(source: str, passage: Passage, keeps_lines: bool) -> Passage:
    """The passage with its code and addresses spelt out. With `keeps_lines`, as for verse, meant line breaks stay."""
    breaks = _meant_breaks(passage) if keeps_lines else set()

    def shown(piece: Piece) -> str:
        if piece.kind is Kind.OPAQUE:
            written = source[piece.start : piece.end].replace(OBJECT, "[…]")
            return html.unescape(_TAG.sub("", written)) if _TAG.match(written) else _BACKTICKS.sub(r"\1", written)
        if piece.kind is Kind.WRAP:
            return "\n" if piece in breaks else piece.text.replace("\n", "")  # a word broken at its hyphen is joined
        return piece.text

    return Passage(piece._replace(text=printable(shown(piece))) for piece in passage.pieces)


def _meant_breaks(passage: Passage) -> set[Piece]:
    """All the line breaks but those that only wrap a full line."""
    breaks = [piece for piece in passage.pieces if piece.kind is Kind.WRAP]
    starts = [passage.pieces[0].start, *(piece.end for piece in breaks)]
    ends = [*(piece.start for piece in breaks), passage.pieces[-1].end]
    widths = [end - start for start, end in zip(starts, ends, strict=True)]
    full = _FULL_LINE * max(widths) if max(widths) in _WRAPPED_WIDTHS else float("inf")
    return {piece for piece, width in zip(breaks, widths, strict=False) if width < full}

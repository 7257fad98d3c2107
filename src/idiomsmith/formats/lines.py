"""Paragraphs whose lines lie apart in the source: in a table's cell, between comments, or among repeated captions."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from idiomsmith.errors import InputError
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Kind, Piece, Span, Splice

DEEPEST_NESTING = 50  # of blocks in reStructuredText and AsciiDoc
_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")


def spans(source: str) -> Iterator[Span]:
    """Each line, without its end or the spaces before that."""
    return ((line.start(), line.start() + len(line[1].rstrip())) for line in _LINE.finditer(source))


def pieces(source: str, lines: Sequence[Span], read: Callable[[str], Iterable[Piece]], rigid: bool) -> Iterator[Piece]:
    """What `read` finds in the lines once they are joined, with offsets into the source.

    A line break must stay if the lines are `rigid`, or if anything but space lies between them.
    """
    starts = list(accumulate((end - start + 1 for start, end in lines), initial=0))

    def placed(at: int) -> int:
        line = bisect_right(starts, at) - 1
        return lines[line][0] + at - starts[line]

    for piece in read("\n".join(source[start:end] for start, end in lines)):
        start, end = placed(piece.start), placed(piece.end)
        stays = piece.kind is Kind.WRAP and (rigid or source[start:end].strip())
        yield Piece(Kind.SEAM if stays else piece.kind, start, end, piece.text)


def touched(lines: Sequence[Span], splice: Splice) -> range:
    """The numbers of the lines in which a splice lies."""
    first, last = (bisect_right(lines, at, key=lambda line: line[0]) - 1 for at in (splice.start, splice.end - 1))
    return range(first, last + 1)


def rewritten(source: str, lines: Sequence[Span], splice: Splice) -> list[str] | None:
    """The new text of each line that a splice touches. None unless it keeps what lies between them."""
    rest = source[lines[0][0] : splice.start] + splice.new + source[splice.end : lines[-1][1]]
    texts = []
    for (_, end), (start, _) in pairwise(lines):
        text, between, rest = rest.partition(source[end:start])
        if not between:
            return None
        texts.append(text)
    return [*texts, rest]


def width(text: str) -> int:
    """In the columns of a fixed-width font."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(it) else 2 if unicodedata.east_asian_width(it) in "WF" else 1 for it in text)


def check_depth(source: str, at: int, depth: int) -> None:
    """Refuse the block at an offset if it is nested too deeply."""
    if depth > DEEPEST_NESTING:
        line = len(LINE_END.findall(source, 0, at)) + 1
        raise InputError(f"line {line} is nested over the limit of {DEEPEST_NESTING} levels; flatten it")

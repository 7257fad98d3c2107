"""A paragraph's prose, free of markup, and the way back from it to the document's source."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

Span = tuple[int, int]
STAND_IN = "X"  # what the models read in place of code or a placeholder
PARAGRAPH_BREAK = "\n\n"  # and in place of a block that stands inside a paragraph


class Kind(Enum):
    TEXT = auto()  # words: as written, or spelt as an entity or an escape
    WRAP = auto()  # a line break inside a paragraph, with the next line's indent
    SEAM = auto()  # reads as a space, and must keep words on both sides: a hard line break, a subtitle's timestamp
    OPEN = auto()  # the start of emphasis, a link or an inline element
    CLOSE = auto()
    MARK = auto()  # markup that stands alone, such as a comment or a footnote's number
    OPAQUE = auto()  # code, a placeholder or an address: one word that a rewrite must keep
    FIXED = auto()  # can be read, but no rewrite may touch it


class Piece(NamedTuple):
    """`source[start:end]`, which a reader sees as `text`."""

    kind: Kind
    start: int
    end: int
    text: str = ""


class Splice(NamedTuple):
    """`new` takes the place of `source[start:end]`."""

    start: int
    end: int
    new: str


Escape = Callable[[str], str | None]
Guard = Callable[[str], str | None]
Fit = Callable[[Splice], Splice | None]


class Passage:
    """`quoted` is true inside a block quotation. The rest tell how the format takes new words:

    - `escape` spells them so that they are no markup, or gives None if it cannot;
    - `guard` is shown a line that they begin. If that would open a block, it gives a harmless first character;
    - `fit` widens a splice to what must change with it, such as a heading's underline, or gives None if nothing can.

    A string for translation has a `key`. `locked` says why no rewrite may change a passage.
    """

    def __init__(
        self,
        pieces: Iterable[Piece],
        quoted: bool = False,
        escape: Escape = str,
        *,
        guard: Guard | None = None,
        fit: Fit | None = None,
        key: str | None = None,
        locked: str | None = None,
    ) -> None:
        self.pieces, self.quoted, self.escape, self.guard, self.fit = list(pieces), quoted, escape, guard, fit
        self.key, self.locked = key, locked
        self.text = "".join(piece.text for piece in self.pieces)
        self._starts = list(accumulate((len(piece.text) for piece in self.pieces), initial=0))

    def within(self, start: int, end: int) -> list[Piece]:
        """The pieces of `text[start:end]`, cut to fit. Markup at either edge stays outside."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        pieces = self.pieces[first : last + 1]
        pieces[-1] = _cut(pieces[-1], 0, end - self._starts[last])
        pieces[0] = _cut(pieces[0], start - self._starts[first], len(pieces[0].text))
        return pieces

    def locate(self, start: int, end: int) -> Span:
        """Where `text[start:end]` stands in the source."""
        pieces = self.within(start, end)
        return pieces[0].start, pieces[-1].end

    def offset(self, at: int) -> int:
        """The place in `text` that answers to a place in the source."""
        if not (number := bisect_right(self.pieces, at, key=lambda piece: piece.start)):
            return 0
        piece = self.pieces[number - 1]
        return self._starts[number - 1] + (
            len(piece.text) if at >= piece.end else min(at - piece.start, len(piece.text))
        )


def _cut(piece: Piece, start: int, end: int) -> Piece:
    if len(piece.text) != piece.end - piece.start:
        return piece
    return Piece(piece.kind, piece.start + start, piece.start + end, piece.text[start:end])

"""HTML: the text of each block element. The source is scanned, never rebuilt, so sloppy markup stays as it is."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache

from idiomsmith.formats import inline, templates
from idiomsmith.formats.passage import PARAGRAPH_BREAK, Kind, Passage, Piece

_INLINE = "a|abbr|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|ins|mark|s|small|span|strike|strong|sub|time|u"
_CODE = "code|kbd|samp|tt|var|math"
_RAW = "script|style|textarea|xmp"  # hold no tags
_SKIPPED = f"pre|{_RAW}"
_OTHER = r"""(?P<comment><!--.*?(?:-->|\Z)) | (?P<program><\?.*?(?:\?>|\Z) | <%.*?(?:%>|\Z))
           | (?P<declaration><!\[CDATA\[.*?(?:\]\]>|\Z) | <![^<>]*+>)"""
_MARKUP = inline.pattern(_OTHER, inline.TAG, templates.TAG)
_WORDS = inline.pattern(inline.ENTITY, inline.WRAP, inline.PLACEHOLDER)
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*+[\r\n].*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*+(?=[\r\n]|\Z)", re.DOTALL)


def read(source: str) -> Iterator[Passage]:
    """A passage for each stretch between two block tags."""
    front_matter = FRONT_MATTER.match(source)
    return Reader(source).passages(front_matter.end() if front_matter else 0, len(source))


def escaper(source: str) -> Callable[[str], str]:
    """A letter that the file does not use yet becomes a reference, which is right under any declared encoding.

    So does a brace, which could open a template's tag.
    """
    is_used = cache(source.__contains__)
    return lambda text: "".join(
        letter if letter != "{" and (letter.isascii() or is_used(letter)) else f"&#{ord(letter)};"
        for letter in html.escape(text, quote=False)
    )


class Reader:
    """Reads stretches of one source in order, and remembers the code or quotation that one of them leaves open."""

    def __init__(self, source: str) -> None:
        self._source, self._escape = source, escaper(source)
        self.code_blocks = templates.code_blocks(source)
        self.quotations = 0
        self.skip_to = 0

    def passages(self, start: int, end: int, quoted: bool = False) -> Iterator[Passage]:
        markup: list[Piece] = []
        at = start = max(start, self.skip_to)
        while found := _MARKUP.search(self._source, at, end):
            if piece := self._piece(found):
                markup.append(piece)
                at = self.skip_to = piece.end
                continue
            yield self._passage(start, found.start(), markup, quoted)
            name, markup = (found["tag"] or "").lower(), []
            if name == "blockquote":
                self.quotations = max(0, self.quotations + (-1 if found["closing"] else 1))
            at = start = found.end()
        yield self._passage(start, end, markup, quoted)

    def _passage(self, start: int, end: int, markup: list[Piece], quoted: bool) -> Passage:
        pieces = inline.with_words(self._source, start, end, markup, _WORDS)
        return Passage(pieces, quoted or self.quotations > 0, self._escape)

    def _piece(self, found: re.Match[str]) -> Piece | None:
        if found["tag"]:
            return tag_piece(found, len(self._source))
        if found["comment"]:
            return Piece(Kind.MARK, *found.span())
        if found["program"]:
            return Piece(Kind.FIXED, *found.span())
        return None if found["declaration"] else templates.piece(found, self.code_blocks)


def tag_piece(found: re.Match[str], limit: int) -> Piece | None:
    """The piece for a match of `inline.TAG`; None for a tag that ends the paragraph. Code may run on to `limit`."""
    name, (start, end) = found["tag"].lower(), found.span()
    if re.fullmatch(_CODE, name) and not found["closing"]:
        return inline.opaque(start, _element_end(found, limit))
    if re.fullmatch(_SKIPPED, name) and not found["closing"]:
        return Piece(Kind.FIXED, start, _element_end(found, limit), PARAGRAPH_BREAK)
    if name == "svg" and not found["closing"]:
        return Piece(Kind.MARK, start, _element_end(found, limit))
    return prose_tag_piece(name, bool(found["closing"]), start, end)


def prose_tag_piece(name: str, closing: bool, start: int, end: int) -> Piece | None:
    """The piece for the tag of an element that holds no code; None if it ends the paragraph."""
    if re.fullmatch(_INLINE, name):
        return Piece(Kind.CLOSE if closing else Kind.OPEN, start, end)
    if name == "q":
        return Piece(Kind.FIXED, start, end, "”" if closing else "“")
    if name in ("br", "sup"):  # a footnote's number is no part of the word before it
        return Piece(Kind.SEAM, start, end, " ")
    return Piece(Kind.MARK, start, end) if name in ("img", "wbr") else None


def _element_end(opening: re.Match[str], limit: int) -> int:
    """A browser ignores the slash of `<script />`, and XHTML does not. An end tag that follows shows which is meant."""
    name, depth = opening["tag"].lower(), 1
    tags = re.compile(rf"<(/?){name}(?:[\s/][^<>]*+)?>", re.IGNORECASE)
    if opening[0].endswith("/>"):
        following = tags.search(opening.string, opening.end(), limit)
        return following.end() if following and following[1] else opening.end()
    nests = not re.fullmatch(_RAW, name)
    for tag in tags.finditer(opening.string, opening.end(), limit):
        depth += -1 if tag[1] else nests and not tag[0].endswith("/>")
        if not depth:
            return tag.end()
    return limit

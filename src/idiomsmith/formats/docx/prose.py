"""The text that stands for a Word document: a line for each paragraph, with a sign for whatever is not words."""

import re
from collections.abc import Iterator
from functools import partial

from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Passage, Piece, Splice

OBJECT = "\ufffc"  # code, a field, a formula or a symbol
LINK_START, LINK_END = "\u2061", "\u2062"  # these four are invisible
ANCHOR = "\u2063"  # of a footnote or a picture
QUOTATION = "\u2064"  # ends a paragraph that is styled as one
LINE_BREAK = "\u2028"
SIGN = re.compile(f"([{OBJECT}{LINK_START}{LINK_END}{ANCHOR}{QUOTATION}{LINE_BREAK}\t])")
UNWRITABLE = re.compile(f"{SIGN.pattern}|[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_KINDS = {LINK_START: Kind.OPEN, LINK_END: Kind.CLOSE, ANCHOR: Kind.MARK, QUOTATION: Kind.MARK}
_WORDS = inline.pattern(inline.PLACEHOLDER)


def read(source: str) -> Iterator[Passage]:
    """A passage for each line."""
    for line in re.finditer(r"[^\r\n]+", source):
        signs = map(_piece, SIGN.finditer(source, *line.span()))
        pieces = inline.with_words(source, *line.span(), signs, _WORDS)
        yield Passage(pieces, line[0].endswith(QUOTATION), _escape, fit=partial(_fit, source))


def _piece(sign: re.Match[str]) -> Piece:
    if sign[0] == OBJECT:
        return inline.opaque(*sign.span())
    return Piece(_KINDS[sign[0]], *sign.span()) if sign[0] in _KINDS else Piece(Kind.SEAM, *sign.span(), " ")


def _escape(text: str) -> str | None:
    return None if UNWRITABLE.search(text) else text


def _fit(source: str, splice: Splice) -> Splice | None:
    """New words take their formatting from old ones, so none can go between two signs that had none."""
    old, new = SIGN.split(source[splice.start : splice.end]), SIGN.split(splice.new)
    if old[1::2] != new[1::2] or any(words and not was for was, words in zip(old, new, strict=True)):
        return None
    return splice

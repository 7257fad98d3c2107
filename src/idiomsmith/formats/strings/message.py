"""The markup inside one string: ICU's plurals and selects, placeholders, tags and line breaks.

A file does not say which of these conventions its program follows, so all of them are protected.
"""

import re
from collections.abc import Iterator, Sequence

from idiomsmith.errors import InputError
from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Passage, Piece, Span

DEEPEST_NESTING = 20  # of plurals and selects
_BRACE = re.compile(r"'[{}]++'|[{}]")
_CHOICE = re.compile(r"\{\s*+[\w.]++\s*+,\s*+(?:plural|selectordinal|select)\s*+,")
_BLOCKS = re.compile("p|div|li|[uod]l|d[dt]|h[1-6r]|table|t[rdh]|blockquote", re.IGNORECASE)
_OWN = r"""
    (?P<quoted> '[{}]++' ) | (?P<apostrophe> '' ) | (?P<brace> [$%\#]?\{ )
  | (?P<break> (?>(?<![ \t])[ \t]++)? [\r\n] \s*+ ) | (?P<target> \]\( [^()\s]*+ \) )
  | (?P<numbered> </?\d++/?> )                                                  # i18next
  | (?P<code>
        (?i: <(?P<element>code|kbd|samp|tt|var|pre|script|style) (?:\s[^<>]*+)? > .*? (?:</(?P=element)>|\Z) )
      | `[^`]++`
      | \$t\([^()]*+\) | \$[\w@]++\$ | \$\d++                                   # i18next, Chrome
      | %(?:\d++\$)?\#@\w++@ | %<\w++>[\d.]*+\w                  # Apple, Ruby
      | %\w{2,}+%(?!\w) | %L?\d++(?![$\w]|\.\d)                                 # Symfony, Qt
      | (?<![\w:])(?:@(?:\.\w++)?)?:[a-z_](?>\w|\.\w)*+                         # Laravel, Vue
      | (?<![\w&])\#(?!\w)                                                      # ICU's number
    )"""
_ACCESS_KEY = r"(?P<key>&(?=\w))"
_TOKEN = inline.pattern(_OWN, inline.TAG, inline.ENTITY, _ACCESS_KEY, inline.PLACEHOLDER, inline.EMPHASIS)
# A final apostrophe before a brace would open one of ICU's quotations.
_SPECIAL = re.compile(r"""[{}<>&%$\#@|`*_\\\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff] | \]\] | '(?!\w)""", re.VERBOSE)


def is_plain(words: str) -> bool:
    """Whether new words are markup under none of the conventions."""
    return not _SPECIAL.search(words)


def paragraphs(string: Sequence[Piece], key: str) -> Iterator[list[Piece]]:
    """A string's paragraphs. A plural or a select is one word there, and each of its cases follows by itself."""
    places = _Places(string)
    text, closers = places.text, _closers(places.text)
    pending = [(0, len(text), 0)]
    while pending:
        start, end, depth = pending.pop()
        if depth > DEEPEST_NESTING:
            raise InputError(f"the string {key[:50]!r} nests over the limit of {DEEPEST_NESTING} levels; flatten it")
        cases: list[Span] = []
        paragraph: list[Piece] = []
        for piece in inline.with_text(text, start, end, _markup(text, start, end, closers, cases)):
            if piece.kind is Kind.FIXED and piece.text == "\n\n":
                yield places.in_source(paragraph)
                paragraph = []
            else:
                paragraph.append(piece)
        yield places.in_source(paragraph)
        pending += [(*case, depth + 1) for case in reversed(cases)]


def _closers(text: str) -> dict[int, int]:
    """For each opening brace that is closed, where."""
    closers, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            closers[opened.pop()] = brace.start()
    return closers


def _markup(text: str, at: int, end: int, closers: dict[int, int], cases: list[Span]) -> Iterator[Piece]:
    """Adds the cases of each plural or select to `cases`."""
    while found := _TOKEN.search(text, at, end):
        at = found.end()
        if not found["brace"]:
            yield _piece(found)
        elif (choice := _CHOICE.match(text, at - 1, end)) or at - 1 in closers:
            at = min(closers.get(at - 1, end) + 1, end)
            cases += _cases(text, choice.end(), at, closers) if choice else ()
            yield inline.opaque(found.start(), at)


def _cases(text: str, at: int, end: int, closers: dict[int, int]) -> Iterator[Span]:
    while (start := text.find("{", at, end)) >= 0:
        at = min(closers.get(start, end), end)
        yield start + 1, at


def _piece(found: re.Match[str]) -> Piece:
    written, span, tag = found[0], found.span(), found["tag"] or ""
    if _BLOCKS.fullmatch(tag) or (found["break"] and len(inline.LINE_END.findall(written)) > 1):
        return Piece(Kind.FIXED, *span, "\n\n")
    if found["break"] or tag.lower() == "br":
        return Piece(Kind.SEAM, *span, " ")
    if found["code"] or found["quoted"] or ((tag or found["numbered"]) and written.endswith("/>")):
        return inline.opaque(*span)
    if tag or found["numbered"]:
        return Piece(Kind.CLOSE if written[1] == "/" else Kind.OPEN, *span)
    if found["apostrophe"]:
        return Piece(Kind.TEXT, *span, "'")
    if found["key"] or found["target"]:
        return Piece(Kind.FIXED, *span, "]" if found["target"] else "")
    return inline.common(found)


class _Places:
    """The way from places in a string's text back to the source."""

    def __init__(self, string: Sequence[Piece]) -> None:
        self._string = Passage(string)
        self.text = self._string.text
        self._unseen: dict[int, list[Piece]] = {}  # the file's own markup that has no text, by its place in the text
        at = 0
        for piece in string:
            if not piece.text:
                self._unseen.setdefault(at, []).append(piece)
            at += len(piece.text)

    def in_source(self, paragraph: list[Piece]) -> list[Piece]:
        pieces: list[Piece] = []
        for piece in paragraph:
            pieces += self._unseen.get(piece.start, ())
            within = self._string.within(piece.start, piece.end)
            if piece.kind is Kind.TEXT and piece.text == self.text[piece.start : piece.end]:
                pieces += within
            else:  # what is spelt across the file's own markup cannot be moved or replaced
                kind = piece.kind if piece.kind is Kind.OPAQUE or _is_text(within) else Kind.FIXED
                pieces.append(Piece(kind, within[0].start, within[-1].end, piece.text))
        return pieces


def _is_text(pieces: list[Piece]) -> bool:
    return all(piece.kind is Kind.TEXT for piece in pieces)

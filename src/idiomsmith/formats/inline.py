"""What stands among the words in every format: line breaks, placeholders, addresses, entities and emphasis.

A reader first finds its format's own markup. `with_words` then looks for these in the text between.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from idiomsmith.formats.passage import STAND_IN, Kind, Piece

LINE_END = re.compile(r"\r\n?|\n")
TIMING = r"[ \t]*+(?:\d++:)?\d\d?:\d\d?(?:[,.:]\d++)?[ \t]*+-->"  # starts a subtitle's cue
WRAP = r"(?P<wrap>(?:(?<![ \t])[ \t]++)?(?:\r\n?|\n)[ \t\r\n]*+)"
ENTITY = r"(?P<entity>&(?:\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});)"
EMPHASIS = r"(?P<emphasis>\*++|_++|~~)"
TAG = r"""<(?P<closing>/?)(?P<tag>[A-Za-z][\w:.-]*+)(?:[\s/](?>=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)?>"""
PLACEHOLDER = r"""
    (?P<statement> \{%(?>[^%]|(?<!\{)%(?!\})){0,2000}+%\} | \{\{[<%\#/][^{}]*+\}\} | \{\#[^{}\#]*+\#\} )
  | (?P<opaque>
        [$%\#]?\{(?>[^{}`]|\{(?>[^{}`]|\{[^{}`]*+\})*+\})*+\}                 # {name}, {{ name }}, ${name}
      | (?<!\d)%(?:\(\w+\)|\d+\$)?[-+\#0]?\d{0,3}(?:\.\d+)?l{0,2}[sdifgxru@]  # %s, %(name)s, %1$d
      | \$[A-Za-z]\w*+
      | (?:\b[a-z]{2,10}://|\bwww\.)[^\s<>"`\[\]]*[^\s<>"`\[\].,;:!?)*_~'’”]
      | (?<![\w./@+-])[^\W_][\w./@+-]{0,200}\.[a-z]{2,4}\b(?:/[\w./-]*+)?     # a file, a host or a mail address
      | (?<![^\s(])(?:--|\.{0,2}/)[a-z]\w*+[-/][\w/-]*+                       # a flag or a path
    )"""


def pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.VERBOSE | re.DOTALL)


def opaque(start: int, end: int) -> Piece:
    return Piece(Kind.OPAQUE, start, end, STAND_IN)


def common(found: re.Match[str]) -> Piece:
    source, (start, end) = found.string, found.span()
    match found.lastgroup:
        case "wrap":  # after a hyphen, the matcher takes a line break as part of the word
            return Piece(Kind.WRAP, start, end, "\n" if source[start - 1 : start] == "-" else " ")
        case "entity":
            return Piece(Kind.TEXT, start, end, html.unescape(found[0]))
        case "emphasis":
            return emphasis(found)
        case "statement":
            return Piece(Kind.FIXED, start, end)
    return opaque(start, end)


def emphasis(found: re.Match[str]) -> Piece:
    """By CommonMark's flanking rules. A mark between spaces, or inside a word, is text."""
    run, (start, end) = found[0], found.span()
    before, after = found.string[start - 1 : start] or " ", found.string[end : end + 1] or " "
    opens = not after.isspace() and (not _is_mark(after) or before.isspace() or _is_mark(before))
    closes = not before.isspace() and (not _is_mark(before) or after.isspace() or _is_mark(after))
    if opens != closes:
        return Piece(Kind.OPEN if opens else Kind.CLOSE, start, end)
    return Piece(Kind.FIXED, start, end, "" if opens and _is_mark(before) else run)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def with_text(source: str, start: int, end: int, markup: Iterable[Piece]) -> Iterator[Piece]:
    """All the pieces of `source[start:end]`: the markup, and the text between."""
    for piece in markup:
        if start < piece.start:
            yield Piece(Kind.TEXT, start, piece.start, source[start : piece.start])
        yield piece
        start = piece.end
    if start < end:
        yield Piece(Kind.TEXT, start, end, source[start:end])


def with_words(
    source: str,
    start: int,
    end: int,
    markup: Iterable[Piece],
    token: re.Pattern[str],
    piece: Callable[[re.Match[str]], Piece] = common,
) -> Iterator[Piece]:
    """As `with_text`, with `token` sought in each stretch of text, so that no placeholder reaches over any markup."""
    for outer in (*markup, None):
        stop = end if outer is None else outer.start
        if start < stop:
            yield from with_text(source, start, stop, map(piece, token.finditer(source, start, stop)))
        if outer is not None:
            yield outer
            start = outer.end

"""The markup inside one paragraph of AsciiDoc."""

import re
from collections.abc import Iterator

from idiomsmith.formats import inline
from idiomsmith.formats.passage import PARAGRAPH_BREAK, Kind, Piece

_ATTRIBUTES = r"(?:\[[^\[\]\n]{1,200}+\])?"
_START = inline.pattern(
    r"""\\[^\w\s] | (?P<quote> ["']`(?=[^\s`]|``?\S) | (?<=\S)`["'] )""",
    r"(?P<anchor> \[\[\[?[\w:][^\[\]]*+\]\]\]? | \(\(\([^()]++\)\)\) ) | (?P<index> \(\([^()]++\)\) )",
    r"(?P<reference> <<[^<>,]++ (?:,\s*+(?P<label>[^<>]*+))? >> )",
    r"""(?P<macro> (?: (?:(?<![a-z])(?![a-z]{1,30}footnote:)|(?=footnote:)) (?P<name>[a-z]{2,20}+):(?!:)
                       [^\s\[\]]{0,2000}+
                     | \{[\w-]++\}[^\s\[\]{]{0,2000}+ ) \[ )""",
    rf"{_ATTRIBUTES} (?P<verbatim> \+\+\+? | \$\$ | `` | (?<![\w;:}}+`]) [+`] (?=\S) )",
    r"(?P<role> \[[\w.\#][^\[\]\n]{0,200}+\] (?:\#\#?|\*\*?|__?) (?=\S) )",
)
_ENDS = {mark: re.compile(re.escape(mark)) for mark in ("+++", "++", "$$", "``")} | {
    "+": re.compile(r"(?<=\S)\+(?!\w)"),
    "`": re.compile(r"""(?<=\S)`(?![\w"'`])"""),
    "]": re.compile(r"(?<!\\)\]"),
}
_LINKS = (None, "link", "xref", "http", "https", "ftp", "irc", "mailto")  # None for an address held in an attribute
_LINK_TEXT = re.compile(r"""\s*+(?:"(?P<quoted>[^"]++)"|(?P<bare>[^,=]++)(?=,[^=]*+=)|(?P<all>[^=]++)\Z)""")
_WORDS = inline.pattern(
    r"(?P<hard_break> [ ]\+(?:\n[ \t]*+|\Z) ) | (?P<stray> \\[^\w\s] | [`\[\]]++ ) | (?P<sharp>\#++(?!\{))",
    *(inline.ENTITY, inline.WRAP, inline.PLACEHOLDER, inline.EMPHASIS),
)
_SPECIAL = re.compile(r"[*_`#+^~{\[\]|\\=$]|(?<=[<(:;])[<(:;]|:(?=\S)|&(?=#?\w+;)|(?<=\w)!(?=\S)")
_OPENS_BLOCK = re.compile(
    r"[-.:/>'<!,•]|(?:\d++|[A-Za-z])\.(?!\S)|[IVXivx]++\)(?!\S)|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):"
)


def escape(text: str) -> str:
    """New words, with a character reference for whatever could be markup. A backslash works only in some places."""
    return _SPECIAL.sub(lambda mark: f"&#{ord(mark[0])};", text)


def guard(line: str) -> str | None:
    """A line's first character after an empty attribute, if it would open a list, a title or any other block."""
    return f"{{empty}}{line[0]}" if _OPENS_BLOCK.match(line) else None


def pieces(text: str) -> Iterator[Piece]:
    """Those of a paragraph whose lines are joined."""
    return inline.with_words(text, 0, len(text), _markup(text, 0, len(text), set()), _WORDS, _word)


def _markup(text: str, at: int, stop: int, unclosed: set[str], is_inner: bool = False) -> Iterator[Piece]:
    while found := _START.search(text, at, stop):
        start, at = found.span()
        if mark := found["verbatim"] or (found["macro"] and "]"):
            end = None if mark in unclosed else _ENDS[mark].search(text, at + (mark != "]"), stop)
            if not end:
                unclosed.add(mark)
                continue
            at = end.end()
            yield from _macro(found, end.start()) if found["macro"] and not is_inner else [inline.opaque(start, at)]
        elif found["label"] and not is_inner:
            yield from _enclosed(text, start, found.span("label"), at)
        elif found["reference"]:
            yield inline.opaque(start, at)
        elif found["index"]:  # the words are also an entry of the index
            yield Piece(Kind.FIXED, start, at, found[0][2:-2])
        elif found["quote"]:
            yield Piece(Kind.FIXED, start, at, {'"`': "“", '`"': "”", "'`": "‘", "`'": "’"}[found[0]])
        elif found["anchor"] or found["role"]:
            yield Piece(Kind.MARK if found["anchor"] else Kind.OPEN, start, at)


def _macro(found: re.Match[str], end: int) -> Iterator[Piece]:
    text, name = found.string, found["name"]
    if name == "footnote":
        yield Piece(Kind.FIXED, *found.span(), PARAGRAPH_BREAK)
        yield from _markup(text, found.end(), end, set(), is_inner=True)
        yield Piece(Kind.FIXED, end, end + 1, PARAGRAPH_BREAK)
    elif name in _LINKS and (words := _LINK_TEXT.match(text, found.end(), end)):
        first, last = words.span(words.lastgroup or 0)
        yield from _enclosed(text, found.start(), (first, last - text.endswith("^", first, last)), end + 1)
    else:
        yield inline.opaque(found.start(), end + 1)


def _enclosed(text: str, start: int, words: tuple[int, int], end: int) -> Iterator[Piece]:
    yield Piece(Kind.OPEN, start, words[0])
    yield from _markup(text, *words, set(), is_inner=True)
    yield Piece(Kind.CLOSE, words[1], end)


def _word(found: re.Match[str]) -> Piece:
    if found["hard_break"]:
        return Piece(Kind.SEAM, *found.span(), " ")
    if found["stray"]:
        return Piece(Kind.FIXED, *found.span(), found[0].lstrip("\\"))
    return inline.emphasis(found) if found["sharp"] else inline.common(found)

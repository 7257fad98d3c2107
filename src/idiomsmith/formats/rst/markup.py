"""The markup inside one paragraph of reStructuredText, by the specification's recognition rules."""

import re
from collections.abc import Container, Iterator

from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Piece

NAME = r"[^\W_]++(?>[-._+:][^\W_]++)*+"
_BEFORE = r"""(?<![^\s'"(\[{<\-/:‘“«‹¿¡–—’”])"""
_AFTER = r"""(?![^\s'")\]}>\-/:.,;!?\\’”»›–—…‘“])"""
_ROLE = r":[\w.+:-]{1,100}:"
_START = inline.pattern(
    r"\\.",
    rf"{_BEFORE} (?: (?P<role>{_ROLE})(?=`[^`]) )? (?P<mark> `` | _?`(?!`) | \*\* | \*(?!\*) | \|(?!\|) ) (?=\S)",
    rf"{_BEFORE} (?P<footnote> \[(?:\*|\#?[\w.-]{{0,100}})\]_ ) {_AFTER}",
    rf"(?<![\w.:+-]) (?P<reference> {NAME}__? ) {_AFTER}",
)
_ENDS = {
    "``": re.compile(rf"(?<=\S)``{_AFTER}"),
    "`": re.compile(rf"(?<![\s\\])`(?P<suffix>{_ROLE}|__?)?{_AFTER}"),
    "_`": re.compile(rf"(?<![\s\\])`{_AFTER}"),
    "**": re.compile(rf"(?<![\s\\])\*\*{_AFTER}"),
    "*": re.compile(rf"(?<![\s\\])\*{_AFTER}"),
    "|": re.compile(rf"(?<![\s\\])\|_{{0,2}}{_AFTER}"),
}
_QUOTED = ("''", '""', "()", "[]", "{}", "<>", "‘’", "“”")  # a mark between these is text
_TARGET = re.compile(r"(?<!\s)\s++<[^<>]++>\Z")
_TITLED_ROLES = re.compile(r":(?:[\w+]+:)*(?:ref|doc|term|download|pep|rfc|numref|ticket|issue):")
_PROSE_ROLES = (":emphasis:", ":strong:", ":dfn:")
_WORDS = inline.pattern(r"(?P<escape>\\[^\n]) | (?P<stray>[*`|]++|::)", inline.WRAP, inline.PLACEHOLDER)
_SPECIAL = re.compile(r"[\\*`|<]|_(?![^\W_])|(?<=:):|:\Z")
_OPENS_BLOCK = re.compile(
    r"""[-+•‣⁃](?!\S) | \(?(?:\d++|[A-Za-z\#]|[ivxlcdm]++|[IVXLCDM]++)[.)](?!\S) | \.\.(?!\S) | :\S | >>> | [-+/]{1,2}\w
      | ([!-'+-/:-@\[\]^{}~])\1*+\s*$ | =+[ ]+=|\+-""",
    re.VERBOSE,
)


def escape(text: str) -> str:
    """New words, with a backslash before whatever could be markup."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def guard(line: str) -> str | None:
    """Another spelling of a line's first character, if it would open a list, a comment or any other block."""
    return f"\\ {line[0]}" if _OPENS_BLOCK.match(line) else None


def key(name: str) -> str:
    """A reference's name, as it is compared."""
    return " ".join(name.lower().split())


def references(source: str) -> set[str]:
    """The names to which a document refers. A heading or a link that has such a name must keep it."""
    named = re.findall(r"`([^`<>]{1,300}+)`_|<([^`<>]{1,300})_>`_|(?<![\w-])([\w-]{1,100})_\b", source)
    labels = re.findall(r":ref:`(?:[^`<]{0,300}+<)?(?:[\w/-]{1,200}+:)?([^`<>]{1,300}+)", source)
    return {key(name) for name in (*map("".join, named), *labels)}


def pieces(text: str, referenced: Container[str]) -> Iterator[Piece]:
    """Those of a paragraph whose lines are joined."""
    return inline.with_words(text, 0, len(text), _markup(text, referenced), _WORDS, _word)


def _markup(text: str, referenced: Container[str]) -> Iterator[Piece]:
    at, unclosed = 0, set()
    while found := _START.search(text, at):
        at, mark = found.end(), found["mark"]
        if found["footnote"]:
            yield Piece(Kind.FIXED, *found.span())
        elif found["reference"]:
            yield Piece(Kind.FIXED, *found.span(), found[0].rstrip("_"))
        elif mark and mark not in unclosed and text[found.start() - 1 : found.start()] + text[at] not in _QUOTED:
            if end := _ENDS[mark].search(text, at + 1):
                yield from _enclosed(found, end, referenced)
                at = end.end()
            else:
                unclosed.add(mark)


def _enclosed(start: re.Match[str], end: re.Match[str], referenced: Container[str]) -> Iterator[Piece]:
    text, mark, suffix = start.string, start["mark"], end.groupdict().get("suffix") or ""
    role, is_link = start["role"] or suffix, suffix.startswith("_")
    target = _TARGET.search(text, start.end(), end.start()) if is_link or _TITLED_ROLES.fullmatch(role) else None
    stop = target.start() if target else end.start()
    if mark == "_`" or (suffix == "_" and (not target or key(text[start.end() : stop]) in referenced)):
        words = inline.with_words(text, start.end(), stop, (), _WORDS, _word)  # they are also a name
        yield Piece(Kind.FIXED, *start.span())
        yield from (piece._replace(kind=Kind.FIXED) for piece in words)
        yield Piece(Kind.FIXED, stop, end.end())
    elif mark.startswith("*") or is_link or target or role in _PROSE_ROLES:
        yield from (Piece(Kind.OPEN, *start.span()), Piece(Kind.CLOSE, stop, end.end()))
    else:
        yield inline.opaque(start.start(), end.end())


def _word(found: re.Match[str]) -> Piece:
    if found["escape"]:
        return Piece(Kind.TEXT, *found.span(), found[0][1]) if found[0][1] != " " else Piece(Kind.FIXED, *found.span())
    return Piece(Kind.FIXED, *found.span(), found[0]) if found["stray"] else inline.common(found)

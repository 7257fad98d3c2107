"""The markup inside one Markdown paragraph. markdown-it's own inline tokens carry no offsets."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping

from markdown_it.common.utils import normalizeReference

from idiomsmith.formats import html, inline, templates
from idiomsmith.formats.passage import PARAGRAPH_BREAK, Kind, Piece

MASK = "\ufffc"  # fills the place of what another reader has taken out
ESCAPE = r"(?P<escape> \\[!-/:-@\[-`{-~] )"
MATHEMATICS = r"(?P<mathematics> \$\$[^$`]++\$\$ | \$(?![\s{])[^$\r\n`]{1,200}+(?<!\s)\$(?![\w{]) )"
_OWN = r"""
    (?P<ticks> `++ )
  | (?P<mark> <!--(?>(?!<!--|-->).)*+--> | \[\^[^\s\[\]]++\]:? | \[![A-Za-z]++\] )
  | (?P<verbatim> <[A-Za-z][\w+.-]{1,31}:[^\s<>]*+> | \[\[[^\[\]`]++\]\](?![(\[]) )  # an autolink, a wiki link
  | (?P<open> !?\[ ) | (?P<close> \] )"""
_MARKUP = inline.pattern(ESCAPE, _OWN, f"(?P<masked>{MASK})", inline.TAG, templates.TAG)
_WORDS = inline.pattern(
    r"(?P<hard_break> (?:\\|(?<![ ])[ ]{2,}+)(?:\r\n?|\n)[ \t]*+ ) | (?P<stray> `++ | !?\[ | \] )",
    *(ESCAPE, MATHEMATICS, inline.ENTITY, inline.WRAP, inline.PLACEHOLDER, inline.EMPHASIS),
)
_TARGET = inline.pattern(
    r"""\( \s*+ (?: <[^<>\r\n]*+> | (?> \\. | \{\{[^{}]*+\}\} | \{%[^{}]*+\} | [^\s()]
                                  | \((?>[^\s()]|\([^\s()]*+\))*+\) )*+ )
        (?: \s++ (?: "(?>\\.|[^"])*+" | '(?>\\.|[^'])*+' | \([^()]*+\) ) )? \s*+ \)""",
    r"\[ [^\[\]]++ \]",
)
_LONGEST_LABEL = 999
_SPECIAL = re.compile(r"[\\`*_\[\]<|~{}$]|&(?=\#?\w+;)|(?<!\S)\#(?=\#*\Z)")
_OPENS_BLOCK = re.compile(r"[#>:]|[-+](?!\S)|[-=][-=\s]*+$|\d{1,9}[.)](?!\S)|!!!|\?\?\?|===|///|(?:im|ex)port\s")


def escape(text: str) -> str:
    """New words, with a backslash before whatever could be markup."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def guard(line: str) -> str | None:
    """Another spelling of a line's first character, if it would open a heading, a list or any other block."""
    if not _OPENS_BLOCK.match(line):
        return None
    return f"&#{ord(line[0])};" if line[0].isalnum() else f"\\{line[0]}"


def pieces(source: str, start: int, end: int, references: set[str], known: Mapping[int, Piece]) -> Iterator[Piece]:
    """`references` holds the labels that the document defines, and `known` what is masked or is a template's code."""
    ticks: dict[int, list[int]] = defaultdict(list)
    for run in re.compile("`+").finditer(source, start, end):
        ticks[len(run[0])].append(run.start())
    markup: list[Piece] = []
    brackets: list[re.Match[str]] = []  # those still open
    at = start
    while found := _MARKUP.search(source, at, end):
        if found["open"]:
            brackets.append(found)
        elif found["close"] and brackets:
            _close_link(brackets.pop(), found, end, markup, references)
        elif piece := _piece(found, end, ticks, known):
            markup.append(piece)
        at = max(found.end(), markup[-1].end if markup else 0)
    return inline.with_words(source, start, end, sorted(markup, key=_start), _WORDS, _word)


def _piece(found: re.Match[str], limit: int, ticks: dict[int, list[int]], known: Mapping[int, Piece]) -> Piece | None:
    start, end = found.span()
    if found["tag"]:
        return html.tag_piece(found, limit) or Piece(Kind.FIXED, start, end, PARAGRAPH_BREAK)
    match found.lastgroup:
        case "mark":
            return Piece(Kind.MARK, start, end)
        case "ticks" if (closer := bisect_left(runs := ticks[end - start], end)) < len(runs):
            return inline.opaque(start, runs[closer] + end - start)
        case "verbatim" if found[0][0] == "[" and found.string[start - 1 : start].isalnum():  # a heading's anchor
            return Piece(Kind.FIXED, start, end)
        case "verbatim":
            return inline.opaque(start, end)
        case "masked":
            return known.get(start)
        case "template":
            return templates.piece(found, known)
    return None


def _word(found: re.Match[str]) -> Piece:
    match found.lastgroup:
        case "hard_break":
            return Piece(Kind.SEAM, *found.span(), " ")
        case "escape":
            return Piece(Kind.TEXT, *found.span(), found[0][1])
        case "stray":
            return Piece(Kind.FIXED, *found.span(), found[0])
    return inline.common(found)


def _close_link(
    opening: re.Match[str], closing: re.Match[str], limit: int, markup: list[Piece], references: set[str]
) -> None:
    """Add a link or an image to `markup`, if these brackets are one."""
    source = closing.string
    target = _TARGET.match(source, closing.end(), limit)
    is_short = closing.start() - opening.end() <= _LONGEST_LABEL
    if not (target or (is_short and normalizeReference(source[opening.end() : closing.start()]) in references)):
        return
    end = target.end() if target else closing.end() + 2 * source.startswith("[]", closing.end(), limit)
    if target and opening[0] == "[":
        markup += [Piece(Kind.OPEN, *opening.span()), Piece(Kind.CLOSE, closing.start(), end)]
        return
    inside = []
    while markup and markup[-1].start > opening.start():
        inside.append(markup.pop())
    if opening[0] == "![":
        markup.append(Piece(Kind.FIXED, opening.start(), end))
    else:  # the words are also the label that leads to the target
        label = inline.with_words(source, opening.end(), closing.start(), sorted(inside, key=_start), _WORDS, _word)
        fixed = [piece._replace(kind=Kind.FIXED) for piece in label]
        markup += [Piece(Kind.FIXED, *opening.span()), *fixed, Piece(Kind.FIXED, closing.start(), end)]


def _start(piece: Piece) -> int:
    return piece.start

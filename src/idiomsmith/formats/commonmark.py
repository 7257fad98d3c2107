"""The markup inside one Markdown paragraph, in a single pass. markdown-it's own inline tokens carry no offsets."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from markdown_it.common.utils import normalizeReference

from idiomsmith.formats import html, inline
from idiomsmith.formats.passage import Kind, Piece

_OWN = r"""
    (?P<hard_break> \\(?:\r\n?|\n)[ \t]*+ )
  | (?P<escape> \\[!-/:-@\[-`{-~] )
  | (?P<ticks> `++ )
  | (?P<mark> <!--(?>(?!<!--|-->).)*+--> | \[\^[^\s\[\]]++\]:? | \[![A-Za-z]++\] )
  | (?P<verbatim>
        <[A-Za-z][\w+.-]{1,31}:[^\s<>]*+> | \[\[[^\[\]]++\]\](?![(\[])        # an autolink, a wiki link
      | \$\$[^$]++\$\$ | \$(?![\s{])[^$\r\n`]{1,200}+(?<!\s)\$(?![\w{])       # mathematics
    )
  | (?P<open> !?\[ ) | (?P<close> \] )"""
_TOKEN = inline.pattern(_OWN, inline.TAG, inline.ENTITY, inline.WRAP, inline.PLACEHOLDER, inline.EMPHASIS)
_TARGET = inline.pattern(
    r"""\( \s*+ (?: <[^<>\r\n]*+> | (?> \\. | \{\{[^{}]*+\}\} | \{%[^{}]*+\} | [^\s()]
                                  | \((?>[^\s()]|\([^\s()]*+\))*+\) )*+ )
        (?: \s++ (?: "(?>\\.|[^"])*+" | '(?>\\.|[^'])*+' | \([^()]*+\) ) )? \s*+ \)""",
    r"\[ [^\[\]]++ \]",
)
_LONGEST_LABEL = 999
_SPECIAL = re.compile(r"[\\`*_\[\]<|~]|&(?=\#?\w+;)")


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def pieces(source: str, start: int, end: int, references: set[str]) -> Iterator[Piece]:
    """`references` holds the labels that the document defines."""
    ticks: dict[int, list[int]] = defaultdict(list)
    for run in re.compile("`+").finditer(source, start, end):
        ticks[len(run[0])].append(run.start())
    markup: list[Piece] = []
    brackets: list[int] = []  # places in `markup` of those still open
    at = start
    while found := _TOKEN.search(source, at, end):
        if found["open"]:
            brackets.append(len(markup))
        if not (found["close"] and brackets and _close_link(found, end, markup, brackets.pop(), references)):
            markup.append(_piece(found, end, ticks))
        at = markup[-1].end
    return inline.with_text(source, start, end, markup)


def _piece(found: re.Match[str], limit: int, ticks: dict[int, list[int]]) -> Piece:
    start, end = found.span()
    if found["tag"]:
        return html.tag_piece(found, limit) or Piece(Kind.FIXED, start, end, html.PARAGRAPH_BREAK)
    match found.lastgroup:
        case "hard_break":
            return Piece(Kind.WRAP, start, end, " ")
        case "escape":
            return Piece(Kind.TEXT, start, end, found[0][1])
        case "mark":
            return Piece(Kind.MARK, start, end)
        case "ticks" if (closer := bisect_left(runs := ticks[end - start], end)) < len(runs):
            return inline.opaque(start, runs[closer] + end - start)
        case "ticks" | "open" | "close":
            return Piece(Kind.FIXED, start, end, found[0])
    return inline.common(found)


def _close_link(bracket: re.Match[str], limit: int, markup: list[Piece], first: int, references: set[str]) -> bool:
    """Make a link or an image of `markup[first:]`, if `bracket` ends one."""
    source, opening = bracket.string, markup[first]
    target = _TARGET.match(source, bracket.end(), limit)
    is_short = bracket.start() - opening.end <= _LONGEST_LABEL
    if not (target or (is_short and normalizeReference(source[opening.end : bracket.start()]) in references)):
        return False
    end = target.end() if target else bracket.end() + 2 * source.startswith("[]", bracket.end(), limit)
    if opening.text == "![":
        markup[first:] = [Piece(Kind.FIXED, opening.start, end)]
    elif target:
        markup[first] = Piece(Kind.OPEN, opening.start, opening.end)
        markup.append(Piece(Kind.CLOSE, bracket.start(), end))
    else:  # the words are also the label that leads to the target
        label = inline.with_text(source, opening.end, bracket.start(), markup[first + 1 :])
        fixed = [piece._replace(kind=Kind.FIXED) for piece in label]
        markup[first:] = [opening._replace(text=""), *fixed, Piece(Kind.FIXED, bracket.start(), end)]
    return True

"""The tags of Liquid, Jinja and Hugo, which a site's generator expands before it reads the Markdown or the HTML."""

import re
from collections.abc import Mapping

from idiomsmith.formats import inline
from idiomsmith.formats.passage import PARAGRAPH_BREAK, Kind, Piece

# An HTML tag or a backtick can be inside only as part of a string, so that stray braces hide neither.
_STRING = r""" "[^"]{0,2000}+" | '[^'\r\n]{0,2000}+' """
_PLAIN = r"(?!</?[A-Za-z]|<!)"
TAG = rf"""(?P<template>
    \{{% (?> {_STRING} | {_PLAIN}(?!%\}}|\{{%)[^`] ){{0,2000}}+ %\}}
  | \{{\{{[<%] (?> {_STRING} | `[^`]{{0,2000}}+` | {_PLAIN}[^{{}}`] ){{0,2000}}+ \}}\}}
  | \{{\{{-?[ ]?[/!] [^{{}}`]*+ \}}\}} | \{{\# [^{{}}\#`]*+ \#\}}
  | \$?(?<!\{{)\{{\{{ (?> {_STRING} | {_PLAIN}[^{{}}`] ){{0,2000}}+ \}}\}} )"""
_STATEMENT = re.compile(r"\{[%#]|\{\{[<%#/]")
_NAMED = re.compile(
    r"""(?: \{%-?\s*+(?P<liquid>end)? | \{\{[<%]\s*+(?P<hugo>/\s*+)? | \\(?:begin|(?P<latex>end))(?P<formula>\{) )
        (?P<name>[\w*-]++) (?P<rest>(?(formula)|[^{}]*+)) \}\}?""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"highlight|comment|(?!shortcode)(?:\w*[-_])?code(?:block|[-_]?toggle|[-_]block)?|mermaid|plantuml|chart|katex"
    r"|math|latex|terminal|console|javascript|stylesheet|style|schema|rawhtml"
)
_CODE_ARGUMENT = re.compile(r"\bcodelang\s*=")


def code_blocks(source: str) -> dict[int, Piece]:
    """Each block by its start: `{% highlight %}`, `{{< highlight >}}` or `\\begin{align}`, up to its end tag."""
    blocks: dict[int, Piece] = {}
    opened: dict[str, int] = {}
    for tag in _NAMED.finditer(source):
        name = tag["name"]
        if tag["liquid"] or tag["hugo"] or tag["latex"]:
            if (start := opened.pop(name, None)) is not None:
                blocks[start] = Piece(Kind.FIXED, start, tag.end(), PARAGRAPH_BREAK)
        elif tag["formula"] or _CODE.fullmatch(name[:50]) or _CODE_ARGUMENT.search(tag["rest"]):
            opened[name] = tag.start()
        else:
            opened.pop(name, None)
    return blocks


def piece(found: re.Match[str], blocks: Mapping[int, Piece]) -> Piece:
    """The piece for a match of `TAG`, with the code that it opens."""
    if block := blocks.get(found.start()):
        return block
    return Piece(Kind.FIXED, *found.span()) if _STATEMENT.match(found[0]) else inline.opaque(*found.span())

"""Markdown: CommonMark with tables, front matter and the blocks of `extensions`.

markdown-it finds the blocks, and the offsets come from here.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from idiomsmith.errors import InputError
from idiomsmith.formats import commonmark, extensions, html, inline
from idiomsmith.formats.passage import Passage, Piece, Span

DEEPEST_NESTING = 100  # a quotation is one level, and a list two
MOST_QUOTATIONS = 200  # that one line without `>` might continue
_QUOTE_MARKS = re.compile(r"(?<![^\r\n])[ \t]*+>[ \t>]*+")
_ALERT = re.compile(r"\[![A-Za-z]+\]")  # a note that is only dressed as a quotation


def read(source: str) -> Iterator[Passage]:
    """A passage for each paragraph, heading and table cell."""
    return passages(source, parser(), {})


def parser() -> MarkdownIt:
    """A parser of blocks alone."""
    blocks = MarkdownIt("commonmark", {"maxNesting": DEEPEST_NESTING + 3}).enable("table").disable("inline")
    blocks.block.ruler.push("limit_quotations", _limit_quotations, {"alt": ["blockquote"]})
    return blocks.use(extensions.add_to)


def _limit_quotations(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Never a block. For each quotation, markdown-it looks at every line that might continue it, at quadratic cost."""
    if "looks" not in state.env:
        state.env["looks"] = Counter()
    looks = state.env["looks"]
    looks[line] += 1
    if looks[line] > MOST_QUOTATIONS:
        raise InputError(
            f"line {line + 1} follows over {MOST_QUOTATIONS} quotations with no blank line; put one after each"
        )
    return False


def passages(source: str, blocks: MarkdownIt, masked: Mapping[int, Piece]) -> Iterator[Passage]:
    """As `read`. `masked` has the piece that starts at each stretch which is filled with `commonmark.MASK`."""
    tokens, references = _blocks(source, blocks)
    starts = [0, *(end.end() for end in inline.LINE_END.finditer(source)), len(source)]
    text = _without_quote_marks(source, tokens, starts)
    raw = html.Reader(text)
    known = {**raw.code_blocks, **masked}
    quotations: list[bool] = []
    cursor = 0
    for at, token in enumerate(tokens):
        if token.type == "blockquote_open":
            quotations.append(not any(_ALERT.match(inner.content) for inner in tokens[at + 2 : at + 3]))
        elif token.type == "blockquote_close":
            quotations.pop()
        elif token.map and token.type == "html_block":
            yield from raw.passages(starts[token.map[0]], starts[token.map[1]], any(quotations))
        elif token.map and token.type == "inline" and token.content:
            lines = (max(cursor, starts[token.map[0]]), starts[token.map[1]])
            start, cursor = _place(source, token.content, tokens[at - 1], lines)
            if pieces := list(commonmark.pieces(text, max(start, raw.skip_to), cursor, references, known)):
                raw.skip_to = pieces[-1].end  # a template's code can run on past its paragraph
                yield Passage(pieces, any(quotations) or raw.quotations > 0, commonmark.escape, guard=commonmark.guard)


def _blocks(source: str, blocks: MarkdownIt) -> tuple[list[Token], set[str]]:
    body = html.FRONT_MATTER.sub(lambda matter: re.sub(r"[^\r\n]", " ", matter[0]), source)
    found: dict[str, Any] = {}
    tokens = blocks.parse(body, found)
    for token in tokens:
        if token.map and token.level > DEEPEST_NESTING:
            raise InputError(
                f"line {token.map[0] + 1} is nested over the limit of {DEEPEST_NESTING} levels; flatten it"
            )
    return tokens, set(found.get("references", ()))


def _without_quote_marks(source: str, tokens: list[Token], starts: list[int]) -> str:
    """Spaces for the `>` before each line of a quotation, so that it reads as the line's indent."""
    parts, done = [], 0
    for token in tokens:
        if token.type == "blockquote_open" and token.map and starts[token.map[0]] >= done:
            start, end = starts[token.map[0]], starts[token.map[1]]
            parts += [source[done:start], _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), source[start:end])]
            done = end
    return "".join([*parts, source[done:]])


def _place(source: str, content: str, parent: Token, lines: Span) -> Span:
    """Where a block's words stand among its lines: after any list marker, and inside a heading's or a cell's marks."""
    start, end = lines
    if parent.type in ("th_open", "td_open") or parent.markup.startswith("#"):
        written = content if parent.type == "heading_open" else content.replace("|", "\\|")
        found = source.find(written, start, end)
        return (found, found + len(written)) if found >= 0 else (start, start)
    if parent.type == extensions.TITLE:
        found = source.rfind(content, start, end)
        return (found, found + len(content)) if found >= 0 else (start, start)
    first = inline.LINE_END.search(source, start, end)
    found = source.rfind(content.partition("\n")[0], start, first.start() if first else end)
    return max(start, found), start + len(source[start:end].rstrip())

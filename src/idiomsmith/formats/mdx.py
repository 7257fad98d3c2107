"""MDX: Markdown with JavaScript and JSX. Those are masked first, and what is left is read as Markdown."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from idiomsmith.errors import InputError
from idiomsmith.formats import commonmark, extensions, html, inline, javascript, markdown
from idiomsmith.formats.commonmark import MASK
from idiomsmith.formats.passage import PARAGRAPH_BREAK, Kind, Passage, Piece

_LINE = r"(?<![^\r\n])"
_TOKEN = inline.pattern(
    rf"{_LINE} [ \t>]*+ (?>(?:[-+*]|\d{{1,9}}[.)])[ \t]++)*+ (?P<fence> `{{3,}}+(?![^`\r\n]*+`) | ~{{3,}}+ )",
    rf"{_LINE} (?=(?:im|ex)port[ ]) (?P<script> {extensions.IMPORT} | \w++ )",
    r"(?P<ticks> `++ ) | (?P<comment> <!--(?>(?!<!--|-->).)*+--> ) | (?P<expression> \{ )",
    r"(?P<tag> <(?P<closing>/?)(?P<name>[A-Za-z_$][\w$.:-]*+|(?=>)) ) | \]\([^\s()]*+\)",
    commonmark.ESCAPE,
    commonmark.MATHEMATICS,
)
_ATTRIBUTE = re.compile(
    r"""\s*+(?:(?P<end>/?\s*+>)|(?P<expression>\{)|[\w$:-]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?=\{)|\w))"""
)
_BLOCK_END = re.compile(r"(?>\r\n?|\n)[ \t>]*+(?:[\r\n|]|[-+*][ \t]|\d{1,9}[.)][ \t]|\#{1,6}[ \t]|```|~~~)")
_BARE_FENCE = re.compile(rf"{_LINE}[ \t>]*+(`++|~++)[ \t]*+(?![^\r\n])")
_AFTER_BLANK = re.compile(r"(?:\A|(?>\r\n?|\n)[ \t]*+(?>\r\n?|\n))\Z")
_CODE = re.compile(
    r"(?i:code|kbd|samp|tt|var|math|pre|script|style|svg|textarea)"
    r"|\w*Code(?:Block|Snippet|Sample|Editor)?|SyntaxHighlighter|Highlight(?:er|edCode)|Mermaid|Terminal|\w*Math|Latex"
)
_ALONE = re.compile(rf"{_LINE}[ \t>]*+{MASK}[{MASK} \t]*+(?=[\r\n]|\Z)")


def read(source: str) -> Iterator[Passage]:
    """A passage for each paragraph, those inside components too."""
    scanner = _Scanner(source)
    masked = {piece.start: piece for piece in scanner.pieces()}
    text = "".join(
        MASK * (piece.end - piece.start) if piece.start in masked else piece.text
        for piece in inline.with_text(source, 0, len(source), masked.values())
    )
    text = _ALONE.sub(lambda line: line[0].replace(MASK, " "), text)  # a line of tags ends a paragraph
    blocks = markdown.parser().disable(["code", "html_block", "import"])
    for passage in markdown.passages(text, blocks, masked):
        passage.quoted |= bisect_right(scanner.quotations, passage.pieces[0].start) % 2 == 1
        yield passage


class _Scanner:
    """Goes once through the source, and passes over Markdown's own code, in which a brace means nothing."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.quotations: list[int] = []  # where each `<blockquote>` starts and ends
        self._end_tags: dict[str, list[int]] = defaultdict(list)
        for tag in re.finditer(r"</(\w++)\s*+>", source):
            self._end_tags[tag[1]].append(tag.end())
        self._block_ends = [*(found.start() for found in _BLOCK_END.finditer(source)), len(source)]
        self._ticks: dict[int, list[int]] = defaultdict(list)
        for run in re.finditer("`+", source):
            self._ticks[len(run[0])].append(run.start())

    def pieces(self) -> Iterator[Piece]:
        front_matter = html.FRONT_MATTER.match(self._source)
        at = front_matter.end() if front_matter else 0
        while found := _TOKEN.search(self._source, at):
            if found["ticks"]:
                at = self._code_span_end(found)
            elif piece := self._piece(found):
                yield piece
                at = piece.end
            else:
                at = found.end()

    def _piece(self, found: re.Match[str]) -> Piece | None:
        start = found.start()
        if found["fence"]:
            return Piece(Kind.FIXED, found.start("fence"), self._fence_end(found), PARAGRAPH_BREAK)
        if found["script"]:
            if found["script"].isalpha() and not _AFTER_BLANK.search(self._source, max(0, start - 200), start):
                return None  # a word of a wrapped sentence
            end = self._closed(start, javascript.statements_end(self._source, start))
            return Piece(Kind.FIXED, start, end, PARAGRAPH_BREAK)
        if found["comment"]:
            return Piece(Kind.MARK, *found.span())
        if found["expression"]:
            end = self._closed(start, javascript.expression_end(self._source, start))
            return Piece(Kind.MARK, start, end) if self._source.startswith("{/*", start) else inline.opaque(start, end)
        return self._tag(found) if found["tag"] else None

    def _tag(self, found: re.Match[str]) -> Piece | None:
        name, start, end, has_code = found["name"], found.start(), found.end(), False
        while (part := _ATTRIBUTE.match(self._source, end)) and not part["end"]:
            end = part.end()
            if part["expression"]:
                end, has_code = self._closed(end - 1, javascript.expression_end(self._source, end - 1)), True
        if not part:
            return Piece(Kind.FIXED, start, end, PARAGRAPH_BREAK) if has_code else None
        end, is_empty, closes = part.end(), part["end"].startswith("/"), bool(found["closing"])
        if name == "blockquote" and not is_empty and closes == (len(self.quotations) % 2 == 1):
            self.quotations.append(start)
        if _CODE.fullmatch(name[:50]) and not closes:
            return inline.opaque(start, end if is_empty else self._element_end(name, end))
        if name[:1].islower():
            return html.prose_tag_piece(name, closes, start, end) or Piece(Kind.FIXED, start, end, PARAGRAPH_BREAK)
        return inline.opaque(start, end) if is_empty else Piece(Kind.CLOSE if closes else Kind.OPEN, start, end)

    def _element_end(self, name: str, start: int) -> int:
        closing = self._end_tags[name]
        return closing[at] if (at := bisect_right(closing, start)) < len(closing) else start

    def _fence_end(self, found: re.Match[str]) -> int:
        ends = (it.end() for it in _BARE_FENCE.finditer(self._source, found.end()) if it[1].startswith(found["fence"]))
        return next(ends, len(self._source))

    def _code_span_end(self, found: re.Match[str]) -> int:
        runs, limit = self._ticks[len(found[0])], self._block_ends[bisect_left(self._block_ends, found.end())]
        closer = bisect_left(runs, found.end())
        return runs[closer] + len(found[0]) if closer < len(runs) and runs[closer] < limit else found.end()

    def _closed(self, start: int, end: int | None) -> int:
        if end is None:
            line = len(inline.LINE_END.findall(self._source, 0, start)) + 1
            raise InputError(f"line {line} opens JavaScript that never ends; close it, or write a plain brace as \\{{")
        return end

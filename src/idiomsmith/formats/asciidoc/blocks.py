"""The blocks of AsciiDoc. No parser of it that pip can install reports columns, so they are found here."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from idiomsmith.formats import delimited, html, lines, splicing
from idiomsmith.formats.asciidoc import attributes, markup, tables
from idiomsmith.formats.asciidoc.attributes import Attributes
from idiomsmith.formats.passage import Escape, Fit, Kind, Passage, Span, Splice

_DELIMITER = re.compile(r"(?:([-.+/=*_])\1{3,}+|--|[|,:!]={3,}+)$|```(?!`)")
_CODE_STYLES = {"source", "listing", "literal", "pass", "comment", "stem", "latexmath", "asciimath"}
_CODE_STYLES |= {"plantuml", "mermaid", "graphviz", "ditaa"}
_QUOTED_STYLES = {"quote", "verse"}
_UNSEEN = re.compile(r"//(?!/)|(?:ifn?def|ifeval|endif|include)::.*\]$")  # taken out even from a paragraph
_ENTRY = re.compile(r":!?\w[^:]*+:(?!\S)")
_NO_WORDS = re.compile(r"\w[\w-]*+::(?!\s)[^\[]*+\[.*\]$|(?:'{3,}+|<{3,}+|\+|([-*_])( *)\1\2\1)$")
_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]++(?=\S)")
_UNDERLINE = re.compile(r"([-=~^+])\1++$")
_TITLE = re.compile(r"\.(?=\.?[^\s.])")
_ITEM = re.compile(r"\s*+(?:[-•]|\*++|\.++|\d++\.|[A-Za-z]\.|[IVXivx]++\)|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\] )?")
_TERM = re.compile(r"(?<=\S)(?::{2,4}|;;)(?:[ \t]++|$)")
_LABEL = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ \t]++")
_QUOTE_MARKS = re.compile(r">(?: |$)")
_REFERENCE = re.compile(r"(?:<<|xref:)(?:[^\s<>#\[]{0,200}+#)?([^<>,\[\]]{1,300}+)")

_Block = Generator[Passage, None, int]  # yields a block's passages, and returns the number of the next line


def read(source: str) -> Iterator[Passage]:
    """A passage for each paragraph, title, item and table cell."""
    front_matter = html.FRONT_MATTER.match(source) if re.match(r"---\s+\w+:", source) else None
    body = [line for line in lines.spans(source) if not front_matter or line[0] >= front_matter.end()]
    breaks = re.search(r"(?<![^\r\n]):hardbreaks(?:-option)?:", source) is not None
    return _Reader(source, set(map(_key, _REFERENCE.findall(source))), rigid=breaks).body(body)


def _key(title: str) -> str:
    """The same for a title and for the id that is made from it, whatever the separator."""
    return re.sub(r"[\W_]", "", title.lower())


@dataclass(frozen=True)
class _Reader:
    source: str
    referenced: set[str]
    depth: int = 0
    quoted: bool = False
    rigid: bool = False  # whether each line break shows
    escape: Escape = markup.escape

    def body(self, block: Sequence[Span]) -> Iterator[Passage]:
        """The passages of a document, or of what a block encloses."""
        if block:
            lines.check_depth(self.source, block[0][0], self.depth)
        at, said, is_first, in_list = 0, Attributes(), not self.depth, False
        while at < len(block):
            text = self._text(block, at)
            if not text or _UNSEEN.match(text):
                at += 1
            elif attributes.LINE.match(text):
                said.add(text)
                at += 1
            elif _ENTRY.match(text):
                at = self._entry_end(block, at)
            elif _TITLE.match(text):
                yield self._passage([_after(block[at], 1)])
                at += 1
            elif text == "+" and in_list:
                at += 1
            else:
                attached = in_list and self._text(block, at - 1) != ""
                in_list = bool(_ITEM.match(text) or _TERM.search(text)) or attached
                at = yield from self._block(block, at, said, is_first, in_list)
                said, is_first = Attributes(), is_first and text.startswith("////")

    def _text(self, block: Sequence[Span], at: int) -> str:
        return self.source[slice(*block[at])] if at < len(block) else ""

    def _entry_end(self, block: Sequence[Span], at: int) -> int:
        while self._text(block, at).endswith((" \\", " +")):
            at += 1
        return at + 1

    def _block(self, block: Sequence[Span], at: int, said: Attributes, is_first: bool, in_list: bool) -> _Block:
        text = self._text(block, at)
        inner = replace(
            self,
            quoted=self.quoted or said.style in _QUOTED_STYLES,
            rigid=self.rigid or said.style == "verse" or "hardbreaks" in said.options,
        )
        if delimiter := _DELIMITER.match(text):
            end = next((it for it in range(at + 1, len(block)) if self._text(block, it) == delimiter[0]), len(block))
            yield from replace(inner, depth=self.depth + 1)._delimited(delimiter[0], block[at + 1 : end], said)
            return end + 1
        if heading := _HEADING.match(text):
            yield self._heading(_after(block[at], heading.end()))
            return self._header_end(block, at + 1) if is_first and len(heading[1]) == 1 else at + 1
        if said.style in _CODE_STYLES:
            return self._code_end(block, at)
        if not self.depth and not in_list and _underlines(self._text(block, at + 1), text):
            yield self._heading(block[at], partial(_fit_underline, self.source, block[at + 1]))
            return self._header_end(block, at + 2) if is_first and self._text(block, at + 1)[0] == "=" else at + 2
        if _NO_WORDS.match(text):
            return at + 1
        return (yield from inner._paragraph(block, at, said, in_list))

    def _delimited(self, delimiter: str, block: Sequence[Span], said: Attributes) -> Iterator[Passage]:
        if delimiter[1:].startswith("===") and delimiter[0] != "=":
            yield from self._table(delimiter[0], block, said)
        elif (delimiter[0] in "=*_" or delimiter == "--") and said.style not in _CODE_STYLES:
            yield from replace(self, quoted=self.quoted or delimiter[0] == "_").body(block)

    def _table(self, mark: str, block: Sequence[Span], said: Attributes) -> Iterator[Passage]:
        block = [line for line in block if not _UNSEEN.match(self.source[slice(*line)])]
        usual = {"csv": ",", "dsv": ":", "tsv": "\t"}.get(said.named.get("format", ""), mark)
        separator = said.named.get("separator", "").replace("\\t", "\t") or usual
        inner = replace(self, escape=delimited.escaper(self.escape, separator))
        if usual in ",:\t":
            cells = (cell for line in block for cell in delimited.cells(self.source, line, separator))
            yield from (inner._passage([cell]) for cell in cells)
            return
        inner = inner if separator != "|" else self  # a bar is escaped already
        for cell in tables.cells(self.source, block, separator, said):
            start, end = cell.lines[0] if cell.lines else (0, 0)
            content = [(end - len(self.source[start:end].lstrip()), end), *cell.lines[1:]]
            if cell.style == tables.BLOCKS:
                yield from inner.body(content)
            elif cell.style not in tables.CODE:
                groups = groupby(content, key=lambda line: line[0] < line[1])
                yield from (inner._passage(list(paragraph)) for is_written, paragraph in groups if is_written)

    def _paragraph(self, block: Sequence[Span], at: int, said: Attributes, in_list: bool) -> _Block:
        """A paragraph, an item or a term. One that is indented is code."""
        line, text = block[at], self._text(block, at)
        end = self._paragraph_end(block, at + 1, in_list)
        rest = [it for it in block[at + 1 : end] if not _UNSEEN.match(self.source[slice(*it)])]
        if marker := _ITEM.match(text) or _LABEL.match(text):
            yield self._passage([_after(line, marker.end()), *rest])
        elif term := _TERM.search(text):
            yield self._passage([(line[0], line[0] + term.start())])
            if not text[term.end() :] and not rest:
                end = yield from self._late_definition(block, end)
            yield self._passage([it for it in (_after(line, term.end()), *rest) if it[0] < it[1]])
        elif text.startswith("> "):
            unmarked = (_after(it, 2) if _QUOTE_MARKS.match(self.source, *it) else it for it in (line, *rest))
            yield from replace(self, depth=self.depth + 1, quoted=True).body(list(unmarked))
        elif not text[0].isspace() or said.style == "normal":
            below = self._text(block, end)
            fit = partial(_unless_a_title, self.source, (line[0], block[end - 1][1]), below)
            yield self._passage([line, *rest], fit if _UNDERLINE.match(below) else None)
        return end

    def _late_definition(self, block: Sequence[Span], at: int) -> _Block:
        """A term's definition may follow a blank line, and is no code even if it is indented."""
        start = next((it for it in range(at, len(block)) if self._text(block, it)), len(block))
        if not self._text(block, start)[:1].isspace():
            return start
        end = self._paragraph_end(block, start, in_list=True)
        yield self._passage(block[start:end])
        return end

    def _paragraph_end(self, block: Sequence[Span], at: int, in_list: bool) -> int:
        while (text := self._text(block, at)) and text != "+":
            is_item = in_list and not _UNSEEN.match(text) and (_ITEM.match(text) or _TERM.search(text))
            if is_item or _DELIMITER.match(text) or attributes.LINE.match(text):
                break
            at += 1
        return at

    def _code_end(self, block: Sequence[Span], at: int) -> int:
        at += 1
        while self._text(block, at) not in ("", "+"):
            at += 1
        return at

    def _header_end(self, block: Sequence[Span], at: int) -> int:
        """Past the attributes, the authors and the revision under the document's title."""
        credits = 0
        while (text := self._text(block, at)) and not _DELIMITER.match(text):
            credits += not (_ENTRY.match(text) or _UNSEEN.match(text))
            if credits > 2:
                break
            at = self._entry_end(block, at)
        return at

    def _heading(self, line: Span, fit: Fit | None = None) -> Passage:
        passage = self._passage([line], fit)
        if _key(passage.text) in self.referenced:
            return Passage((piece._replace(kind=Kind.FIXED) for piece in passage.pieces), self.quoted)
        return passage

    def _passage(self, paragraph: Sequence[Span], fit: Fit | None = None) -> Passage:
        pieces = lines.pieces(self.source, paragraph, markup.pieces, self.rigid)
        return Passage(pieces, self.quoted, self.escape, guard=markup.guard, fit=fit)


def _after(line: Span, size: int) -> Span:
    return min(line[0] + size, line[1]), line[1]


def _underlines(rule: str, title: str) -> bool:
    return bool(_UNDERLINE.match(rule) and abs(len(rule) - len(title)) < 2 and re.match(r"(?!\.).*?[^\W_]", title))


def _fit_underline(source: str, rule: Span, splice: Splice) -> Splice:
    size = rule[1] - rule[0] + len(splice.new) - (splice.end - splice.start)
    return splicing.joined(source, [splice, Splice(*rule, source[rule[0]] * size)])


def _unless_a_title(source: str, paragraph: Span, below: str, splice: Splice) -> Splice | None:
    """A line that is as long as the delimiter under it would be a title, and the block's code would be prose."""
    new = source[paragraph[0] : splice.start] + splice.new + source[splice.end : paragraph[1]]
    return None if _underlines(below, new) else splice

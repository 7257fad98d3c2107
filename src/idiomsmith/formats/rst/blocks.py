"""The blocks of reStructuredText. docutils reports no columns, so they are found here, and tested against it."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from idiomsmith.formats import delimited, html, lines
from idiomsmith.formats.passage import Escape, Fit, Kind, Passage, Splice
from idiomsmith.formats.rst import layout, markup
from idiomsmith.formats.rst.directives import Content, content_of
from idiomsmith.formats.rst.layout import Line

_BULLET = re.compile(r"[-+*•‣⁃](?!\S)")
_NUMBER = r"(?:\d++|[ivxlcdm]++|[IVXLCDM]++|[A-Za-z#])"
_ENUMERATOR = re.compile(rf"(?:\({_NUMBER}\)|{_NUMBER}[.)])(?!\S)")
_FIELD = re.compile(r":(?![: ])(?P<name>(?>[^:\\]|\\.|:(?![\s`]|$))*+)(?<! ):(?!\S)")
_CODE_FIELD = re.compile(r"(?:r|var|y)?type\b|meta\b")
_OPTION = r"(?:--?|[+/])\w[\w-]*+(?:[ =]?(?:<[^<>]++>|[A-Za-z][\w-]*+))?"
_OPTIONS = re.compile(rf"{_OPTION}(?>, {_OPTION})*+(?=  |$)")
_EXPLICIT = re.compile(
    r"""__(?!\S) | \.\.(?!\S) \s*+
        (?: (?P<note>\[[\w\#*.-]++\]) (?!\S) | (?:\|[^|]++\|\s++)? (?P<directive>\w[\w.:+-]{0,100}?)[ ]?:: (?!\S) )?""",
    re.VERBOSE,
)
_RULE = re.compile(r"([!-/:-@\[-`{-~])\1*+$")
_BAR = re.compile(r"\|(?!\S)")
_PROMPT = re.compile(r">>>(?!\S)")
_VERSIONS = re.compile(r"\S++(?:\s++\d[\d.]*+$)?")  # `deprecated-removed` has two
_SURELY_A_RULE = 4  # characters; a shorter line underlines only a title that is no longer

_Block = Generator[Passage, None, int]  # yields a block's passages, and returns the number of the next line


def read(source: str) -> Iterator[Passage]:
    """A passage for each paragraph, title and table cell."""
    front_matter = html.FRONT_MATTER.match(source) if re.match(r"---\s+\w+:", source) else None
    body = [Line.of(start, source[start:end]) for start, end in lines.spans(source)]
    body = [line for line in body if not front_matter or line.start >= front_matter.end()]
    return _Reader(source, markup.references(source)).body(body, margin=0)


@dataclass(frozen=True)
class _Reader:
    source: str
    referenced: set[str]
    depth: int = 0
    quoted: bool = False
    is_glossary: bool = False
    cells: tuple[layout.Cell, ...] = ()  # those that hold these blocks, the innermost first
    locked: str | None = None  # why no rewrite may change these blocks

    def body(self, block: Sequence[Line], margin: int | None = None) -> Iterator[Passage]:
        """The passages of blocks that share a margin."""
        if not (written := [line for line in block if line.text]):
            return
        lines.check_depth(self.source, written[0].start, self.depth)
        margin = min(line.indent for line in written) if margin is None else margin
        at = 0
        while at < len(block):
            if not block[at].text:
                at += 1
            elif block[at].indent > margin:
                end = _indented_end(block, at, margin)
                yield from self._nested(quoted=True).body(block[at:end])
                at = end
            else:
                at = yield from self._block(block, at)

    def _nested(self, quoted: bool = False, is_glossary: bool = False) -> "_Reader":
        return replace(self, depth=self.depth + 1, quoted=self.quoted or quoted, is_glossary=is_glossary)

    def _block(self, block: Sequence[Line], at: int) -> _Block:
        line, following = block[at], _line(block, at + 1)
        if marker := _BULLET.match(line.text) or _enumerator(line, following):
            first = line.after(marker.end())
            end = _indented_end(block, at + 1, line.indent)
            rest = block[at + 1 : end]
            yield from self._nested().body([first, *rest] if _reach(rest) >= first.indent else _hanging(first, rest))
        elif marker := _FIELD.match(line.text):
            end = _indented_end(block, at + 1, line.indent)
            is_metadata = not self.depth and marker["name"].isidentifier() and _is_preamble(block, at)
            if not (is_metadata or _CODE_FIELD.match(marker["name"])):
                yield from self._nested().body(_hanging(line.after(marker.end()), block[at + 1 : end]))
        elif (marker := _OPTIONS.match(line.text)) and (line.text != marker[0] or following.indent > line.indent):
            end = _indented_end(block, at + 1, line.indent)
            yield from self._nested().body(_hanging(line.after(marker.end()), block[at + 1 : end]))
        elif marker := _EXPLICIT.match(line.text):
            end = at + 1 if line.text == ".." and not following.text else _indented_end(block, at + 1, line.indent)
            first, rest = line.after(marker.end()), block[at + 1 : end]
            if marker["note"]:
                yield from self._nested().body(_hanging(first, rest))
            elif marker["directive"]:
                yield from self._directive(marker["directive"], first, rest)
        elif _PROMPT.match(line.text):
            end = _text_end(block, at)
        elif _BAR.match(line.text):
            end = _text_end(block, at)
            verses = (it.after(1) if it.indent == line.indent and _BAR.match(it.text) else it for it in block[at:end])
            yield self._passage([verse for verse in verses if verse.text], rigid=True)
        elif layout.GRID_BORDER.match(line.text):
            end = _text_end(block, at)
            yield from self._table(layout.grid_cells([it for it in block[at:end] if it.text[0] in "+|"]))
        elif layout.SIMPLE_BORDER.match(line.text):
            end = _simple_table_end(block, at)
            yield from self._table(layout.simple_cells(block[at:end]))
        else:
            end = yield from self._text(block, at)
        return end

    def _text(self, block: Sequence[Line], at: int) -> _Block:
        """A title, a term with its definition, or a paragraph with any code that it introduces."""
        line, second, third = block[at], _line(block, at + 1), _line(block, at + 2)
        if _RULE.match(line.text) and third.text == line.text and _underlines(third, second):
            yield self._title(second, [line, third])
            return at + 3
        if second.indent == line.indent and _underlines(second, line):
            yield self._title(line, [second])
            return at + 2
        end = at + 1
        while _line(block, end).text and block[end].indent == line.indent:
            end += 1
        is_term = bool(_line(block, end).text)
        if not (is_term and self.is_glossary):  # on one line, `A. Smith wrote` would be a list
            yield self._passage(block[at:end], rigid=bool(_ENUMERATOR.match(line.text)))
        if block[end - 1].text.endswith("::"):
            return _literal_end(block, end, line.indent)
        if is_term:
            at, end = end, _indented_end(block, end, line.indent)
            yield from self._nested().body(block[at:end])
        return end

    def _directive(self, name: str, first: Line, rest: Sequence[Line]) -> Iterator[Passage]:
        if (content := content_of(name)) is Content.CODE:
            return
        head = [first, *takewhile(lambda line: line.text, rest)]
        arguments, body = list(takewhile(lambda line: not _FIELD.match(line.text), head)), rest[len(head) - 1 :]
        inner = self._nested(content is Content.QUOTATION, content is Content.GLOSSARY)
        if content is Content.UNKNOWN:
            inner = replace(inner, locked=f"the unknown directive {name!r} may hold code (change it by hand)")
        if content is Content.VERSION and (versions := _VERSIONS.match(first.text)):
            arguments[:1] = [first.after(versions.end())]
        if content in (Content.TITLE, Content.CSV) and first.text:
            yield self._passage(arguments)
        elif content is not Content.ARGUMENT and arguments:
            body = _hanging(arguments[0], [*arguments[1:], *body])
        if content is not Content.CSV:
            yield from inner.body(body)
        elif not any(line.text.startswith((":delim:", ":quote:")) for line in head):
            escape = delimited.escaper(markup.escape, ",")
            for start, end in (cell for line in body for cell in delimited.cells(self.source, line.span, ",")):
                yield self._passage([Line.of(start, self.source[start:end])], escape=escape)

    def _table(self, cells: Iterator[layout.Cell]) -> Iterator[Passage]:
        for cell in cells:
            yield from replace(self._nested(), cells=(cell, *self.cells)).body(cell.lines)

    def _title(self, title: Line, rules: list[Line]) -> Passage:
        passage = self._passage([title], fit=partial(layout.fit_title, self.source, title, rules))
        if markup.key(passage.text) in self.referenced or markup.key(title.text) in self.referenced:
            return Passage((piece._replace(kind=Kind.FIXED) for piece in passage.pieces), self.quoted)
        return passage

    def _passage(
        self, paragraph: Sequence[Line], rigid: bool = False, escape: Escape = markup.escape, fit: Fit | None = None
    ) -> Passage:
        spans, read = [line.span for line in paragraph], partial(markup.pieces, referenced=self.referenced)
        pieces = lines.pieces(self.source, spans, read, rigid or bool(self.cells))
        if self.locked:
            return Passage(pieces, self.quoted, lambda _: None, locked=self.locked)
        return Passage(pieces, self.quoted, escape, guard=markup.guard, fit=self._fit_cells if self.cells else fit)

    def _fit_cells(self, splice: Splice) -> Splice | None:
        fitted: Splice | None = splice
        for cell in self.cells:
            fitted = fitted and cell.fit(self.source, fitted)
        return fitted


def _line(block: Sequence[Line], at: int) -> Line:
    return block[at] if at < len(block) else Line(0, "", 0)


def _reach(block: Sequence[Line]) -> float:
    """The least indent."""
    return min((line.indent for line in block if line.text), default=float("inf"))


def _hanging(first: Line, rest: Sequence[Line]) -> list[Line]:
    """The words after a marker count as being at the margin of the lines below."""
    return [first._replace(indent=min((line.indent for line in rest if line.text), default=first.indent)), *rest]


def _text_end(block: Sequence[Line], at: int) -> int:
    while _line(block, at).text:
        at += 1
    return at


def _indented_end(block: Sequence[Line], at: int, margin: int) -> int:
    while at < len(block) and (not block[at].text or block[at].indent > margin):
        at += 1
    return at


def _literal_end(block: Sequence[Line], at: int, margin: int) -> int:
    """Code is indented, or else each of its lines starts with the same punctuation mark."""
    end = _indented_end(block, at, margin)
    if not any(line.text for line in block[at:end]) and _RULE.match(mark := _line(block, end).text[:1]):
        while _line(block, end).text.startswith(mark):
            end += 1
    return end


def _simple_table_end(block: Sequence[Line], top: int) -> int:
    borders = 0
    for at in range(top + 1, len(block)):
        if block[at].indent == block[top].indent and block[at].text.startswith("=") and not block[at].text.strip("= "):
            borders += 1
            if borders == 2 or not _line(block, at + 1).text:
                return at + 1
    return _text_end(block, top)


def _enumerator(line: Line, following: Line) -> re.Match[str] | None:
    """`A. Smith wrote` starts a list only if the next line is blank, indented or another item."""
    is_item = not following.text or following.indent > line.indent or _ENUMERATOR.match(following.text)
    return _ENUMERATOR.match(line.text) if is_item else None


def _underlines(rule: Line, title: Line) -> bool:
    return bool(title.text and _RULE.match(rule.text)) and len(rule.text) >= min(
        lines.width(title.text), _SURELY_A_RULE
    )


def _is_preamble(block: Sequence[Line], at: int) -> bool:
    """Whether a field is among the first lines of the file, where Sphinx takes it for metadata."""
    return at < 50 and all(not it.text or it.indent or it.text.startswith((":", "..")) for it in block[:at])

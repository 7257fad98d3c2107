"""The paragraphs of one part of a Word document, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idiomsmith.formats.docx import prose
from idiomsmith.formats.docx.styles import Styles, is_hidden, style_of
from idiomsmith.formats.xmltree import Element

_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",  # Strict
)
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}  # a fallback repeats a text box for older programs
_SIGNS = {
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr"), prose.LINE_BREAK),
    **dict.fromkeys(("footnoteReference", "endnoteReference", "drawing", "pict", "AlternateContent"), prose.ANCHOR),
    **dict.fromkeys(("sym", "object", "ruby", "pgNum"), prose.OBJECT),
}
_LINK_FIELD = re.compile(r"\s*HYPERLINK\b")


class Stretch(NamedTuple):
    """Some of a paragraph's line. Words have the element that holds them, its run, the run's parent and its `rPr`s."""

    text: str
    place: tuple[Element, Element, Element, list[Element]] | None = None


class Reader:
    """Reads a part's paragraphs in order, since a field such as a table of contents runs over many."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[bool] = []  # for each open field, whether it is within the shown words of links alone
        self._instruction = ""

    def lines(self, parent: Element) -> Iterator[list[Stretch]]:
        """A line for each paragraph. Those of a text box follow the paragraph to which it is anchored."""
        for child in parent.children:
            if _is(child, "p"):
                style = style_of(child)
                line = _without_repeats(self._inline(child, style))
                yield [*line, Stretch(prose.QUOTATION)] if self._styles.is_quotation(style) else line
            if child.name == "txbxContent":
                yield from Reader(self._styles).lines(child)
            elif child.name not in _UNSEEN and not _is_generated(child):
                yield from self.lines(child)

    def _inline(self, parent: Element, style: str) -> Iterator[Stretch]:
        for child in parent.children:
            if _is(child, "r"):
                yield from self._run(child, parent, style)
            elif child.name in ("oMath", "oMathPara") or _is_generated(child):
                yield Stretch(prose.OBJECT)
            elif child.name in ("hyperlink", "fldSimple", "sdt"):
                yield from (Stretch(prose.LINK_START), *self._inline(child, style), Stretch(prose.LINK_END))
            elif child.name not in _UNSEEN and child.name != "p":
                yield from self._inline(child, style)

    def _run(self, run: Element, parent: Element, style: str) -> Iterator[Stretch]:
        is_code, hidden = self._styles.is_code(style, run), is_hidden(run)
        properties = [child for child in run.children if child.name == "rPr"]
        for child in run.children:
            if child.name == "fldChar":
                yield from self._field(child.attributes.get("fldCharType"))
            elif child.name == "instrText":
                self._instruction = (self._instruction + child.text).lstrip()[:20]
            elif hidden or not self._is_shown:
                continue
            elif child.name in _SIGNS:
                yield Stretch(_SIGNS[child.name])
            elif text := "-" if child.name == "noBreakHyphen" else child.text if _is(child, "t") else "":
                words = Stretch(re.sub(r"[\r\n]", " ", text), (child, run, parent, properties))
                yield Stretch(prose.OBJECT) if is_code and text.strip() else words

    @property
    def _is_shown(self) -> bool:
        return not self._fields or self._fields[-1]

    def _field(self, mark: str | None) -> Iterator[Stretch]:
        """Word computes a field's words anew, so only a link's are read."""
        if mark == "begin":
            self._fields.append(False)
            self._instruction = ""
        elif mark == "separate" and self._fields:
            self._fields.pop()
            self._fields.append(self._is_shown and bool(_LINK_FIELD.match(self._instruction)))
            if self._is_shown:
                yield Stretch(prose.LINK_START)
        elif mark == "end" and self._fields:
            was_link = self._fields.pop()
            if self._is_shown:
                yield Stretch(prose.LINK_END if was_link else prose.OBJECT)


def is_mostly_fixed_width(root: Element, styles: Styles) -> bool:
    """Whether a fixed-width font is the document's own, as in a screenplay, and so no sign of code."""
    sizes = {True: 0, False: 0}
    for paragraph in (element for element in root.descendants() if element.name == "p"):
        style = style_of(paragraph)
        for run in (child for child in paragraph.children if child.name == "r"):
            sizes[styles.is_fixed_width(style, run)] += sum(len(child.text) for child in run.children)
    return sizes[True] > 9 * sizes[False]


def _is(element: Element, name: str) -> bool:
    return element.name == name and element.namespace in _NAMESPACES


def _is_generated(element: Element) -> bool:
    """Whether it is a field, or a control whose words come from elsewhere."""
    if element.name == "fldSimple":
        return not _LINK_FIELD.match(element.attributes.get("instr", ""))
    return element.name == "sdt" and any(element.find("sdtPr", name) for name in ("dataBinding", "showingPlcHdr"))


def _without_repeats(stretches: Iterator[Stretch]) -> list[Stretch]:
    """Code in several runs is one object."""
    line: list[Stretch] = []
    for stretch in stretches:
        if not (line and stretch == line[-1] == Stretch(prose.OBJECT)):
            line.append(stretch)
    return line

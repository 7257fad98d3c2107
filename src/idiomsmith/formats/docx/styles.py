"""What a Word document's formatting says of its words: whether they are code, a quotation or hidden."""

import re
from collections.abc import Iterator
from itertools import islice

from idiomsmith.formats.xmltree import Element

_CODE_STYLE = re.compile(
    r"(?i:\bcode|verbatim|preformatted|source text|teletype)|Code|^HTML (?:Keyboard|Sample|Typewriter|Variable)"
)
_FIXED_WIDTH = re.compile(r"courier|consol|menlo|monaco|\bmono\b|monospace|\bcode\b|typewriter", re.IGNORECASE)
_QUOTE_STYLE = re.compile(r"quot(?:e|ation)|block text", re.IGNORECASE)
_LONGEST_CHAIN = 20  # of styles that are based on each other, which can be a ring


class Styles:
    """A style is known by its name, which Word stores in English whatever the language of its menus."""

    def __init__(self, root: Element | None) -> None:
        self._styles = {style.attributes.get("styleId"): style for style in (root.children if root else ())}
        self._known: dict[str, tuple[list[str], str]] = {}
        self.fonts_tell = True  # false for a document that is typed in a fixed-width font

    def is_quotation(self, paragraph_style: str) -> bool:
        """Whether a paragraph is styled as one."""
        return any(map(_QUOTE_STYLE.search, self._style(paragraph_style)[0]))

    def is_code(self, paragraph_style: str, run: Element) -> bool:
        """Whether a run has a style for code, or a fixed-width font."""
        names = self._style(_value(run, "rPr", "rStyle"))[0] + self._style(paragraph_style)[0]
        return any(map(_CODE_STYLE.search, names)) or (self.fonts_tell and self.is_fixed_width(paragraph_style, run))

    def is_fixed_width(self, paragraph_style: str, run: Element) -> bool:
        """Whether a run's font is one for code."""
        font = _font(run) or self._style(_value(run, "rPr", "rStyle"))[1]
        return bool(_FIXED_WIDTH.search(font or self._style(paragraph_style)[1]))

    def _style(self, key: str) -> tuple[list[str], str]:
        """The names of a style and of those that it is based on, and its font."""
        if key not in self._known:
            chain = list(islice(self._chain(key), _LONGEST_CHAIN))
            names = [_value(style, "name") for style in chain] or [key]
            self._known[key] = [name[:100] for name in names], next(filter(None, map(_font, chain)), "")
        return self._known[key]

    def _chain(self, key: str) -> Iterator[Element]:
        while style := self._styles.get(key):
            yield style
            key = _value(style, "basedOn")


def style_of(paragraph: Element) -> str:
    """The key of a paragraph's style."""
    return _value(paragraph, "pPr", "pStyle")


def is_hidden(run: Element) -> bool:
    """Whether a run is hidden text."""
    return run.find("rPr", "vanish") is not None and _value(run, "rPr", "vanish") not in ("0", "false", "off")


def _value(element: Element, *path: str) -> str:
    return found.attributes.get("val", "") if (found := element.find(*path)) else ""


def _font(element: Element) -> str:
    return fonts.attributes.get("ascii", "")[:100] if (fonts := element.find("rPr", "rFonts")) else ""

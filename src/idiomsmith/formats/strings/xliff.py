"""XLIFF 1.2 and 2: the `<source>` of each unit that is to be translated. A note is a `<note>`."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

from idiomsmith.errors import InputError
from idiomsmith.formats import inline, xmltree
from idiomsmith.formats.passage import Kind, Passage, Piece, Splice
from idiomsmith.formats.strings import unit
from idiomsmith.formats.strings.unit import Unit
from idiomsmith.formats.xmltree import Element

MOST_TAGS = 1_000_000
_START_TAG = re.compile(r"""<(?>[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_IN_TEXT = re.compile(r"<!\[CDATA\[(?P<raw>.*?)\]\]>|<!--.*?-->|<\?.*?\?>|(?P<reference>&[^;]++;)", re.DOTALL)
_DECLARATION = re.compile(r"""<\?xml[^>]{0,100}\sencoding\s*+=\s*+["']([\w.-]+)""")
_PAIRED = ("g", "pc", "mrk")
_KINDS = dict.fromkeys(("bx", "bpt", "sc"), Kind.OPEN) | dict.fromkeys(("ex", "ept", "ec"), Kind.CLOSE)
_KINDS |= dict.fromkeys(("it", "sm", "em"), Kind.MARK)
_ANGULAR = {"START": Kind.OPEN, "CLOSE": Kind.CLOSE}  # its tags are placeholders, as in <x id="START_BOLD_TEXT"/>


def read(source: str) -> Iterator[Passage]:
    """The prose of the source strings."""
    return unit.passages(units(source))


def declared_encoding(source: str) -> str:
    """The one in the XML declaration, or XML's own."""
    return found[1] if (found := _DECLARATION.match(source)) else "utf-8"


def units(source: str) -> Iterator[Unit]:
    """A key is the unit's `resname` or `name`, or else its `id`."""
    if not source.strip():
        return
    if source.count("<") > MOST_TAGS:
        raise InputError(f"the file is over the limit of {MOST_TAGS:,} tags; split it")
    root = _tree(source)
    if root.name != "xliff":
        raise InputError(f"the file is XML but not XLIFF, as it begins with <{root.name[:50]}>; export it as XLIFF")
    is_unicode = declared_encoding(source).lower().startswith("utf")
    for element, is_wanted in _units(root, True):
        yield _unit(source, element, is_wanted, is_unicode)


def _tree(source: str) -> Element:
    """With places that count characters, not bytes."""
    data = source.encode(errors="surrogatepass")
    root = xmltree.parse(data, "the file")
    elements = [root, *root.descendants()]
    places = sorted({0, *(at for element in elements for at in (element.start, element.end))})
    sizes = (len(data[start:end].decode()) for start, end in pairwise(places))
    counted = dict(zip(places, accumulate(sizes, initial=0), strict=True))
    for element in elements:
        element.start, element.end = counted[element.start], counted[element.end]
    return root


def _named(parent: Element, *names: str) -> list[Element]:
    """The children of these names that are XLIFF's own, and no extension's."""
    return [child for child in parent.children if child.name in names and child.namespace == parent.namespace]


def _units(parent: Element, is_wanted: bool) -> Iterator[tuple[Element, bool]]:
    for child in _named(parent, "file", "body", "group", "bin-unit", "trans-unit", "unit"):
        translate = {"yes": True, "no": False}.get(child.attributes.get("translate", ""), is_wanted)
        if child.name in ("trans-unit", "unit"):
            yield child, translate
        else:
            yield from _units(child, translate)


def _unit(source: str, element: Element, is_wanted: bool, is_unicode: bool) -> Unit:
    parents = [element, *_named(element, "segment")] if is_wanted else []
    texts = [list(_content(source, it)) for parent in parents for it in _named(parent, "source")]
    names = [element.attributes[name] for name in ("resname", "name", "id") if name in element.attributes]
    notes = _named(holder, "note") if (holder := _holder(element)) else []
    locked = None
    if any("".join(piece.text for piece in text) in names for text in texts):
        locked = "the source is also the unit's key (change it in the code)"
    elif _named(element, "seg-source"):
        locked = "<seg-source> repeats the source (change the original file)"
    remarks = "\n".join(note.text for note in notes)
    noting = partial(_with_notes, source, element, notes) if len(_named(element, "notes")) < 2 else None
    return Unit(names[0] if names else "", texts, remarks, noting, partial(_escape, is_unicode), locked)


def _holder(element: Element) -> Element | None:
    """The parent of a unit's notes."""
    return element if element.name == "trans-unit" else next(iter(_named(element, "notes")), None)


def _escape(is_unicode: bool, words: str) -> str | None:
    """No reference is written, since the words may land in CDATA."""
    return words if is_unicode or words.isascii() else None


def _inside(source: str, element: Element) -> tuple[int, int]:
    """The stretch between an element's tags."""
    tag = _START_TAG.match(source, element.start)
    assert tag is not None
    return tag.end(), max(tag.end(), source.rfind("<", tag.end(), element.end))


def _content(source: str, element: Element) -> Iterator[Piece]:
    at, end = _inside(source, element)
    protected = None  # the marker that opened a stretch which is not to be translated
    for child in element.children:
        if protected is None:
            yield from _text(source, at, child.start)
            if child.name == "sm" and child.attributes.get("translate") == "no":
                protected = child
            else:
                yield from _inline(source, child)
        elif child.name == "em" and child.attributes.get("startRef") == protected.attributes.get("id"):
            yield inline.opaque(protected.start, child.end)
            protected = None
        at = child.end
    yield from _text(source, at, end) if protected is None else [inline.opaque(protected.start, end)]


def _inline(source: str, element: Element) -> Iterator[Piece]:
    name, attributes, span = element.name, element.attributes, (element.start, element.end)
    if name in _PAIRED and attributes.get("translate") != "no" and attributes.get("mtype") != "protected":
        start, end = _inside(source, element)
        if start == end:
            yield Piece(Kind.MARK, *span)
        else:
            yield from (Piece(Kind.OPEN, span[0], start), *_content(source, element), Piece(Kind.CLOSE, end, span[1]))
    elif attributes.get("ctype") == "lb" or attributes.get("subType") == "xlf:lb":
        yield Piece(Kind.SEAM, *span, " ")
    else:
        kind = _KINDS.get(name) or _ANGULAR.get(attributes.get("id", "").partition("_")[0])
        yield Piece(kind, *span) if kind else inline.opaque(*span)


def _text(source: str, start: int, end: int) -> Iterator[Piece]:
    markup = (piece for found in _IN_TEXT.finditer(source, start, end) for piece in _special(found))
    return inline.with_text(source, start, end, markup)


def _special(found: re.Match[str]) -> list[Piece]:
    if found["reference"]:  # a number may have any count of zeros in front
        return [Piece(Kind.TEXT, *found.span(), html.unescape(re.sub("(?<=[#x])0+", "", found[0], count=1)))]
    if found["raw"]:
        return [Piece(Kind.FIXED, found.start(), found.start("raw")), Piece(Kind.FIXED, found.end("raw"), found.end())]
    return [Piece(Kind.MARK, *found.span())]


def _with_notes(source: str, element: Element, old: list[Element], notes: Sequence[str]) -> list[Splice]:
    own = [note for note in old if unit.NOTE.fullmatch(note.text.strip())]
    if unit.own_notes(" ".join(note.text for note in own)) == list(notes):
        return []
    prefix = f"{element.prefix}:" if element.prefix else ""
    is_first_version = element.name == "trans-unit"
    attributes = 'from="idiomsmith" annotates="source"' if is_first_version else 'category="idiom" appliesTo="source"'
    written = [f"<{prefix}note {attributes}>{html.escape(note, quote=False)}</{prefix}note>" for note in notes]
    holder = _holder(element)
    siblings = _named(holder, "source", "seg-source", "target", "note") if holder else []
    if holder and not is_first_version and not notes and set(holder.children) <= set(own):
        return [_removal(source, holder)]  # <notes> may not be empty
    removals = [_removal(source, note) for note in own]
    if siblings:
        space, end = unit.space_before(source, siblings[-1].start), siblings[-1].end
        return sorted([*removals, Splice(end, end, "".join(space + note for note in written))])
    return sorted([*removals, *_new_holder(source, element, holder, prefix, written)]) if notes else removals


def _removal(source: str, element: Element) -> Splice:
    return Splice(element.start - len(unit.space_before(source, element.start)), element.end, "")


def _new_holder(source: str, element: Element, empty: Element | None, prefix: str, notes: list[str]) -> list[Splice]:
    """`<notes>` comes after a unit's extensions, and before all that is XLIFF's own."""
    first = next(at for at, child in enumerate(element.children) if child.namespace == element.namespace)
    space, outer = (unit.space_before(source, it.start) for it in (element.children[first], element))
    step = (space.removeprefix(outer) if space.startswith(outer) and outer else "  ") if space.strip(" \t") else ""
    holder = f"{space}<{prefix}notes>{''.join(space + step + note for note in notes)}{space}</{prefix}notes>"
    at = element.children[first - 1].end if first else _inside(source, element)[0]
    return [Splice(at, at, holder), *([_removal(source, empty)] if empty else [])]

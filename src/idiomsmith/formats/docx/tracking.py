"""Edits as tracked changes. Only the elements that hold the old words are written anew."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import count, groupby, takewhile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from idiomsmith.formats.docx import prose
from idiomsmith.formats.passage import Splice
from idiomsmith.formats.xmltree import Element
from idiomsmith.results import Edit

AUTHOR = "idiomsmith"
_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|.", re.DOTALL)
_ID = re.compile(r"""(\s[\w.-]++:id\s*+=\s*+["'])(\d{1,9})(?=["'])""")


class Part(NamedTuple):
    """A file of the package, in UTF-8."""

    name: str
    data: bytes

    def xml(self, start: int, end: int) -> str:
        """A stretch of it, as it is written."""
        return self.data[start:end].decode()

    def opening(self, element: Element) -> str:
        """The start tag of an element that has children."""
        return self.xml(element.start, element.children[0].start)

    def closing(self, element: Element) -> str:
        """The end tag of an element that has children."""
        return self.xml(element.children[-1].end, element.end)


class Words(NamedTuple):
    """An element that holds words, which begin at `start` in the document's prose."""

    start: int
    text: str
    part: Part
    element: Element
    run: Element
    parent: Element
    properties: list[Element]  # the run's

    @property
    def formatting(self) -> str:
        """Its run's properties."""
        return "".join(self.part.xml(it.start, it.end) for it in self.properties)

    @property
    def is_in_order(self) -> bool:
        """Whether its run has properties only as its first child, as the schema asks."""
        return self.properties in ([], self.run.children[:1])


class _Cut(NamedTuple):
    """Of one element's words, those to delete, and what to insert after them: each a formatting and a text."""

    start: int
    end: int
    inserted: list[tuple[str, str]]


def tracked(words: list[Words], parts: Iterable[Part], edits: Iterable[Edit]) -> dict[str, bytes]:
    """The new content of each part that the edits change."""
    cuts: dict[int, list[_Cut]] = defaultdict(list)
    for change in (change for edit in edits for change in _changes(edit)):
        for number, cut in _cuts(words, change):
            cuts[number].append(cut)
    used = (int(found[2]) for part in parts for found in _ID.finditer(part.data.decode()))
    writer = _Writer(max(used, default=0) + 1)
    replaced: dict[Part, list[tuple[int, int, str]]] = defaultdict(list)
    for number, each in cuts.items():
        replaced[words[number].part].append(writer.replacement(words[number], each))
    for it in {words[number].run: words[number] for number in cuts}.values():
        if not it.is_in_order:  # the properties move to the front, so that each piece of the run has them once
            front = it.run.children[0].start
            replaced[it.part] += [(front, front, it.formatting), *((old.start, old.end, "") for old in it.properties)]
    return {part.name: _spliced(part.data, sorted(replacements)) for part, replacements in replaced.items()}


def _changes(edit: Edit) -> Iterator[Splice]:
    """The words that differ between each two signs. Words that lack the signs replace the old ones all together."""
    old, new = prose.SIGN.split(edit.old), prose.SIGN.split(edit.new)
    if old[1::2] != new[1::2]:
        old, new = [edit.old], [edit.new]
    at = edit.start
    for was, now in zip(old, new, strict=True):
        if was != now:
            now = prose.UNWRITABLE.sub("", now)
            head = _shared(_TOKEN.findall(was), _TOKEN.findall(now))
            tail = _shared(_TOKEN.findall(was[head:])[::-1], _TOKEN.findall(now[head:])[::-1])
            if not head and tail == len(was):  # an insertion needs a word before it to hold on to
                tail = 0
            yield Splice(at + head, at + len(was) - tail, now[head : len(now) - tail])
        at += len(was)


def _shared(first: list[str], second: list[str]) -> int:
    return sum(len(one) for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _cuts(words: list[Words], change: Splice) -> Iterator[tuple[int, _Cut]]:
    def holder(offset: int) -> int:
        return max(0, bisect_right(words, offset, key=lambda it: it.start) - 1)

    def formatting(share: float) -> str:
        return words[min(last, holder(change.start + int(share * (change.end - change.start))))].formatting

    last = holder(change.end - 1)
    tokens = list(re.finditer(r"\S+|\s+", change.new))
    formats = [formatting(sum(token.span()) / 2 / len(change.new)) for token in tokens]
    for at in range(1, len(tokens) - 1):
        if tokens[at][0].isspace():  # between a bold word and a plain one, a space is plain
            formats[at] = min(formats[at - 1], formats[at + 1], key=len)
    runs = groupby(zip(formats, tokens, strict=True), key=lambda pair: pair[0])
    inserted = [(format, "".join(token[0] for _, token in run)) for format, run in runs]
    for number in range(min(last, holder(change.start)), last + 1):
        start, end = (min(max(0, at - words[number].start), len(words[number].text)) for at in change[:2])
        yield number, _Cut(start, end, inserted if number == last else [])


class _Writer:
    def __init__(self, first_id: int) -> None:
        self._ids = count(first_id)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def replacement(self, words: Words, cuts: list[_Cut]) -> tuple[int, int, str]:
        """The bytes to replace and their XML. The run is closed before the element, and opened again after it."""
        part, element, run, formatting = words.part, words.element, words.run, words.formatting
        xml, done = "", 0
        for cut in cuts:
            xml += self._run(words, formatting, self._old(words, "t", done, cut.start))
            xml += self._change(words, "del", self._run(words, formatting, self._old(words, "delText", *cut[:2])))
            runs = (self._run(words, format, _text(run, "t", text)) for format, text in cut.inserted)
            xml += self._beside_insertion(words, self._change(words, "ins", "".join(runs)))
            done = cut.end
        xml += self._run(words, formatting, self._old(words, "t", done, len(words.text)))
        if words.is_in_order and element is run.children[1 if formatting else 0]:
            start = run.start
        else:
            start, xml = element.start, part.closing(run) + xml
        if element is run.children[-1]:
            return start, run.end, xml
        return start, element.end, xml + part.opening(run) + self._renumbered(formatting)

    def _old(self, words: Words, tag: str, start: int, end: int) -> str:
        if start == end:
            return ""
        if words.element.name == "t":
            return _text(words.element, tag, words.element.text[start:end])
        return words.part.xml(words.element.start, words.element.end)

    def _run(self, words: Words, formatting: str, content: str) -> str:
        part, run = words.part, words.run
        return content and part.opening(run) + self._renumbered(formatting) + content + part.closing(run)

    def _change(self, words: Words, tag: str, runs: str) -> str:
        if not runs:
            return ""
        w = words.run.prefix or "w"
        declared = "" if words.parent.prefix == w else f" xmlns:{w}={quoteattr(words.run.namespace)}"
        who = f'{w}:id="{next(self._ids)}" {w}:author="{AUTHOR}" {w}:date="{self._date}"'
        return f"<{w}:{tag}{declared} {who}>{runs}</{w}:{tag}>"

    def _beside_insertion(self, words: Words, xml: str) -> str:
        """One author's insertion cannot hold another's, so it is parted in two."""
        if not (xml and words.parent.name in ("ins", "moveTo")):
            return xml
        return words.part.closing(words.parent) + xml + self._renumbered(words.part.opening(words.parent))

    def _renumbered(self, xml: str) -> str:
        return _ID.sub(lambda found: f"{found[1]}{next(self._ids)}", xml)


def _text(like: Element, tag: str, text: str) -> str:
    name = f"{like.prefix}:{tag}" if like.prefix else tag
    return f'<{name} xml:space="preserve">{escape(text)}</{name}>'


def _spliced(data: bytes, replacements: list[tuple[int, int, str]]) -> bytes:
    pieces, done = [], 0
    for start, end, xml in replacements:
        pieces += [data[done:start], xml.encode()]
        done = end
    return b"".join([*pieces, data[done:]])

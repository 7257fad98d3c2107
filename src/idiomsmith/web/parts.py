"""A document cut into batches that each take about a second, so that the page can show results as they come."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from idiomsmith.formats.document import Document
from idiomsmith.formats.inline import TIMING
from idiomsmith.formats.passage import Passage
from idiomsmith.text import marks
from idiomsmith.text.sentences import sentences
from idiomsmith.verbs import fill, idiomize, metaphor

MARKS = {"idiomize": idiomize.MARKS, "fill": fill.MARKS, "metaphor": metaphor.MARKS}
_BATCH = 1_000  # characters
_SIGNS = {  # of a pasted text's format; the first that is seen decides
    "subtitles": re.compile(rf"^{TIMING}", re.MULTILINE),
    "html": re.compile(r"\A\s*<.*</(?:p|div|li|td|h[1-6]|body)>", re.DOTALL | re.IGNORECASE),
    "markdown": re.compile(r"</\w+>|<br ?/?>|\]\(\S", re.IGNORECASE),  # it reads tags too, and keeps paragraphs apart
}


@dataclass(frozen=True)
class Part:
    """A passage, or some sentences of a long one."""

    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        """Its prose."""
        return self.passage.text[self.start : self.end]


def pasted_syntax(text: str) -> str:
    """The format of a text that has no file name to tell it."""
    unmarked = marks.ANY.sub("", text)
    return next((syntax for syntax, sign in _SIGNS.items() if sign.search(unmarked)), "text")


def batches(document: Document, verb: str) -> list[list[Part]]:
    """The parts that a verb works on, in order: those that have its marks, or all where none has."""
    kinds = MARKS.get(verb)
    parts = [part for passage in document.passages(marks.ANY if kinds else None) for part in _parts(passage)]
    if kinds:
        parts = [part for part in parts if marks.find_marks(part.text, *kinds)] or parts
    made: list[list[Part]] = [[]]
    size = 0
    for part in parts:
        if size and size + len(part.text) > _BATCH:
            made.append([])
            size = 0
        made[-1].append(part)
        size += len(part.text)
    return made


def _parts(passage: Passage) -> Iterator[Part]:
    text, start = passage.text, 0
    if len(text) > _BATCH:
        marked = {at for mark in marks.ANY.finditer(text) for at in range(mark.start() + 1, mark.end())}
        for _, end in sentences(text):
            if end - start >= _BATCH // 2 and end not in marked:
                yield Part(passage, start, end)
                start = end
    if start < len(text):
        yield Part(passage, start, len(text))

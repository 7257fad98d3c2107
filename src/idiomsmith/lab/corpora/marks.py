"""Stretches of running text in which every expression is marked. The marks are model-labelled."""

import logging
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import LABELS, read_labels

logger = logging.getLogger("idiomsmith")
COLUMNS = ("file", "start", "end", "checksum", "marks")  # a mark is `4-19:idiom`, counted from the stretch's start
CLASSES = ("idiom", "word", "everyday", "term", "name")
OPAQUE = ("idiom", "word")  # the classes that a learner stumbles on
FIGURATIVE = (*OPAQUE, "everyday")


@dataclass(frozen=True)
class Mark:
    """An expression, by its place in its stretch's passage."""

    start: int
    end: int
    label: str

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it shares a character with `start:end`."""
        return self.start < end and start < self.end


@dataclass(frozen=True)
class Stretch:
    """The part `start:end` of a passage's prose, with its marks."""

    file: str
    passage: str
    start: int
    end: int
    marks: tuple[Mark, ...]

    def labels(self, start: int, end: int) -> set[str]:
        """Those of the marks that overlap `start:end`."""
        return {mark.label for mark in self.marks if mark.overlaps(start, end)}


def stretches(data: Path, split: str, labels: Path = LABELS) -> list[Stretch]:
    """`split` is `train`, `dev` or `test`; `second` is a second labeller's reading of half of dev and test."""
    rows = read_labels(labels / "marks" / split)
    found = [stretch for row in rows if (stretch := _stretch(running.text(data, row["file"]), row))]
    if lost := len(rows) - len(found):
        logger.warning(
            "%d of %d labelled stretches are not in the text as it is here, and are left out", lost, len(rows)
        )
    return found


def _stretch(text: running.Text, row: dict[str, str]) -> Stretch | None:
    if not (prose := text.labelled(row)):
        return None
    passage, first, last = prose
    start, marks = int(row["start"]), []
    for written in row["marks"].split():
        place, _, label = written.partition(":")
        opening, closing = (passage.offset(start + int(it)) for it in place.split("-"))
        if opening < closing:
            marks.append(Mark(opening, closing, label))
    return Stretch(text.name, passage.text, first, last, tuple(marks))

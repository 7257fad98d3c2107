"""Model-labelled verdicts on spans that the matcher proposed in running text."""

import logging
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.corpora.marks import CLASSES, FIGURATIVE
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import built_in
from idiomsmith.text.context import Context

logger = logging.getLogger("idiomsmith")
COLUMNS = ("file", "start", "end", "checksum", "entry", "verdict", "sense")  # a sense is given by its id, or empty
VERDICTS = (*CLASSES, "literal", "accident")


@dataclass(frozen=True)
class Verdict:
    """What the words `start:end` of a passage are, where the matcher took them for an entry."""

    file: str
    passage: str
    start: int
    end: int
    entry: Entry
    label: str
    sense: Sense | None
    place: tuple[int, int]  # in the file

    @property
    def context(self) -> Context:
        """The span among its neighbours."""
        return Context.around(self.passage, self.start, self.end)

    @property
    def figurative(self) -> bool:
        """Whether `find` should flag it."""
        return self.label in FIGURATIVE


def read(data: Path, split: str, labels: Path = LABELS) -> list[Verdict]:
    """The verdicts of a split, but for those whose entry has left the lexicon."""
    found, lost = [], 0
    for row in read_labels(labels / "verdicts" / split):
        text, start, end = running.text(data, row["file"]), int(row["start"]), int(row["end"])
        if not (prose := text.labelled(row)):
            lost += 1
        elif entry := built_in().get(row["entry"]):
            sense = next((sense for sense in entry.senses if row["sense"] in sense.ids), None)
            passage, first, last = prose
            found.append(Verdict(text.name, passage.text, first, last, entry, row["verdict"], sense, (start, end)))
    if lost:
        logger.warning("%d verdicts are not in the text as it is here, and are left out", lost)
    return found

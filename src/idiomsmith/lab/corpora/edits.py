"""Model-labelled changes to running text: rewrites that a labeller wrote, and the verbs' graded candidates."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import built_in
from idiomsmith.models.verifying import BROKEN, CLEAN, STILTED, UNTRUE, Change
from idiomsmith.text.context import Context

REWRITE_COLUMNS = ("file", "start", "end", "checksum", "sense", "new")  # `new` is empty where an editor has no rewrite
# `old` is what the verb was given in place of the text's own words, if anything.
COLUMNS = ("file", "start", "end", "checksum", "sense", "old", "new", "verb", "label")
BLANK = "___"
GRADES = {"right": CLEAN, "stilted": STILTED, "meaning": UNTRUE, "grammar": BROKEN, "literal": UNTRUE}


@dataclass(frozen=True, slots=True)
class Graded:
    """A change, and one of `verifying.GRADES`."""

    change: Change
    grade: int


def rewrites(data: Path, split: Split, labels: Path = LABELS) -> list[Change]:
    """The plain words that an editor would put in place of figurative uses."""
    return [change for _, change in _changes(data, labels / "rewrites" / split) if change.new]


def rewritten_senses(data: Path, split: Split) -> list[tuple[Change, Entry, Sense]]:
    """The rewrites whose sense is in the lexicon."""
    found = _changes(data, LABELS / "rewrites" / split)
    return [(change, *_senses()[row["sense"]]) for row, change in found if change.new and row["sense"] in _senses()]


def graded(data: Path, split: Split, verb: str, labels: Path = LABELS) -> list[Graded]:
    """A verb's labelled candidates."""
    found = _changes(data, labels / "candidates" / split)
    return [Graded(change, GRADES[row["label"]]) for row, change in found if row["verb"] == verb]


@cache
def _senses() -> dict[str, tuple[Entry, Sense]]:
    return {name: (entry, sense) for entry in built_in().entries for sense in entry.senses for name in sense.ids}


def _changes(data: Path, folder: Path) -> Iterator[tuple[dict[str, str], Change]]:
    definitions = {name: sense.definition for name, (_, sense) in _senses().items()}
    for row in read_labels(folder):
        if prose := running.text(data, row["file"]).labelled(row):
            context = Context.around(prose[0].text, prose[1], prose[2])
            if old := row.get("old"):
                context = Context(context.left, "" if old == BLANK else old, context.right)
            yield row, Change(context, row["new"], definitions.get(row["sense"], ""))

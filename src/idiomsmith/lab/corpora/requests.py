"""Model-labelled phrases of running text for which a writer might ask `idiomize` for an idiom."""

from collections.abc import Iterator
from pathlib import Path

from idiomsmith.formats.passage import Passage
from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentence_of

COLUMNS = ("file", "start", "end", "checksum")


def places(data: Path, split: str, labels: Path = LABELS) -> Iterator[tuple[running.Text, Passage, int, int]]:
    """Each phrase, by its place in a passage."""
    for row in read_labels(labels / "requests" / split):
        text = running.text(data, row["file"])
        if prose := text.labelled(row):
            yield text, *prose


def marked(data: Path, split: str, labels: Path = LABELS) -> list[str]:
    """Each phrase in its sentence, between `[[` and `]]`."""
    found = (sentence_of(Context.around(passage.text, *span)) for _, passage, *span in places(data, split, labels))
    return [f"{it.left}[[{it.phrase}]]{it.right}" for it in found if "[[" not in it.text and "]]" not in it.text]

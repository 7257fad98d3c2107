"""Model-labelled matches of other idioms than the marked one, in MAGPIE's training sentences.

MAGPIE labels about half of the lexicon's entries. These labels show the detector how the rest, phrasal verbs above
all, turn up in real text. The file holds no text: a row is a sentence's checksum, a span and a label.
"""

import csv
import zlib
from pathlib import Path

from idiomsmith.lab.corpora import magpie
from idiomsmith.lab.corpora.examples import split_of
from idiomsmith.lab.corpora.records import Split, Use
from idiomsmith.text.context import Context

LABELS = Path(__file__).with_name("incidental.tsv")


def checksum(sentence: str) -> str:
    return f"{zlib.crc32(sentence.encode()):08x}"


def uses(data: Path, split: Split) -> list[Use]:
    sentences = {checksum(use.context.text): use.context.text for use in magpie.uses(data, "train")}
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["sentence"] in sentences]
    return [
        Use(
            Context.around(sentences[row["sentence"]], int(row["start"]), int(row["end"])),
            None,
            row["figurative"] == "1",
        )
        for row in rows
        if split_of(row["sentence"]) == split
    ]

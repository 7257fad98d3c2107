"""Sheets of figurative uses, for each of which a labeller writes the plain words that an editor would."""

import re
import unicodedata
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import running, verdicts
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import sheets
from idiomsmith.lab.real_text.sheets import Item

NONE = "-"


def draw(data: Path, split: str, labels: Path = LABELS) -> list[Item]:
    """The uses that were judged figurative in a known sense, and have no rewrite yet."""
    done = {(row["file"], int(row["start"])) for row in read_labels(labels / "rewrites" / split)}
    items = []
    for it in verdicts.read(data, split, labels):
        if it.figurative and it.sense and (it.file, it.place[0]) not in done:
            key = sheets.place_key(running.text(data, it.file), *it.place) | {"sense": it.sense.id}
            items.append(Item(f"{it.entry.headword}: {it.sense.definition}", sheets.bracketed(it.context), key))
    return items


def rows(data: Path, key: list[dict[str, str]], answers: Path) -> list[list[object]]:
    """The label file's rows, from answers such as `12|give up`, `13|-`, or `14|ignore|to`, where `to` goes too."""
    found: dict[int, list[object]] = {}
    for where, at, (new, *rest) in sheets.answers(answers, len(key)):
        if not new:
            raise InputError(f"{where}: the new words are missing; write them, or {NONE} for none")
        text, start, end = running.text(data, key[at]["file"]), int(key[at]["start"]), int(key[at]["end"])
        if following := "".join(rest[:1]).split():
            pattern = re.compile("".join(rf"\s+{re.escape(word)}" for word in following))
            if not (taken := pattern.match(text.source, end)):
                raise InputError(f"{where}: {rest[0]!r} does not follow the brackets; copy the words as they stand")
            end = taken.end()
        written = "" if new == NONE else " ".join(unicodedata.normalize("NFC", new).split())
        found[at] = [*sheets.place_key(text, start, end).values(), key[at]["sense"], written]
    return list(found.values())

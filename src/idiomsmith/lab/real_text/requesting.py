"""Sheets of sentences, in each of which a labeller marks the phrase for which a writer might want an idiom."""

import random
from itertools import chain, islice, zip_longest
from pathlib import Path

from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import marking, sheets
from idiomsmith.lab.real_text.sheets import Item
from idiomsmith.text.sentences import sentences


def draw(data: Path, split: str, count: int, seed: int, labels: Path = LABELS) -> list[Item]:
    """Seeded sentences that hold no request yet, from each source by turns."""
    done: dict[str, list[int]] = {}
    for row in read_labels(labels / "requests" / split):
        done.setdefault(row["file"], []).append(int(row["start"]))
    by_source: dict[str, list[Item]] = {}
    for text in sheets.texts(data, split):
        own = by_source.setdefault("/".join(text.name.partition("#")[0].split("/")[:3]), [])
        for passage in text.prose_passages():
            for first, last in sentences(passage.text):
                shown = passage.text[first:last].rstrip()
                start, end = passage.locate(first, first + len(shown))
                if len(shown) in sheets.SENTENCE and not any(start <= it < end for it in done.get(text.name, ())):
                    own.append(Item("requests", shown, sheets.place_key(text, start, end) | {"request": ""}))
    shuffled = [random.Random(seed).sample(items, len(items)) for items in by_source.values()]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*shuffled))), count))


def rows(data: Path, key: list[dict[str, str]], answers: Path) -> list[list[object]]:
    """The label file's rows, from answers such as `12|very expensive`. A sentence with no such phrase needs none."""
    found = []
    for where, at, (words, *_) in sheets.answers(answers, len(key)):
        place = marking.places_of(words, data, key[at], where)[0]
        found.append(list(sheets.place_key(running.text(data, key[at]["file"]), *place).values()))
    return found

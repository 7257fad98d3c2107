"""Sheets of spans that the matcher proposes, each to be given a verdict and a sense."""

import random
from collections import Counter, defaultdict
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import verdicts
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import sheets
from idiomsmith.lab.real_text.sheets import Item
from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.text.context import Context


def draw(data: Path, split: str, lexicon: Lexicon, most: int, seed: int, labels: Path = LABELS) -> list[Item]:
    """A seeded sample of the spans that have no verdict yet, so that no entry has more than `most`.

    A sheet of the test split shows no entry and no senses, and its spans are in no order of entries.
    """
    rows = read_labels(labels / "verdicts" / split)
    done = {(row["file"], int(row["start"])) for row in rows}
    counts = Counter(lexicon.get(row["entry"]) for row in rows)
    found: dict[Entry, dict[str, Item]] = defaultdict(dict)  # by what is shown, since texts repeat themselves
    for text in sheets.texts(data, split):
        for passage in text.prose_passages():
            for match in lexicon.matcher.find(passage.text):
                start, end = passage.locate(match.start, match.end)
                if (text.name, start) not in done:
                    key = sheets.place_key(text, start, end)
                    item = _item(
                        match.entry, Context.around(passage.text, match.start, match.end), key, split == "test"
                    )
                    found[match.entry].setdefault(item.shown, item)
    chance, items = random.Random(seed), []
    for entry in sorted(found, key=lambda entry: entry.headword):
        own = list(found[entry].values())
        items += chance.sample(own, min(len(own), max(0, most - counts[entry])))
    return chance.sample(items, len(items)) if split == "test" else items


def _item(entry: Entry, context: Context, key: dict[str, object], is_blind: bool) -> Item:
    senses = "; ".join(f"({number}) {definition}" for number, definition in enumerate(entry.definitions, 1))
    key = key | {"entry": entry.headword, "senses": " ".join(sense.id for sense in entry.senses)}
    return Item("spans" if is_blind else f"{entry.headword}: {senses}", sheets.bracketed(context), key)


def rows(key: list[dict[str, str]], answers: Path) -> list[list[object]]:
    """The label file's rows, from answers such as `12|idiom|2`. The sense is left out where none of them fits."""
    found: dict[int, list[object]] = {}
    for where, at, (label, *rest) in sheets.answers(answers, len(key)):
        ids = {str(number): name for number, name in enumerate(key[at]["senses"].split(), 1)} | {"": ""}
        if (sense := "".join(rest[:1])) not in ids:
            raise InputError(f"{where}: there is no sense {sense}; give a number from the heading, or none")
        place = [key[at][column] for column in verdicts.COLUMNS[:-2]]
        found[at] = [*place, sheets.label_named(label, verdicts.VERDICTS, where), ids[sense]]
    sheets.require_all(answers, found, len(key))
    return [found[at] for at in range(len(key))]

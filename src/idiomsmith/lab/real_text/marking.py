"""Sheets on which every expression is to be marked, and what the marks show that the lexicon lacks."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.formats.passage import Passage
from idiomsmith.lab.corpora import marks, running
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import sheets
from idiomsmith.lab.real_text.sheets import Item
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.text.sentences import Span, sentences

_MOST_WORDS = 110  # in a stretch, unless one sentence has more
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


def draw(data: Path, split: str, words: int, seed: int, labels: Path = LABELS) -> list[Item]:
    """Seeded texts' stretches that have no marks yet, up to about that many words."""
    done: dict[str, list[Span]] = {}
    for row in read_labels(labels / "marks" / split):
        done.setdefault(row["file"], []).append((int(row["start"]), int(row["end"])))
    texts, items = list(sheets.texts(data, split)), []
    for text in random.Random(seed).sample(texts, len(texts)):
        for passage in text.prose_passages():
            for first, last in _stretches(passage):
                start, end = passage.locate(first, last)
                if words > 0 and not any(start < stop and begin < end for begin, stop in done.get(text.name, ())):
                    items.append(Item(text.name, passage.text[first:last], sheets.place_key(text, start, end)))
                    words -= len(passage.text[first:last].split())
    return items


def _stretches(passage: Passage) -> Iterator[Span]:
    spans: list[Span] = []
    for start, end in sentences(passage.text):
        if spans and len(passage.text[spans[-1][0] : end].split()) <= _MOST_WORDS:
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        written = passage.text[start:end]
        yield end - len(written.lstrip()), start + len(written.rstrip())


def rows(data: Path, key: list[dict[str, str]], answers: Path) -> list[list[object]]:
    """The label file's rows, from answers such as `12|idiom|bit the bullet`. `words #2` names a second occurrence."""
    found: list[dict[Span, str]] = [{} for _ in key]
    for where, at, (label, *rest) in sheets.answers(answers, len(key)):
        words, _, nth = "".join(rest[:1]).partition(" #")
        start = int(key[at]["start"])
        places = [(first - start, last - start) for first, last in places_of(words, data, key[at], where)]
        places = places[int(nth) - 1 :] if nth.isdecimal() else [it for it in places if it not in found[at]]
        if not places:
            raise InputError(f"{where}: {words!r} is not in passage {at + 1} that often; count again")
        found[at][places[0]] = sheets.label_named(label, marks.CLASSES, where)
    written = (" ".join(f"{start}-{end}:{label}" for (start, end), label in sorted(it.items())) for it in found)
    return [[*row.values(), cell] for row, cell in zip(key, written, strict=True)]


def places_of(words: str, data: Path, item: dict[str, str], where: str) -> list[Span]:
    """Where some words stand in the file, within the stretch that a row of a key names."""
    text = running.text(data, item["file"])
    if not (prose := text.labelled(item)):
        raise InputError(f"{text.name} has changed since the sheet was drawn; draw it again")
    passage, first, last = prose
    spaced = r"\s+".join(map(re.escape, words.translate(_PLAIN_QUOTES).split()))
    pattern = re.compile(rf"(?<![^\W_]){spaced}(?![^\W_])", re.IGNORECASE)
    found = [it for it in pattern.finditer(passage.text.translate(_PLAIN_QUOTES), first, last) if it[0]]
    if not found:
        raise InputError(f"{where}: {words!r} is not in that passage; copy the words as they stand")
    return [passage.locate(*it.span()) for it in found]


def missed(data: Path, lexicon: Lexicon) -> list[tuple[str, int]]:
    """The idioms and words marked in training text that the lexicon does not match, commonest first."""
    counts: Counter[str] = Counter()
    for stretch in marks.stretches(data, "train"):
        opaque = [mark for mark in stretch.marks if mark.label in marks.OPAQUE]
        matches = lexicon.matcher.find(stretch.passage[stretch.start : stretch.end]) if opaque else []
        for mark in opaque:
            if not any(mark.overlaps(stretch.start + it.start, stretch.start + it.end) for it in matches):
                counts[" ".join(stretch.passage[mark.start : mark.end].lower().split())] += 1
    return counts.most_common()

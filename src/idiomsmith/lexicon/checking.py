"""What is wrong with a user's lexicon file, all at once."""

from collections.abc import Iterator
from pathlib import Path

from idiomsmith.errors import LexiconError
from idiomsmith.lexicon.entries import Entry, twins
from idiomsmith.lexicon.lexicon import Lexicon, built_in, key
from idiomsmith.lexicon.schema import each_entry


def check(path: Path) -> tuple[list[str], list[str], int]:
    """The faults, the notes on what may be meant or not, and the number of entries."""
    faults, notes, seen = [], [], set()
    entries = list(each_entry(path, own=True))
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, LexiconError):
            faults.append(str(entry))
            continue
        where = f"{path}, entry {number} ({entry.headword!r})"
        if key(entry.headword) in seen:
            faults.append(f"{where}: an earlier entry has this headword, and is lost; make them one with two senses")
        seen.add(key(entry.headword))
        faults += [f"{where}: no pattern matches {it!r}; add a variant, or correct `role`" for it in _unmatched(entry)]
        if replaced := built_in().get(entry.headword):
            notes.append(f"{where}: replaces the built-in entry {replaced.headword!r}")
    return faults, notes, len(entries)


def _unmatched(entry: Entry) -> Iterator[str]:
    matcher = Lexicon([entry]).matcher
    texts = (twins(example)[0].text for sense in entry.senses for example in sense.examples)
    return (text for text in texts if not matcher.find(text))

"""The built-in lexicon, compiled once into a cache file from which only the entries that a text needs are unpacked."""

import gc
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from idiomsmith.files import cache_folder, staged
from idiomsmith.lexicon import filing
from idiomsmith.lexicon.entries import Entry, Sense, key
from idiomsmith.lexicon.filing import Filed
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.lexicon.shapes import shapes

FORMAT = 1
_PACKAGE = Path(__file__).parents[1]


class Compiled:
    """Entries by their keys, and shapes by their rarest words. Each is unpacked once, so it keeps its identity."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.keys: list[str] = list(document["entries"])
        self.former: dict[str, str] = document["former"]  # the key of each former headword, and that of its entry
        self._packed: dict[str, str] = document["entries"]
        self._anchors: dict[str, str] = document["anchors"]  # `entry,pattern,shape` by their places, with spaces
        self._entries: dict[str, Entry] = {}
        self._shapes: dict[tuple[int, int], list[Filed]] = {}
        self._filed: dict[str, list[Filed]] = {}

    def entry(self, name: str) -> Entry:
        """The entry with that key."""
        return self._entries.get(name) or self._entries.setdefault(name, _unpacked(self._packed[name]))

    def filed(self, word: str) -> Sequence[Filed]:
        """The shapes that are filed under a word."""
        if word not in self._anchors:
            return ()
        if word not in self._filed:
            self._filed[word] = [self._shape(*map(int, it.split(","))) for it in self._anchors[word].split()]
        return self._filed[word]

    def _shape(self, number: int, pattern: int, shape: int) -> Filed:
        if (number, pattern) not in self._shapes:
            entry = self.entry(self.keys[number])
            self._shapes.setdefault((number, pattern), list(map(filing.filed, shapes(entry, entry.patterns[pattern]))))
        return self._shapes[number, pattern][shape]


def load(files: Sequence[Path]) -> Compiled:
    """From the cache, where the file's name stands for the entries and for the code that compiles them."""
    path = cache_folder() / f"lexicon-{_digest(files)}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):  # a missing or damaged file is written again
        return Compiled(json.loads(path.read_bytes()))
    document = _compile(files)
    with suppress(OSError), staged(path) as draft:  # the cache may be read-only
        draft.write_text(json.dumps(document), "ascii")
    return Compiled(document)


def _digest(files: Sequence[Path]) -> str:
    digest = hashlib.sha256(f"{FORMAT} {version('lemminflect')}".encode())
    for path in (*files, *sorted(_PACKAGE.glob("lexicon/*.py")), *sorted(_PACKAGE.glob("text/*.*"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def _uncollected() -> Iterator[None]:
    """Compiling makes many objects and no garbage, so the collector would only scan them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_uncollected()
def _compile(files: Sequence[Path]) -> dict[str, Any]:
    entries = {key(entry.headword): entry for path in files for entry in read_entries(path, own=False)}
    placed = [
        (pattern > 0, f"{number},{pattern},{at}", shape)
        for number, entry in enumerate(entries.values())
        for pattern, written in enumerate(entry.patterns)
        for at, shape in enumerate(shapes(entry, written))
    ]
    placed.sort(key=lambda it: it[0])  # headwords go first, so that on a tie one wins over another entry's variant
    anchors: dict[str, list[str]] = {}
    for (_, place, _), spellings in zip(placed, filing.anchors([it[2] for it in placed]), strict=True):
        for word in spellings:
            anchors.setdefault(word, []).append(place)
    return {
        "entries": {name: json.dumps(asdict(entry)) for name, entry in entries.items()},
        "former": {key(former): name for name, entry in entries.items() for former in entry.formerly},
        "anchors": {word: " ".join(places) for word, places in anchors.items()},
    }


def _unpacked(packed: str) -> Entry:
    fields = json.loads(packed, object_hook=_with_tuples)
    return Entry(**fields | {"senses": tuple(Sense(**sense) for sense in fields["senses"])})


def _with_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in table.items()}

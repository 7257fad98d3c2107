"""The built-in lexicon, compiled once into a cache file from which only the entries that a text needs are unpacked."""

import gc
import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from idiomsmith.files import cache_folder, staged
from idiomsmith.lexicon import filing
from idiomsmith.lexicon.entries import Entry, Sense, key
from idiomsmith.lexicon.filing import Filed
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.text.inflection import table_path

FORMAT = 2
_PACKAGE = Path(__file__).parents[1]
_CHECKSUM = 8  # characters
_Place = tuple[int, int, int]  # of an entry, of its pattern and of that pattern's shape


class Compiled:
    """Entries by their keys, and shapes by their rarest words. Each is unpacked once, so it keeps its identity.

    `content` is JSON Lines: an index, and then each entry.
    """

    def __init__(self, content: bytes, digest: str) -> None:
        self.digest = digest
        first, *packed = content.split(b"\n")
        index = json.loads(first)
        self.keys: list[str] = index["keys"]
        self.former: dict[str, str] = index["former"]  # the key of each former headword, and that of its entry
        self._packed = dict(zip(self.keys, packed, strict=True))
        self._anchors: dict[str, str] = index["anchors"]  # with spaces between: a place, and the spellings it needs
        self._spellings = cache(lambda number: frozenset(index["spellings"][number].split()))
        self._entries: dict[str, Entry] = {}
        self._shapes: dict[tuple[int, int], list[Filed]] = {}
        self._filed: dict[str, list[tuple[_Place, list[frozenset[str]]]]] = {}

    def entry(self, name: str) -> Entry:
        """The entry with that key."""
        return self._entries.get(name) or self._entries.setdefault(name, _unpacked(self._packed[name]))

    def filed(self, word: str, present: set[str]) -> Sequence[Filed]:
        """The shapes that are filed under a word, less those that need a word which is not `present`."""
        if word not in self._anchors:
            return ()
        if word not in self._filed:
            rows = (map(int, row.split(",")) for row in self._anchors[word].split())
            self._filed[word] = [
                ((entry, pattern, shape), list(map(self._spellings, needs))) for entry, pattern, shape, *needs in rows
            ]
        return [self._shape(*place) for place, needs in self._filed[word] if not any(map(present.isdisjoint, needs))]

    def _shape(self, number: int, pattern: int, shape: int) -> Filed:
        if (number, pattern) not in self._shapes:
            entry = self.entry(self.keys[number])
            self._shapes.setdefault((number, pattern), list(map(filing.filed, shapes(entry, entry.patterns[pattern]))))
        return self._shapes[number, pattern][shape]


def load(files: Sequence[Path]) -> Compiled:
    """From the cache, where the file's name stands for the entries and for the code that compiles them."""
    digest = _digest(files)
    path = cache_folder() / f"lexicon-{digest}.lines"
    with suppress(OSError), path.open("rb") as file:  # a missing or damaged file is written again
        if file.read(_CHECKSUM) == _checksum(content := file.read()):
            return Compiled(content, digest)
    content = _compile(files)
    with suppress(OSError), staged(path) as draft:  # the cache may be read-only
        draft.write_bytes(_checksum(content) + content)
    return Compiled(content, digest)


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def _digest(files: Sequence[Path]) -> str:
    digest = hashlib.sha256(str(FORMAT).encode())
    code = [*sorted(_PACKAGE.glob("lexicon/*.py")), *sorted(_PACKAGE.glob("text/*.*"))]
    for path in (*files, *code, table_path()):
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
def _compile(files: Sequence[Path]) -> bytes:
    entries = {key(entry.headword): entry for path in files for entry in read_entries(path, own=False)}
    numbers = {entry: number for number, entry in enumerate(entries.values())}
    placed = {
        shape: (numbers[entry], pattern, at)
        for entry, pattern in filing.headwords_first(entries.values())
        for at, shape in enumerate(shapes(entry, entry.patterns[pattern]))
    }
    spellings: dict[frozenset[str], int] = {}
    anchors: dict[str, list[str]] = {}
    for (shape, place), anchor in zip(placed.items(), filing.anchors(list(placed)), strict=True):
        needs = [spellings.setdefault(it, len(spellings)) for it in filing.filed(shape)[1] if it != anchor]
        for word in anchor:
            anchors.setdefault(word, []).append(",".join(map(str, (*place, *needs))))
    index = {
        "keys": list(entries),
        "former": {key(former): name for name, entry in entries.items() for former in entry.formerly},
        "anchors": {word: " ".join(rows) for word, rows in anchors.items()},
        "spellings": [" ".join(words) for words in spellings],
    }
    return "\n".join(map(json.dumps, [index, *map(asdict, entries.values())])).encode()


def _unpacked(packed: bytes) -> Entry:
    fields = json.loads(packed, object_hook=_with_tuples)
    return Entry(**fields | {"senses": tuple(Sense(**sense) for sense in fields["senses"])})


def _with_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in table.items()}

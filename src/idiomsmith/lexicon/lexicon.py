"""The built-in lexicon, with a user's files laid over it."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.matcher import Matcher
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.text import grammar
from idiomsmith.text.tokens import words

DATA = Path(__file__).parent / "data"


def key(headword: str) -> str:
    """What two spellings of one headword share: capitals, hyphens and marks do not count."""
    return " ".join(word for word in words(headword) if word[:1].isalnum())


def _keys(headword: str) -> list[str]:
    """Its key, then the same with another leading article or none."""
    first, _, rest = (own := key(headword)).partition(" ")
    bare = rest if first in grammar.ARTICLES else own
    return [own, bare, *(f"{article} {bare}" for article in sorted(grammar.ARTICLES))]


@contextmanager
def _uncollected() -> Iterator[None]:
    """Loading makes many objects and no garbage, so the collector would only scan them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
@_uncollected()
def built_in() -> "Lexicon":
    """The entries that the package ships."""
    return Lexicon(entry for path in sorted(DATA.glob("*.toml")) for entry in read_entries(path, own=False))


@cache
def retired() -> frozenset[str]:
    """The keys of former built-in headwords that are no expressions. Settings may still name them."""
    return frozenset(key for line in (DATA / "retired.txt").read_text("utf-8").splitlines() for key in _keys(line))


class Lexicon:
    """Entries by headword. A later entry replaces an earlier one with the same headword, or a former one."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_key: dict[str, Entry] = {}
        self._former: dict[str, str] = {}  # the key of each former headword, and that of its entry
        for entry in entries:
            if entry.own and (earlier := self.get(entry.headword)):
                entry = self._replace(earlier, entry)
            self._by_key[key(entry.headword)] = entry
            self._former |= dict.fromkeys(map(key, entry.formerly), key(entry.headword))
        self.entries = tuple(self._by_key.values())

    def _replace(self, earlier: Entry, entry: Entry) -> Entry:
        """Take `earlier` out. Where it is a merger, the user's entry takes over all its names."""
        if earlier.own and not any(key(earlier.headword) == name for name in _keys(entry.headword)):
            return entry  # the user has written both halves of a merger
        del self._by_key[key(earlier.headword)]
        names = [name for name in earlier.names if key(name) not in _keys(entry.headword)]
        return replace(entry, formerly=(*entry.formerly, *names))

    @staticmethod
    def load(files: Iterable[Path] = ()) -> "Lexicon":
        """The built-in entries, and then those of each file."""
        own = [entry for path in files for entry in read_entries(path, own=True)]
        return Lexicon([*built_in().entries, *own]) if own else built_in()

    def get(self, headword: str) -> Entry | None:
        """The entry with that headword or former headword. Capitals, hyphens and a leading article do not count."""
        keys = _keys(headword)
        keys += [self._former[name] for name in keys if name in self._former]
        return next((self._by_key[name] for name in keys if name in self._by_key), None)

    @cached_property
    @_uncollected()
    def matcher(self) -> Matcher:
        """Finds the entries in a text."""
        # Headwords go first, so that on a tie a headword wins over another entry's variant.
        headwords = [(entry, entry.patterns[0]) for entry in self.entries]
        variants = [(entry, pattern) for entry in self.entries for pattern in entry.patterns[1:]]
        return Matcher(shape for entry, pattern in headwords + variants for shape in shapes(entry, pattern))

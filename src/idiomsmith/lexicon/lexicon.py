"""The built-in lexicon, with a user's files laid over it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from idiomsmith.lexicon import compiled
from idiomsmith.lexicon.compiled import Compiled
from idiomsmith.lexicon.entries import Entry, key
from idiomsmith.lexicon.filing import Filed, headwords_first
from idiomsmith.lexicon.matcher import Matcher
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.text import grammar

DATA = Path(__file__).parent / "data"


def _keys(headword: str) -> list[str]:
    """Its key, then the same with another leading article or none."""
    first, _, rest = (own := key(headword)).partition(" ")
    bare = rest if first in grammar.ARTICLES else own
    return [own, bare, *(f"{article} {bare}" for article in sorted(grammar.ARTICLES))]


@cache
def built_in() -> "Lexicon":
    """The entries that the package ships."""
    return Lexicon(base=compiled.load(sorted(DATA.glob("*.toml"))))


@cache
def retired() -> frozenset[str]:
    """The keys of former built-in headwords that are no expressions. Settings may still name them."""
    return frozenset(key for line in (DATA / "retired.txt").read_text("utf-8").splitlines() for key in _keys(line))


class Lexicon:
    """Entries by headword. A later entry replaces an earlier one with the same headword, or a former one."""

    def __init__(self, entries: Iterable[Entry] = (), base: Compiled | None = None) -> None:
        self._base = base
        self._by_key: dict[str, Entry | None] = dict.fromkeys(base.keys if base else ())  # None: it is in the base
        self._former = dict(base.former if base else {})  # the key of each former headword, and that of its entry
        self._add(entries)

    def _add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.own and (earlier := self.get(entry.headword)):
                entry = self._replace(earlier, entry)
            self._by_key[key(entry.headword)] = entry
            self._former |= dict.fromkeys(map(key, entry.formerly), key(entry.headword))

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """All of them. Unpacking them takes a while, which `get` and the matcher spare."""
        return tuple(map(self._entry, self._by_key))

    def _entry(self, name: str) -> Entry:
        entry = self._by_key[name] or (self._base and self._base.entry(name))
        assert entry
        return entry

    def with_entries(self, entries: Iterable[Entry]) -> "Lexicon":
        """A lexicon with those entries laid over these."""
        lexicon = Lexicon(base=self._base)
        lexicon._by_key, lexicon._former = dict(self._by_key), dict(self._former)
        lexicon._add(entries)
        return lexicon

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
        return built_in().with_entries(own) if own else built_in()

    def get(self, headword: str) -> Entry | None:
        """The entry with that headword or former headword. Capitals, hyphens and a leading article do not count."""
        keys = _keys(headword)
        keys += [self._former[name] for name in keys if name in self._former]
        return next((self._entry(name) for name in keys if name in self._by_key), None)

    @property
    def identity(self) -> str:
        """A text that differs whenever the entries do."""
        return repr([self._base and self._base.digest, *filter(None, self._by_key.values())])

    @cached_property
    def matcher(self) -> Matcher:
        """Finds the entries in a text."""
        added = headwords_first(filter(None, self._by_key.values()))
        own = (shape for entry, place in added for shape in shapes(entry, entry.patterns[place]))
        return Matcher(own, self._in_base)

    def _in_base(self, word: str, present: set[str]) -> Sequence[Filed]:
        found = self._base.filed(word, present) if self._base else ()
        return [it for it in found if it[0].entry not in self._hidden] if found and self._hidden else found

    @cached_property
    def _hidden(self) -> frozenset[Entry]:
        """The base's entries that were replaced."""
        base = self._base
        return frozenset(base.entry(it) for it in base.keys if self._by_key.get(it, True)) if base else frozenset()

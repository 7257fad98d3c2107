"""Looking entries up by their words, and by what they mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from idiomsmith.api import Idiomsmith
from idiomsmith.lexicon.entries import FREQUENCIES, Entry, Sense, twins, unmarked
from idiomsmith.lexicon.lexicon import key
from idiomsmith.text import grammar
from idiomsmith.text.inflection import can_be, plural, verb_lemmas, verb_spellings

_MOST_BY_MEANING, _MOST_BY_SPELLING, _MOST_LISTED = 6, 3, 50
_LEAST_LIKENESS = 0.45  # the retriever gives about 0.3 to the nearest neighbours of nonsense


@dataclass(frozen=True)
class Meaning:
    """One sense of an idiom."""

    definition: str
    register: str
    substitutes: tuple[str, ...]
    example: str

    @classmethod
    def of(cls, sense: Sense) -> "Meaning":
        """The sense as a reader is shown it."""
        example = twins(sense.examples[0])[0].text if sense.examples else ""
        return cls(sense.definition, sense.register, sense.plain_words, example)


@dataclass(frozen=True)
class Hit:
    """An entry of the lexicon."""

    idiom: str
    level: str
    senses: tuple[Meaning, ...]


@dataclass(frozen=True)
class Hits:
    """The best entries, and how many there are in all."""

    total: int
    entries: tuple[Hit, ...]


@dataclass(frozen=True)
class Group:
    """Entries that were found in the same way."""

    title: str
    entries: tuple[Hit, ...]


class LexiconSearch:
    """The lexicon's text, laid out for searching."""

    def __init__(self, smith: Idiomsmith) -> None:
        self._smith, self._lexicon = smith, smith.lexicon
        self._rows = [
            (
                entry,
                _spaced(*entry.patterns),
                _spaced(*(word for sense in entry.senses for word in sense.substitutes)),
                _spaced(*(sense.definition for sense in entry.senses)),
            )
            for entry in self._lexicon.entries
        ]
        self._vocabulary = {word for _, *fields in self._rows for field in fields for word in field.split()}

    def find(self, query: str, top: int) -> Hits:
        """The entries that have the query's words."""
        found = [entry for entry, _ in self._by_words(query)]
        return Hits(len(found), _hits(found[:top]))

    def look_up(self, query: str) -> list[Group]:
        """The entries that have the query's words, those that mean it, and failing the first, those spelt like it."""
        found = self._by_words(query)
        named = [entry for entry, is_in_name in found if is_in_name]
        meant = self._by_meaning(query) + [entry for entry, is_in_name in found if not is_in_name]
        is_idiom = self._lexicon.get(query) is not None
        groups = {
            "With these words": named,
            "Spelt nearly the same": [] if found or not key(query) else self._suggested(query, _MOST_BY_SPELLING),
            "With this meaning": [] if is_idiom and " " in key(query) else meant,
        }
        seen: set[Entry] = set()
        listed = []
        for title, entries in groups.items():
            if new := [entry for entry in dict.fromkeys(entries) if entry not in seen][:_MOST_LISTED]:
                listed.append(Group(title, _hits(new)))
                seen.update(new)
        return listed

    def _by_words(self, query: str) -> list[tuple[Entry, bool]]:
        """Each entry, and whether the words are in the idiom itself.

        First the idiom in any inflection, then whole words before beginnings, and headwords before meanings.
        Last come idioms that are only a part of the query.
        """
        wanted = key(query).split()
        if not wanted:
            return []
        matches = self._lexicon.matcher.find(query)
        whole = (match.entry for match in matches if key(query[match.start : match.end]) == key(query))
        named = {self._lexicon.get(query), *whole}
        phrase, forms = f" {' '.join(wanted)} ", [[f" {form} " for form in _forms(word)] for word in wanted]
        loosely = [[f" {word}", *spellings] for word, spellings in zip(wanted, forms, strict=True)]
        tests = [[[phrase]], [[f" {word} "] for word in wanted], forms, loosely]
        ranks = {match.entry: (len(tests), 0) for match in matches} | {entry: (-1, 0) for entry in named if entry}
        for entry, *fields in self._rows:
            # A rude idiom is shown to those who ask for its words, and is not offered for a meaning.
            if entry not in named and (entry.suggestible or phrase in fields[0]):
                having = [(at, field) for at, field in enumerate(fields) if _has(field, loosely)]
                passed = ((rank, at) for rank, test in enumerate(tests) for at, field in having if _has(field, test))
                if having:
                    ranks[entry] = next(passed)
        best = sorted(ranks, key=lambda entry: (ranks[entry], FREQUENCIES.index(entry.frequency), entry.headword))
        return [(entry, ranks[entry][1] == 0) for entry in best]

    def _by_meaning(self, query: str) -> list[Entry]:
        """A retriever has neighbours for anything, so it is asked only about English words."""
        telling = set(key(query).split()) - grammar.FUNCTION_WORDS
        if not any(word in self._vocabulary or _is_english(word) for word in telling):
            return []
        return self._suggested(query, _MOST_BY_MEANING, meaning=True)

    def _suggested(self, query: str, top: int, meaning: bool = False) -> list[Entry]:
        near = self._smith.explain(query, top=top, meaning=meaning).suggestions
        return [entry for it in near if it.score >= _LEAST_LIKENESS and (entry := self._lexicon.get(it.idiom))]


def _spaced(*phrases: str) -> str:
    return f" {key(unmarked(' '.join(phrases)))} "


def _has(field: str, pieces: list[list[str]]) -> bool:
    """Whether the field has one spelling of each piece."""
    return all(any(spelling in field for spelling in spellings) for spellings in pieces)


def _forms(word: str) -> Iterator[str]:
    """The word in every form that it has as a verb or a noun."""
    yield from (word, plural(word))
    yield from (word[:-cut] for cut in (1, 2) if len(word) > 3 and plural(word[:-cut]) == word)
    for lemma in verb_lemmas(word):
        yield from verb_spellings(lemma)


def _is_english(word: str) -> bool:
    return bool(verb_lemmas(word)) or any(can_be("noun", form) or can_be("adj", form) for form in _forms(word))


def _hits(entries: Iterable[Entry]) -> tuple[Hit, ...]:
    return tuple(Hit(entry.headword, entry.level, tuple(map(Meaning.of, entry.senses))) for entry in entries)

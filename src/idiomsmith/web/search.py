"""Looking entries up by their words."""

from dataclasses import dataclass

from idiomsmith.lexicon.entries import FREQUENCIES, Entry, Sense, twins, unmarked
from idiomsmith.lexicon.lexicon import Lexicon, key


@dataclass(frozen=True)
class Meaning:
    definition: str
    register: str
    substitutes: tuple[str, ...]
    example: str

    @classmethod
    def of(cls, sense: Sense) -> "Meaning":
        example = twins(sense.examples[0])[0].text if sense.examples else ""
        return cls(sense.definition, sense.register, sense.plain_words, example)


@dataclass(frozen=True)
class Hit:
    idiom: str
    level: str
    senses: tuple[Meaning, ...]


@dataclass(frozen=True)
class Hits:
    total: int
    entries: tuple[Hit, ...]


def _spaced(*phrases: str) -> str:
    return f" {key(unmarked(' '.join(phrases)))} "


class LexiconSearch:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rows = [
            (
                entry,
                _spaced(*entry.patterns),
                _spaced(*(word for sense in entry.senses for word in sense.substitutes)),
                _spaced(*(sense.definition for sense in entry.senses)),
            )
            for entry in lexicon.entries
        ]

    def find(self, query: str, top: int) -> Hits:
        """The idiom itself in any inflection, then whole words before beginnings, and headwords before meanings."""
        wanted = key(query).split()
        if not wanted:
            return Hits(0, ())
        named = {self._lexicon.get(query), *(match.entry for match in self._lexicon.matcher.find(query))}
        tests = [[f" {' '.join(wanted)} "], [f" {word} " for word in wanted], [f" {word}" for word in wanted]]
        ranks: dict[Entry, int] = {}
        for entry, *fields in self._rows:
            passed = (all(piece in field for piece in test) for test in tests for field in fields)
            rank = 0 if entry in named else next((rank for rank, ok in enumerate(passed, 1) if ok), None)
            # A rude idiom is shown to those who ask for its words, and is not offered for a meaning.
            if rank is not None and (rank == 0 or entry.suggestible or tests[0][0] in fields[0]):
                ranks[entry] = rank
        best = sorted(ranks, key=lambda entry: (ranks[entry], FREQUENCIES.index(entry.frequency), entry.headword))
        hits = (Hit(entry.headword, entry.level, tuple(map(Meaning.of, entry.senses))) for entry in best[:top])
        return Hits(len(ranks), tuple(hits))

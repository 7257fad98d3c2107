"""One direction of a parallel corpus, as a system is shown it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from idiomsmith.lab.corpora import bio
from idiomsmith.lab.corpora.records import Pair, Words, detokenise

Direction = Literal["s2i", "i2s"]  # the paper's names for "towards idioms" and "towards plain words"
SIDES: dict[Direction, tuple[str, str]] = {"s2i": ("literal", "idiomatic"), "i2s": ("idiomatic", "literal")}


def text(words: Sequence[str]) -> str:
    return detokenise(" ".join(words)).text


@dataclass(frozen=True, slots=True)
class Query:
    """A sentence to rewrite."""

    words: Words
    idiom: str  # the headword of the idiom in it; empty towards idioms, where that is the answer

    @property
    def text(self) -> str:
        return text(self.words)


@dataclass(frozen=True, slots=True)
class Case:
    """A query with its answers."""

    query: Query
    target: Words
    labels: Words  # B, I or O for each of the query's words
    idiom: str
    sense: str

    @classmethod
    def of(cls, pair: Pair, direction: Direction) -> "Case":
        source, target = SIDES[direction]
        query = Query(pair.words(source), pair.headword if direction == "i2s" else "")
        return cls(query, pair.words(target), bio.derive(pair)[source], pair.headword, pair.sense)

    @property
    def reference(self) -> str:
        return text(self.target)


@dataclass(frozen=True)
class Task:
    """It holds no test sentence."""

    direction: Direction
    train: Sequence[Case]  # shuffled, so that any prefix is a sample
    dev: Sequence[Case]
    senses: Mapping[str, Sequence[str]]  # the whole corpus's dictionary, by headword

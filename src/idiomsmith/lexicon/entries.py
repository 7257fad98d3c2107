"""A lexicon's entries."""

import re
from dataclasses import dataclass, field

from idiomsmith.text.context import Context

ROLES = ("verb", "noun", "modifier", "clause")
LEVELS = ("opaque", "everyday")
FREQUENCIES = ("common", "occasional", "rare")
REGISTERS = ("neutral", "informal", "formal", "dated", "vulgar", "offensive")
EXAMPLE = re.compile(r"([^\[\]]*)\[([^\[\]|]+)\|([^\[\]|]+)\]([^\[\]]*)")
LITERAL = re.compile(r"([^\[\]]*)\[([^\[\]|]+)\]([^\[\]]*)")


def unmarked(pattern: str) -> str:
    """A headword or substitute as people read it."""
    return pattern.replace("~", "").replace("=", "")


def twins(example: str) -> tuple[Context, Context]:
    """The figurative and the plain reading of `It was [a piece of cake|very easy].`"""
    found = EXAMPLE.fullmatch(example)
    if found is None:
        raise ValueError(f"{example!r} has no [idiom|plain words]")
    left, figurative, plain, right = found.groups()
    return Context(left, figurative, right), Context(left, plain, right)


@dataclass(frozen=True, eq=False)
class Sense:
    definition: str
    substitutes: tuple[str, ...]
    register: str = "neutral"
    examples: tuple[str, ...] = ()
    # Substitutes that replace the idiom together with a preposition after it.
    with_preposition: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def plain_words(self) -> tuple[str, ...]:
        """The substitutes as people read them."""
        return tuple(map(unmarked, self.substitutes))

    @property
    def suggestible(self) -> bool:
        return self.register not in ("vulgar", "offensive")


@dataclass(frozen=True, eq=False)
class Entry:
    patterns: tuple[str, ...]  # the headword and its variants, with their marks
    senses: tuple[Sense, ...]
    role: str
    level: str = "opaque"
    frequency: str = "common"
    literal: tuple[str, ...] = ()  # sentences in which the words are meant literally
    own: bool = False  # from a user's file

    @property
    def headword(self) -> str:
        return unmarked(self.patterns[0])

    @property
    def suggestible(self) -> bool:
        """A reader may hear any sense, so one rude sense keeps the whole idiom from being suggested."""
        return all(sense.suggestible for sense in self.senses)

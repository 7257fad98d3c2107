"""A lexicon's entries."""

import re
from dataclasses import dataclass, field

from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words

ROLES = ("verb", "noun", "modifier", "clause")
LEVELS = ("opaque", "everyday")
KINDS = ("idiom", "phrasal verb", "word", "saying")
FREQUENCIES = ("common", "occasional", "rare")
REGISTERS = ("neutral", "informal", "formal", "dated", "vulgar", "offensive")
EXAMPLE = re.compile(r"([^\[\]]*)\[([^\[\]|]+)\|([^\[\]|]+)\]([^\[\]]*)")
LITERAL = re.compile(r"([^\[\]]*)\[([^\[\]|]+)\]([^\[\]]*)")


def key(headword: str) -> str:
    """What two spellings of one headword share: capitals, hyphens and marks do not count."""
    return " ".join(word for word in words(headword) if word[:1].isalnum())


def unmarked(pattern: str) -> str:
    """A headword or substitute as people read it."""
    return pattern.replace("~", "").replace("=", "")


def twins(example: str) -> tuple[Context, Context]:
    """The figurative and the plain reading of `It was [a piece of cake|very easy].` A term's are alike."""
    if term := LITERAL.fullmatch(example):
        return Context(*term.groups()), Context(*term.groups())
    found = EXAMPLE.fullmatch(example)
    if found is None:
        raise ValueError(f"{example!r} has no [idiom|plain words]")
    left, figurative, plain, right = found.groups()
    return Context(left, figurative, right), Context(left, plain, right)


@dataclass(frozen=True, eq=False)
class Sense:
    """One meaning of an entry."""

    definition: str
    substitutes: tuple[str, ...]
    register: str = "neutral"
    examples: tuple[str, ...] = ()
    # Substitutes that replace the idiom together with a preposition after it.
    with_preposition: dict[str, tuple[str, ...]] = field(default_factory=dict)
    id: str = ""  # by which models and labels know the sense, however it is reworded
    formerly: tuple[str, ...] = ()  # the ids of senses that were merged into this one
    term: bool = False  # a field's own name for a thing, which is never flagged or rewritten
    level: str | None = None  # where it differs from the entry's

    @property
    def ids(self) -> tuple[str, ...]:
        """The id, and those by which older models and labels know the sense."""
        return (self.id, *self.formerly)

    @property
    def plain_words(self) -> tuple[str, ...]:
        """The substitutes as people read them."""
        return tuple(map(unmarked, self.substitutes))

    @property
    def is_state(self) -> bool:
        """Whether it says what its subject is, or undergoes: `fall for` is `be tricked by`, and not `trick`."""
        return self.definition.startswith("to be ") or any(it.startswith("be ") for it in self.substitutes[:1])

    @property
    def is_rude(self) -> bool:
        """Whether it is vulgar or offensive."""
        return self.register in ("vulgar", "offensive")


@dataclass(frozen=True, eq=False)
class Entry:
    """An idiom, with its patterns and its senses."""

    patterns: tuple[str, ...]  # the headword and its variants, with their marks
    senses: tuple[Sense, ...]
    role: str
    level: str = "opaque"
    frequency: str = "common"
    literal: tuple[str, ...] = ()  # sentences in which the words are meant literally
    own: bool = False  # from a user's file
    formerly: tuple[str, ...] = ()  # the headwords of entries that were merged into this one
    kind: str = "idiom"

    @property
    def headword(self) -> str:
        """The entry's name, as people read it."""
        return unmarked(self.patterns[0])

    @property
    def names(self) -> tuple[str, ...]:
        """The headword, and those by which older settings, lexicons and models know the entry."""
        return (self.headword, *self.formerly)

    @property
    def suggestible(self) -> bool:
        """A reader may hear any sense, so one rude sense keeps the whole idiom from being suggested."""
        return not any(sense.is_rude for sense in self.senses) and not all(sense.term for sense in self.senses)

    @property
    def definitions(self) -> tuple[str, ...]:
        """Those of its senses, as the detector reads them."""
        return tuple(f"term: {sense.definition}" if sense.term else sense.definition for sense in self.senses)

    def level_of(self, sense: Sense) -> str:
        """How hard the entry is in one of its senses."""
        return sense.level or self.level

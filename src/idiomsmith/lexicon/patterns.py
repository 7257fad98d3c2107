"""The pattern language of headwords and variants, compiled to sequences of words and slots.

`a/b` is either word, `(word)` is optional, `~word` inflects, and `=word` is itself rather than a slot.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

from idiomsmith.text import grammar
from idiomsmith.text.inflection import can_be, plural, verb_lemmas, verb_spellings
from idiomsmith.text.tokens import words

Kind = Literal["word", "object", "possessive", "reflexive"]
SLOTS: dict[str, Kind] = {
    "someone": "object",
    "somebody": "object",
    "something": "object",
    "someone's": "possessive",
    "somebody's": "possessive",
    "something's": "possessive",
    "one's": "possessive",
    "oneself": "reflexive",
}
_MOST_OPTIONS = 6


@dataclass(frozen=True, slots=True)
class Element:
    kind: Kind
    written: str  # the slot's name, or the word (the first of its alternatives)
    spellings: frozenset[str] = frozenset()
    verbs: tuple[str, ...] = ()  # the lemmas, if the word is conjugated
    plurals: frozenset[str] = frozenset()
    after_comma: bool = False

    @property
    def is_content(self) -> bool:
        return self.kind == "word" and (bool(self.verbs) or self.written not in grammar.FUNCTION_WORDS)


def check_pattern(pattern: str) -> None:
    bare = re.sub(r"\([^()]+\)", "", pattern)
    if "(" in bare or ")" in bare or pattern.count("(") > _MOST_OPTIONS:
        raise ValueError(f"{pattern!r} must have paired, unnested brackets, and at most {_MOST_OPTIONS} pairs")
    if not any(chunk not in SLOTS and re.search(r"[^\W_]", chunk) for chunk in bare.split()):
        raise ValueError(f"{pattern!r} must have a word that is neither optional nor a slot")


def compile_pattern(pattern: str, role: str) -> Iterator[tuple[Element, ...]]:
    """One sequence for each way of reading the pattern."""
    pieces = re.split(r"\(([^()]*)\)", pattern)
    for chosen in product(*((piece, "") if at % 2 else (piece,) for at, piece in enumerate(pieces))):
        chunks = "".join(chosen).split()
        last = len(chunks) - 1
        options = [
            _readings(chunk, role, at == 0, at > 0 and chunks[at - 1][-1] in ",;:", role == "noun" and at == last)
            for at, chunk in enumerate(chunks)
        ]
        for reading in product(*options):
            yield tuple(element for elements in reading for element in elements)


@cache
def _readings(chunk: str, role: str, first: bool, after_comma: bool, is_head: bool) -> list[tuple[Element, ...]]:
    """Single words among the alternatives share one element; a slot or a compound is a reading of its own."""
    inflects = "~" in chunk
    conjugated = (role == "verb" and first) or (inflects and role != "noun")
    readings: list[tuple[Element, ...]] = []
    singles: list[str] = []
    for option in chunk.replace("~", "").strip(",;:.!?").split("/"):
        parts = [word for word in words(option.lstrip("=")) if word[:1].isalnum() or word in ("'s", "'d")]
        if option in SLOTS:
            readings.append((Element(SLOTS[option], option, after_comma=after_comma),))
        elif len(parts) == 1:
            singles += parts
        else:  # `cherry-pick` conjugates its end, and `isn't` its beginning
            moving = len(parts) - 1 if "-" in option else 0
            readings.append(
                tuple(
                    _word(
                        [part],
                        conjugated and at == moving,
                        (inflects or is_head) and at == moving,
                        "," in option if at else after_comma,
                        compound=inflects and "-" in option,
                    )
                    for at, part in enumerate(parts)
                )
            )
    if singles:
        readings.insert(0, (_word(singles, conjugated, inflects or is_head, after_comma),))
    return readings


def lemma_of(word: str) -> str | None:
    """The verb that a word marked `~` is a form of; a base form wins."""
    lemmas = verb_lemmas(word)
    return word if word in lemmas else lemmas[0] if lemmas else None


def _word(options: list[str], conjugated: bool, counted: bool, after_comma: bool, compound: bool = False) -> Element:
    spellings = set(options)
    verbs = tuple(lemma_of(word) or word for word in options) if conjugated else ()
    for lemma in verbs:
        spellings |= verb_spellings(lemma)
    nouns = [word for word in options if counted and (compound or word not in grammar.FUNCTION_WORDS)]  # `hang-ups`
    plurals = frozenset(plural(word) for word in nouns if not conjugated or can_be("noun", word)) - spellings
    if spellings & {"a", "an"}:
        spellings |= {"a", "an"}
    if spellings & {"is", "has", "'s"}:
        spellings |= {"'s"} if spellings != {"'s"} else {"is"}
    if spellings & {"had", "would"}:
        spellings.add("'d")
    return Element("word", options[0], frozenset(spellings | plurals), verbs, plurals, after_comma)

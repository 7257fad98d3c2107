"""Laying one shape over the words at one place. Every gap and slot is bounded, so this takes constant time."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from idiomsmith.lexicon.patterns import Element
from idiomsmith.lexicon.shapes import Shape
from idiomsmith.text import grammar
from idiomsmith.text.inflection import can_be, plural, verb_forms, verb_lemmas

LONGEST_SLOT = 5
LONGEST_GAP = 4
_QUOTES = frozenset("\"'")
_OPENERS = grammar.DETERMINERS | set(grammar.POSSESSIVES)
_NOT_IN_OBJECT = (
    grammar.AUXILIARIES - {"'s"}
    | grammar.SUBJECTS
    | grammar.CONJUNCTIONS
    | grammar.PREPOSITIONS
    | grammar.PARTICLES
    | {"not"}
)
_PRONOUNS = frozenset(grammar.OBJECTS + grammar.REFLEXIVES)
_PASSIVE = grammar.BE | grammar.GET | {"gotten"}


class Step(NamedTuple):
    """The words `start:stop` as an element's own, as inserted before it, or as a passive's auxiliaries."""

    kind: Literal["element", "swapped", "inserted", "auxiliary"]
    element: Element
    start: int
    stop: int


def align(shape: Shape, words: Sequence[str], start: int) -> list[Step] | None:
    """The reading that takes the fewest liberties, if there is any."""
    if shape.voice == "slot-passive" and not follows_passive_auxiliary(words, start):
        return None
    if words[start] == "'s" and not _is_shortened_verb(shape.elements[0], words, start):
        return None
    loose = sum(element.is_content for element in shape.elements) > 1
    return min(_extend(shape, words, 0, start, loose, 2), key=liberties, default=None)


def liberties(steps: list[Step]) -> int:
    return sum(max(1, step.stop - step.start) for step in steps if step.kind in ("inserted", "swapped"))


def follows_passive_auxiliary(words: Sequence[str], at: int) -> bool:
    before = [word for word in words[max(0, at - 3) : at] if not grammar.is_adverb(word)]
    return bool(before) and before[-1] in _PASSIVE


def _is_shortened_verb(element: Element, words: Sequence[str], at: int) -> bool:
    """`'s` is no verb in `let's`, and stands for `has` only before a participle."""
    if words[at - 1 : at] == ["let"]:
        return False
    return "is" in element.spellings or any("participle" in verb_forms(word) for word in words[at + 1 : at + 3])


def _extend(shape: Shape, words: Sequence[str], index: int, at: int, loose: bool, spare: int) -> Iterator[list[Step]]:
    """Ways to finish from element `index` at word `at`, with at most `spare` more insertions or swaps."""
    if index == len(shape.elements):
        yield []
        return
    element = shape.elements[index]
    for gap in _gaps(shape, index, words, at, loose) if index else [None]:
        begin = gap.stop if gap else at
        left = spare - (gap is not None and gap.kind == "inserted")
        for step in _steps(element, words, begin, _swaps(shape, index, loose)):
            if (remaining := left - (step.kind == "swapped")) >= 0:
                for rest in _extend(shape, words, index + 1, step.stop, loose, remaining):
                    yield [gap, step, *rest] if gap else [step, *rest]


def _swaps(shape: Shape, index: int, loose: bool) -> frozenset[str]:
    """The words that may stand in for an element; an empty one means that it may be left out."""
    element, last = shape.elements[index], len(shape.elements) - 1
    if not loose or element.kind != "word":
        return frozenset()
    if element.written in grammar.ARTICLES and 0 < index < last:
        needed = element.written == "the" and sum(other.is_content for other in shape.elements) < 3
        return _OPENERS | grammar.QUANTIFIERS - grammar.NUMERALS | (set() if needed else {""})
    if element.written == "'s" and index < last:
        return frozenset({""})
    if element.is_content and not element.verbs and shape.entry.role == "verb" and can_be("noun", element.written):
        return frozenset({plural(element.written)})
    return frozenset()


def _steps(element: Element, words: Sequence[str], at: int, swaps: frozenset[str]) -> Iterator[Step]:
    ahead = words[at : at + LONGEST_SLOT]
    if not ahead:
        return
    word = ahead[0]
    if element.kind == "word":
        if word in element.spellings:
            yield Step("element", element, at, at + 1)
        elif word in swaps:
            yield Step("swapped", element, at, at + 1)
        elif "" in swaps:
            yield Step("swapped", element, at, at)
    elif element.kind == "reflexive":
        if word in grammar.REFLEXIVES:
            yield Step("element", element, at, at + 1)
    else:
        owner = element.kind == "possessive"
        if owner and word in grammar.POSSESSIVES:
            yield Step("element", element, at, at + 1)
        for size in range(1, len(ahead) + 1):
            if _is_owner(ahead[:size]) if owner else _is_object(ahead[:size]):
                yield Step("element", element, at, at + size)


def _is_owner(words: Sequence[str]) -> bool:
    return words[-1] == "'s" and _is_noun_phrase(words[:-1], False) and words[-2] not in grammar.NEVER_OWNERS


def _is_object(words: Sequence[str]) -> bool:
    return words[-1] != "'s" and _is_noun_phrase(words, True)


def _is_noun_phrase(words: Sequence[str], pronoun_allowed: bool) -> bool:
    if not words:
        return False
    if len(words) == 1 and (words[0] in _PRONOUNS or words[0] in ("this", "that", "these", "those")):
        return pronoun_allowed
    if words[0] in _PRONOUNS and words[1:] in (["all"], ["both"]):
        return True
    if "of" in words[1:-1]:
        at = words.index("of", 1)
        return _is_noun_phrase(words[:at], False) and _is_noun_phrase(words[at + 1 :], True)
    inner = words[1:] if words[0] != "all" else words[2:]
    return (
        words[0] != "'s"
        and words[-1] not in _OPENERS
        and not (grammar.is_adverb(words[-1]) and not can_be("noun", words[-1]))
        and all((word.isalnum() or word == "'s") and word not in _NOT_IN_OBJECT for word in words)
        and not any(word in _PRONOUNS and word != "her" for word in words)
        and not any(word in _OPENERS for word in inner)
    )


def _gaps(shape: Shape, index: int, words: Sequence[str], at: int, loose: bool) -> Iterator[Step | None]:
    """What may stand between an element and the one before it."""
    previous, element = shape.elements[index - 1 : index + 1]
    ahead = words[at : at + LONGEST_GAP]
    if shape.voice == "noun-passive" and element.verbs:
        for size, word in enumerate(ahead, 1):
            if word not in grammar.AUXILIARIES | _PASSIVE | {"to"} and not grammar.is_adverb(word):
                break
            if follows_passive_auxiliary(words, at + size):
                yield Step("auxiliary", element, at, at + size)
        return
    yield None
    if ahead and (ahead[0] in _QUOTES or (ahead[0] in ",;:-–—" and (element.after_comma or _pauses(shape, element)))):
        yield Step("auxiliary", element, at, at + 1)
    if index == 1 and previous.written == "have" and ahead[:1] == ["got"]:  # `he's got a screw loose`
        yield Step("auxiliary", element, at, at + 1)
    takes_modifiers = element.is_content and not element.verbs and previous.written not in ("and", "or", "to")
    if takes_modifiers and loose and previous.verbs and (size := _quantity(ahead)):
        yield Step("inserted", element, at, at + size)
    for size, word in enumerate(ahead, 1):
        if takes_modifiers:
            fits = _modifies(word, previous, size, loose)
        else:
            verb_first = bool(previous.verbs) and previous.written != "be" and shape.entry.role == "verb"
            fits = size <= 2 and element.kind == "word" and (loose or verb_first or bool(previous.verbs))
            fits = fits and (grammar.is_adverb(word) or (bool(element.verbs) and word in grammar.AUXILIARIES))
        if not fits:
            break
        yield Step("inserted", element, at, at + size)


def _quantity(words: Sequence[str]) -> int:
    """How many of the words are a quantity, such as `a whole lot of`."""
    size = words.index("of") + 1 if "of" in words[1:] else 0
    if size < 2 or words[size - 2] not in grammar.AMOUNTS:
        return 0
    opening = grammar.ARTICLES | grammar.QUANTIFIERS | grammar.INTENSIFIERS
    return size if all(word in opening or can_be("adj", word) for word in words[: size - 2]) else 0


def _pauses(shape: Shape, element: Element) -> bool:
    """People punctuate sayings and lists as they please."""
    return len(shape.elements) > 3 and (shape.entry.role == "clause" or element.written in ("and", "but"))


def _modifies(word: str, previous: Element, position: int, loose: bool) -> bool:
    """Whether `word` can be the `position`th of the words inserted before a noun or adjective."""
    if word in grammar.NUMERALS and previous.written in ("a", "an"):  # what is counted is real: `lift two fingers`
        return False
    if previous.is_content and not previous.verbs:  # inside `red herring`
        return position == 1 and word in grammar.INTENSIFIERS
    if not loose:
        return (
            position == 1
            and word not in grammar.FUNCTION_WORDS
            and (can_be("adj", word) or word in grammar.INTENSIFIERS)
        )
    if word in _OPENERS:
        return position == 1 and (bool(previous.verbs) or previous.written in grammar.PREPOSITIONS) and word != "that"
    if word in grammar.QUANTIFIERS or grammar.is_adverb(word):
        return True
    if position > 3 or not word.isalnum() or word in grammar.FUNCTION_WORDS:
        return False
    return can_be("adj", word) or (position < 3 and not (word.endswith("s") and verb_lemmas(word)))

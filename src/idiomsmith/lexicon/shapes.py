"""The shapes in which a pattern can appear in a sentence: active, passive, and with an object outside the idiom."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.patterns import Element, compile_pattern
from idiomsmith.text import grammar
from idiomsmith.text.inflection import conjugate

# noun-passive: `the beans were spilled`; slot-passive: `he was taken for a ride`
Voice = Literal["active", "noun-passive", "slot-passive"]


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    entry: Entry
    elements: tuple[Element, ...]
    voice: Voice = "active"
    object_follows: bool = False  # `tick off` from `tick off someone`
    article: str = ""  # a leading article, which the text may leave out or change


def shapes(entry: Entry, pattern: str) -> Iterator[Shape]:
    for elements in compile_pattern(pattern, entry.role):
        if not any(element.kind == "word" for element in elements):
            continue
        object_follows = elements[-1].kind == "object"
        elements = elements[elements[0].kind == "object" : len(elements) - object_follows]
        article = ""
        if elements[0].written in grammar.ARTICLES and _stands_alone(entry, elements[1:]):
            article, elements = elements[0].written, elements[1:]
        shape = Shape(entry, elements, "active", object_follows, article)
        yield shape
        if entry.role == "noun" and elements[0].written in ("a", "an") and len(elements) > 2:
            yield from _plurals(entry, elements)
        if entry.role == "verb" and len(elements) > 2 - object_follows - elements[-1].is_content and elements[0].verbs:
            yield from _passives(shape)


def _stands_alone(entry: Entry, elements: tuple[Element, ...]) -> bool:
    """`piece of cake` and `catnap` are still idioms without their articles, but `pits` is not."""
    is_closed_up = len(elements) == 1 and elements[0].written not in entry.headword.lower().split()  # `rockstar`
    is_distinctive = entry.kind == "word" or not entry.literal or is_closed_up
    if entry.role == "noun" and is_distinctive and entry.patterns[0].startswith(("a ", "an ")):
        return any(element.is_content for element in elements)
    return len(elements) > 1 and elements[0].is_content and sum(element.is_content for element in elements) > 1


def _plurals(entry: Entry, elements: tuple[Element, ...]) -> Iterator[Shape]:
    """`hang-ups` and `caps on` need no article to tell them."""
    article, *rest = elements
    for at, element in enumerate(rest):
        if element.plurals:
            plural = replace(element, spellings=element.plurals)
            yield Shape(entry, (*rest[:at], plural, *rest[at + 1 :]), article=article.written)


def _passives(shape: Shape) -> Iterator[Shape]:
    verb, *rest = shape.elements
    if not rest or verb.written in ("be", "have", "get", "go", "come"):
        return
    participle = replace(
        verb, spellings=frozenset(word for lemma in verb.verbs for word in conjugate(lemma)["participle"])
    )
    if rest[0].kind == "object":
        yield replace(shape, elements=(participle, *rest[1:]), voice="slot-passive")
        return
    opened = rest[0].kind == "possessive" or rest[0].written in grammar.DETERMINERS
    stop = next((at for at in range(opened, len(rest)) if not rest[at].is_content), len(rest))
    if stop > opened:
        article = rest[0].written if rest[0].written in grammar.ARTICLES else ""
        elements = (*rest[bool(article) : stop], participle, *rest[stop:])
        yield replace(shape, elements=elements, voice="noun-passive", article=article)

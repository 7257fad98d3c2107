"""Wrong answers: idioms that are built like the right one and fit its grammar, but mean something else."""

import random
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.patterns import SLOTS
from idiomsmith.lexicon.rendering import Place, render
from idiomsmith.lexicon.wordings import templates
from idiomsmith.study.lesson import Item
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import frame
from idiomsmith.text.inflection import governor, indefinite_article, verb_lemmas
from idiomsmith.text.tokens import words
from idiomsmith.verbs.resources import Resources

_SPARE = 3  # times as many are drawn as are needed, and those nearest in meaning are dropped
_SYNONYMS = 0.55  # the cosine of two meanings above which they are kept out of one set
_UNTELLING = grammar.FUNCTION_WORDS | grammar.ADVERBS | grammar.DEGREES | SLOTS.keys()


class Rivals:
    """Draws from a lexicon's common idioms, in an order that `chance` decides."""

    def __init__(self, resources: Resources, chance: random.Random) -> None:
        self._chance = chance
        self._pool = [it for it in resources.lexicon.entries if it.suggestible and it.frequency == "common"]
        self._vector = cache(lambda sense: resources.models.retriever().text_vector(_gist(sense)))
        self._telling = cache(_telling)

    def are_alike(self, one: Item, other: Item) -> bool:
        """Whether a learner could fairly give one idiom the other's meaning."""
        if one.entry is other.entry or one.sense.definition == other.sense.definition:
            return True
        if not _plain_words(one.entry).isdisjoint(_plain_words(other.entry)):
            return True
        return bool(self._vector(one.sense) @ self._vector(other.sense) > _SYNONYMS)

    def for_gap(self, match: Match, sense: Sense, sentence: Context, count: int) -> list[str]:
        """Wrong wordings for the place of a match. Fewer, where the lexicon has too few of its build."""
        drawn: dict[Entry, str] = {}
        for entry in self._drawn([match.entry], match.entry.role):
            is_apart = not any(self._share_words(entry, other) for other in drawn)
            if is_apart and (wording := _wording(entry, match, sentence)):
                drawn[entry] = wording
            if len(drawn) == _SPARE * count:
                break
        return [drawn[entry] for entry in self._farthest(drawn, [sense])[:count]]

    def meanings(self, entries: list[Entry], senses: list[Sense], count: int) -> list[str]:
        """Definitions that belong to none of the entries, and are worded like theirs."""
        drawn = islice(self._drawn(entries, self._chance.choice(entries).role), _SPARE * count)
        return [_meanings(entry)[0].definition for entry in self._farthest(drawn, senses)[:count]]

    def _share_words(self, one: Entry, other: Entry) -> bool:
        """Whether the two have a telling word in common, in any meaning or in the idioms themselves."""
        return one is other or not self._telling(one).isdisjoint(self._telling(other))

    def _drawn(self, answers: list[Entry], role: str) -> Iterator[Entry]:
        alike = [entry for entry in self._pool if entry.role == role]
        self._chance.shuffle(alike)
        alike.sort(key=lambda entry: (entry.kind != answers[0].kind, entry.level != answers[0].level))
        return (entry for entry in alike if not any(self._share_words(entry, answer) for answer in answers))

    def _farthest(self, entries: Iterable[Entry], senses: list[Sense]) -> list[Entry]:
        """The entries, the least like any of the senses first."""
        meant = np.stack([self._vector(sense) for sense in senses])
        return sorted(entries, key=lambda entry: max((meant @ self._vector(it)).max() for it in _meanings(entry)))


def _meanings(entry: Entry) -> list[Sense]:
    return [sense for sense in entry.senses if not sense.term]


def _plain_words(entry: Entry) -> set[str]:
    return {plain for sense in entry.senses for plain in sense.plain_words}


def _gist(sense: Sense) -> str:
    return "; ".join([sense.definition, *sense.plain_words])


def _telling(entry: Entry) -> frozenset[str]:
    spelt = words(" ".join([entry.headword, *map(_gist, _meanings(entry))]))
    telling = [word for word in spelt if word.isalpha() and word not in _UNTELLING]
    return frozenset(lemma for word in telling for lemma in verb_lemmas(word) or [word])


def _wording(entry: Entry, match: Match, sentence: Context) -> str | None:
    """The entry as it would stand in the match's place. None where its grammar would give it away."""
    chunks, own = next(templates(entry)).split(), words(sentence.phrase)
    if match.shape.object_follows and SLOTS.get(chunks[-1]) == "object":
        chunks = chunks[:-1]
    if chunks[0] in grammar.ARTICLES and match.shape.article and own[0] not in grammar.ARTICLES:
        chunks = chunks[1:]  # `no [walk in the park]`
    template = " ".join(chunks)
    inflects = "~" in template  # a noun takes a plural there; in a verb's pattern it may be either kind of word
    if not SLOTS.keys().isdisjoint(chunks) or (inflects if entry.role == "verb" else match.plural and not inflects):
        return None
    # Where the answer's spelling leaves its form open, as `cut` does, a rival must be right in each.
    places = [Place(form, match.plural and entry.role == "noun") for form in match.forms or [None]]
    wordings = {wording for place in places for wording in render(template, entry.role, place)}
    if len(wordings) != 1:
        return None
    rival = Context(sentence.left, wordings.pop(), sentence.right)
    return rival.phrase if _build(rival) == _build(sentence) and _is_used_so(entry, sentence) else None


def _build(sentence: Context) -> tuple[object, ...]:
    """What a reader could tell of a phrase from the words around its gap."""
    own, before = words(sentence.phrase), "".join(words(sentence.left)[-1:])
    return (
        own[0] in grammar.ARTICLES,
        own[0] == "the",
        own[0] in grammar.PREPOSITIONS,
        own[0] in grammar.BE | grammar.MODALS | grammar.NEGATIONS,
        own[-1] in grammar.PREPOSITIONS - grammar.PARTICLES,
        " " in sentence.phrase,
        before in ("a", "an") and indefinite_article(sentence.phrase),
    )


def _is_used_so(entry: Entry, sentence: Context) -> bool:
    """Whether the entry's examples show it in such a place: with or without an object, after `be` or not."""
    examples = [twins(example)[0] for sense in _meanings(entry) for example in sense.examples]
    if entry.role == "verb":
        follows, seen = frame(sentence), set(map(frame, examples))
        return follows in seen or (follows != "object" and "nothing" in seen)
    return entry.role != "modifier" or _follows_be(sentence) in map(_follows_be, examples)


def _follows_be(sentence: Context) -> bool:
    return governor(words(sentence.left)) in grammar.BE

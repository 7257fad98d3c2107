"""`find`: the idioms in a text, whether each is meant figuratively, and in which sense."""

from dataclasses import dataclass

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.readings import about_idiom
from idiomsmith.results import Findings, Occurrence
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words
from idiomsmith.verbs.ranking import log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources, describe

FIGURATIVE = 0.5
_LEANING = -0.5  # nats towards leaving a match alone; tuned on dev
_LATER_SENSE = 0.8  # nats against each later sense: the lexicon lists the commonest first, which is meant 7 times in 10
_DESCRIPTION, _TEMPERATURE = 0.25, 0.03  # a sense's description beside its examples; tuned on held-out examples
_BARE = 2.0  # nats where no word around a match could show it to be literal, as in `She threw in the towel.`
_BARE_SENSE = 0.7  # how far the sense is then left to the lexicon's order
_OWN_ENTRY = 3.0  # nats for a user's entry that names no literal use: they added it to have it found
_UNTELLING = grammar.FUNCTION_WORDS | grammar.ADVERBS


@dataclass(frozen=True)
class Use:
    match: Match
    figurative: float
    senses: list[tuple[Sense, float]]  # with their probabilities, likeliest first

    def occurrence(self, text: str, threshold: float = FIGURATIVE) -> Occurrence:
        match = self.match
        return occurrence(text, match.start, match.end, match.entry, self.senses[0][0], self.figurative, threshold)


def about(entry: Entry) -> str:
    return about_idiom(entry.headword, entry.senses[0].definition, bool(entry.literal))


def judge(resources: Resources, text: str, match: Match) -> Use:
    entry, context = match.entry, Context.around(text, match.start, match.end)
    log_odds = resources.models.detector().log_odds(context, about(entry)) + _LEANING
    log_odds += _OWN_ENTRY * (entry.own and not entry.literal)
    bareness = _bareness(context)
    log_odds += _BARE * bareness
    senses = [(entry.senses[0], 1.0)]
    if len(entry.senses) > 1:
        vector = resources.models.retriever("explain").phrase_vector(context)
        fits = resources.derived(entry, lambda: _profiles(resources, entry)) @ vector / _TEMPERATURE
        fits *= 1 - _BARE_SENSE * bareness
        chances = np.exp(log_softmax(fits - _LATER_SENSE * np.arange(len(fits))))
        senses = sorted(zip(entry.senses, chances.tolist(), strict=True), key=lambda pair: -pair[1])
    return Use(match, sigmoid(log_odds), senses)


def _bareness(context: Context) -> float:
    """1 with no telling word near the phrase, a half with one, and otherwise 0."""
    window = context.window(14, 12)
    near = words(f"{window.left} {window.right}")
    return max(0.0, 1 - sum(word.isalpha() and word not in _UNTELLING for word in near) / 2)


def _profiles(resources: Resources, entry: Entry) -> np.ndarray:
    """A vector for each sense: its description, and the idiom as its examples use it."""
    retriever = resources.models.retriever("explain")
    profiles = []
    for sense in entry.senses:
        described = retriever.text_vector(describe(entry, sense))
        used = None if entry.own else retriever.prototype("figurative", entry.headword, sense.definition)
        if used is None:
            used = np.mean([retriever.phrase_vector(twins(it)[0]) for it in sense.examples] or [described], axis=0)
            used /= np.linalg.norm(used)
        profiles.append(_DESCRIPTION * described + (1 - _DESCRIPTION) * used)
    return np.stack(profiles)


def occurrence(
    text: str, start: int, end: int, entry: Entry, sense: Sense, score: float, threshold: float = FIGURATIVE
) -> Occurrence:
    return Occurrence(
        start=start,
        end=end,
        text=text[start:end],
        idiom=entry.headword,
        figurative=score >= threshold,
        score=round(score, 3),
        definition=sense.definition,
        level=entry.level,
        register=sense.register,
        substitutes=sense.plain_words,
        example=twins(sense.examples[0])[0].text if sense.examples else "",
    )


def within(level: str, match: Match) -> bool:
    return level == "all" or match.entry.level == "opaque"


def find(resources: Resources, text: str, literal_too: bool, level: str, min_score: float) -> Findings:
    matches = [match for match in resources.lexicon.matcher.find(text) if within(level, match)]
    found = (judge(resources, text, match).occurrence(text, min_score) for match in matches)
    return Findings(text, tuple(idiom for idiom in found if idiom.figurative or literal_too))

"""`--discover`: words that the tagger takes for figurative, although the lexicon does not have them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.calibration import Features
from idiomsmith.models.tagging import EVERYDAY, OPAQUE, TERM
from idiomsmith.results import Occurrence
from idiomsmith.text import grammar
from idiomsmith.text.sentences import Span, word_runs
from idiomsmith.verbs.ranking import SCORE, least_score, sigmoid
from idiomsmith.verbs.resources import Resources

UNKNOWN = "possibly figurative"  # stands for the definition


@dataclass(frozen=True)
class Guess:
    """A run of words that may be figurative."""

    start: int
    end: int
    features: Features


def discover(resources: Resources, text: str, found: Sequence[Occurrence], min_score: float | None) -> list[Occurrence]:
    """The guesses that are good enough, beside the idioms and terms that were `found`."""
    weights = resources.models.weights("discover")
    scored = ((it, sigmoid(weights.total(SCORE, it.features))) for it in guesses(resources, text, found))
    return [
        Occurrence(it.start, it.end, text[it.start : it.end], None, True, round(score, 3), UNKNOWN)
        for it, score in scored
        if score >= least_score(min_score, weights)
    ]


def guesses(resources: Resources, text: str, found: Sequence[Occurrence]) -> Iterator[Guess]:
    """Each run of likely words that touches nothing in `found`."""
    least = resources.models.weights("discover").setting("least_word")
    matches = resources.lexicon.matcher.find(text)
    for words in word_runs(text):
        chances = resources.models.tagger().chances(text, words)
        for is_likely, group in groupby(range(len(words)), key=lambda at: chances[at, OPAQUE] >= least):
            run = _trimmed(text, words, list(group)) if is_likely else []
            if run and not _touches(found, start := words[run[0]][0], end := words[run[-1]][1]):
                yield Guess(start, end, _features(text[start:end], chances[run], _touches(matches, start, end)))


def _trimmed(text: str, words: Sequence[Span], run: list[int]) -> list[int]:
    """Without punctuation at its ends. Function words alone are no expression."""
    spelt = {at: text[slice(*words[at])].lower() for at in run}
    lettered = [at for at in run if spelt[at][0].isalpha()]
    if all(spelt[at] in grammar.FUNCTION_WORDS or len(spelt[at]) == 1 for at in lettered):
        return []
    return list(range(lettered[0], lettered[-1] + 1))


def _touches(others: Sequence[Occurrence] | Sequence[Match], start: int, end: int) -> bool:
    return any(other.start < end and start < other.end for other in others)


def _features(phrase: str, chances: np.ndarray, is_matched: bool) -> Features:
    most = min(float(chances[:, OPAQUE].max()), 0.999)
    return {
        "bias": 1.0,
        "tagger": math.log(most / (1 - most)),
        "everyday": float(chances[:, EVERYDAY].mean()),
        "term": float(chances[:, TERM].mean()),
        "one_word": float(phrase.isalpha()),
        "passed_over": float(is_matched),  # the lexicon has it, but it was judged literal or is an everyday phrase
    }

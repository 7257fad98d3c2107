"""`find`: the idioms in a text, whether each is meant figuratively, and in which sense."""

from dataclasses import dataclass

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.calibration import Features
from idiomsmith.models.readings import about_idiom
from idiomsmith.results import Occurrence
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words
from idiomsmith.verbs.discover import discover
from idiomsmith.verbs.options import FindOptions
from idiomsmith.verbs.ranking import SCORE, least_score, log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources, describe

SENSE = "sense"  # the scorer, among `explain`'s, that chooses a sense
_UNTELLING = grammar.FUNCTION_WORDS | grammar.ADVERBS


@dataclass(frozen=True)
class Use:
    """A match, judged."""

    match: Match
    figurative: float  # the probability
    senses: list[tuple[Sense, float]]  # with their probabilities, likeliest first
    features: Features
    sense_features: list[Features]  # in the entry's order; none where there is one sense

    def occurrence(self, text: str, threshold: float) -> Occurrence:
        """The use as a result."""
        match = self.match
        return occurrence(text, match.start, match.end, match.entry, self.senses[0][0], self.figurative, threshold)


def find(resources: Resources, text: str, options: FindOptions) -> list[Occurrence]:
    """The idioms of one passage, in order."""
    threshold = least_score(options.min_score, resources.models.weights("find"))
    matches = [match for match in resources.lexicon.matcher.find(text) if within(options.level, match)]
    found = (judge(resources, text, match).occurrence(text, threshold) for match in matches)
    idioms = [idiom for idiom in found if idiom.figurative or options.all]
    if options.discover:
        idioms += discover(resources, text, idioms, options.min_score)
    return sorted(idioms, key=lambda idiom: idiom.start)


def within(level: str, match: Match) -> bool:
    """Whether a match counts at that level."""
    return level == "all" or match.entry.level == "opaque"


def judge(resources: Resources, text: str, match: Match) -> Use:
    """Whether a match is meant figuratively, and in which sense."""
    entry, context = match.entry, Context.around(text, match.start, match.end)
    about = about_idiom(entry.headword, entry.senses[0].definition, bool(entry.literal))
    features = {
        "bias": 1.0,
        "detector": resources.models.detector().log_odds(context, about),
        "little_context": _lack_of_context(context),
        "own_never_literal": float(entry.own and not entry.literal),  # the user added it to have it found
    }
    figurative = sigmoid(resources.models.weights("find").total(SCORE, features))
    if len(entry.senses) == 1:
        return Use(match, figurative, [(entry.senses[0], 1.0)], features, [])
    rivals, weights = _sense_features(resources, entry, context), resources.models.weights("explain")
    chances = np.exp(log_softmax([weights.total(SENSE, it) for it in rivals])).tolist()
    senses = sorted(zip(entry.senses, chances, strict=True), key=lambda pair: -pair[1])
    return Use(match, figurative, senses, features, rivals)


def _lack_of_context(context: Context) -> float:
    """1 where no word near the phrase could show it to be literal, as in `She threw in the towel.`; a half with one."""
    window = context.window(14, 12)
    telling = [word for word in words(f"{window.left} {window.right}") if word.isalpha() and word not in _UNTELLING]
    return max(0.0, 1 - len(telling) / 2)


def _sense_features(resources: Resources, entry: Entry, context: Context) -> list[Features]:
    vector, lack = resources.models.retriever("explain").phrase_vector(context), _lack_of_context(context)
    likenesses = resources.derived(entry, lambda: _profiles(resources, entry)) @ vector
    return [
        {
            "description": description,
            "uses": uses,
            "description_in_little_context": description * lack,
            "uses_in_little_context": uses * lack,
            "place": place,  # the lexicon lists the commonest sense first
        }
        for place, (description, uses) in enumerate(likenesses.tolist())
    ]


def _profiles(resources: Resources, entry: Entry) -> np.ndarray:
    """Two vectors for each sense: its description, and the idiom as training or its examples use it."""
    retriever = resources.models.retriever("explain")
    profiles = []
    for sense in entry.senses:
        described = retriever.text_vector(describe(entry, sense))
        used = None if entry.own else retriever.prototypes.vector("figurative", sense.ids)
        if used is None:
            used = np.mean([retriever.phrase_vector(twins(it)[0]) for it in sense.examples] or [described], axis=0)
            used /= np.linalg.norm(used)
        profiles.append([described, used])
    return np.array(profiles)


def occurrence(
    text: str, start: int, end: int, entry: Entry, sense: Sense, score: float, threshold: float = 0.0
) -> Occurrence:
    """A sense of an entry at a place in a text."""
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

"""`idiomize`: the retriever picks a phrase and the idioms near it in meaning, and the generator fits them in."""

import math
from dataclasses import dataclass

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.insertion import Insertion, insertions
from idiomsmith.models import prompts
from idiomsmith.models.readings import TEMPERATURE
from idiomsmith.results import Edit, Rewrite
from idiomsmith.text.edits import rewrite
from idiomsmith.text.marks import PHRASE, find_marks
from idiomsmith.text.sentences import word_runs
from idiomsmith.verbs.phrases import Phrase, likely_phrases, marked_phrase
from idiomsmith.verbs.ranking import Candidate, Options, accept, log_softmax, make_edit, runner_up, sigmoid, unmark
from idiomsmith.verbs.resources import Resources

MIN_SCORE, MIN_SCORE_MARKED = 0.55, 0.25
_FEWEST_IDIOMS = 5  # that go on to the generator
_FREQUENCY = {"common": 0.0, "occasional": -0.4, "rare": -1.2}  # nats
_LISTED = 1.5  # nats for a phrase that the lexicon lists as the sense's substitute
_DOUBTFUL = 1.5  # nats against a wording that may not fit
_USAGE = 1.0  # the weight of how often training used the idiom
_SHARED = 1.4  # the weight against each sense of an idiom that has several
_PROTOTYPE = 1.5  # the weight of a sense's uses in training beside its description
_PLACE = 0.5  # the weight of the retriever's choice of phrase
_FIT = 0.1  # the generator's weight beside the retriever's; more favours short idioms over apt ones


@dataclass(frozen=True)
class _Offer:
    insertion: Insertion
    entry: Entry
    sense: Sense
    similarity: float  # of the phrase to the sense's description
    prior: float  # the sense's log-probability among all


def idiomize(resources: Resources, text: str, options: Options) -> Rewrite:
    """Each marked phrase is replaced. With no marks, each sentence gets one edit at the most."""
    edits: list[Edit | None] = []
    marks = find_marks(text, PHRASE)
    for mark in marks:
        edit = _propose(resources, text, [marked_phrase(resources, text, mark)], options.top)
        edits.append(accept(edit, options, marked=True) or unmark(text, mark))
    for run in () if marks else word_runs(text):
        if phrases := likely_phrases(resources, text, run, spare_idioms=not options.always):
            edits.append(accept(_propose(resources, text, phrases, options.top), options))
    return rewrite(text, filter(None, edits))


def _propose(resources: Resources, text: str, phrases: list[Phrase], top: int) -> Edit | None:
    phrase, priors = _choose(resources, phrases)
    offers = _offers(resources, phrase, priors, max(_FEWEST_IDIOMS, top))
    if not offers:
        return None
    fits = resources.models.generator("idiomize").score(
        prompts.idiomize(phrase.context), [offer.insertion.phrase for offer in offers]
    )
    ranks = [offer.prior + _merit(offer.insertion) + _FIT * fit for offer, fit in zip(offers, fits, strict=True)]
    best = int(np.argmax(ranks))
    trust = _trust(offers[best], fits[best], phrase)
    candidates = [
        Candidate(
            offer.insertion.phrase, offer.entry.headword, runner_up(trust, rank, ranks[best]), offer.sense.definition
        )
        for offer, rank in zip(offers, ranks, strict=True)
    ]
    return make_edit(text, phrase.place, candidates, top, one_per_idiom=True)


def _choose(resources: Resources, phrases: list[Phrase]) -> tuple[Phrase, np.ndarray]:
    """The phrase that best suits the likeliest sense, and every sense's log-probability there.

    Where a phrase begins and ends is less sure than what it means, so the phrases that overlap it vote too.
    """
    vectors, biases = resources.derived("idiomize", lambda: _senses(resources))
    joint = np.stack([phrase.vector for phrase in phrases]) @ vectors.T / TEMPERATURE + biases  # [phrases, senses]
    joint += _PLACE * np.array([[phrase.score] for phrase in phrases])
    row = int(np.logaddexp.reduce(joint).argmax())
    entry, sense = resources.index.senses[row]
    merits = [max(map(_merit, insertions(entry, sense, phrase.context)), default=-_DOUBTFUL) for phrase in phrases]
    best = phrases[int(np.argmax(joint[:, row] + merits))]
    return best, log_softmax(np.logaddexp.reduce(joint[[phrase.overlaps(best) for phrase in phrases]]))


def _merit(insertion: Insertion) -> float:
    return _LISTED * insertion.listed - _DOUBTFUL * insertion.doubtful


def _offers(resources: Resources, phrase: Phrase, priors: np.ndarray, count: int) -> list[_Offer]:
    """The wordings of the `count` likeliest idioms that have any for this place."""
    index = resources.index
    offers: list[_Offer] = []
    for row in (-priors).argsort()[: 4 * count]:
        entry, sense = index.senses[row]
        if not entry.suggestible or len({offer.entry for offer in offers}) == count:
            break
        similarity = float(index.vectors[row] @ phrase.vector)
        offers += [
            _Offer(insertion, entry, sense, similarity, float(priors[row]))
            for insertion in insertions(entry, sense, phrase.context)
        ]
    return offers


def _trust(offer: _Offer, fit: float, phrase: Phrase) -> float:
    """The chance that the edit is right: a logistic regression on model-labelled dev edits."""
    meaning = 3.88 * offer.similarity + 0.68 * offer.prior + 0.78 * offer.insertion.listed
    meaning += _LISTED * (offer.entry.own and offer.insertion.listed)  # the user vouches for it
    return sigmoid(0.33 + meaning + 0.2 * fit + 0.21 * phrase.score - 0.99 * offer.insertion.doubtful)


def _senses(resources: Resources) -> tuple[np.ndarray, np.ndarray]:
    """Each sense's vector and log prior. A user's own entry counts as much as the most used one."""
    index, retriever = resources.index, resources.models.retriever()
    usage = retriever.usage()
    most = max(usage.values(), default=1)
    vectors, biases = index.vectors.copy(), np.full(len(index.senses), -np.inf)
    for row, (entry, sense) in enumerate(index.senses):
        if (prototype := retriever.prototype("plain", entry.headword, sense.definition)) is not None:
            vectors[row] += _PROTOTYPE * prototype
        if entry.suggestible:
            count = most if entry.own else usage.get(entry.headword, 1)
            biases[row] = _FREQUENCY[entry.frequency] + _USAGE * math.log(count) - _SHARED * math.log(len(entry.senses))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), biases

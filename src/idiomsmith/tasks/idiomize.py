"""`idiomize`: the retriever picks a phrase and the idioms near it in meaning, and the generator fits them in."""

import math
from dataclasses import dataclass

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.insertion import Insertion, insertions
from idiomsmith.models import prompts
from idiomsmith.models.readings import END, START, TEMPERATURE
from idiomsmith.results import Edit, Rewrite
from idiomsmith.tasks.ranking import Candidate, Options, accept, make_edit, runner_up, sigmoid, unmark
from idiomsmith.tasks.resources import Resources
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.marks import PHRASE, Mark, find_marks
from idiomsmith.text.sentences import Span, word_runs

MIN_SCORE, MIN_SCORE_MARKED = 0.6, 0.25
_SENSES = 10  # that go on to the generator
_LONGEST_PHRASE = 14
_FREQUENCY = {"common": 0.0, "occasional": -0.5, "rare": -1.5}  # nats
_LISTED = 1.5  # nats for a phrase that the lexicon lists as the sense's substitute
_USAGE = 1.5  # the weight of how often training used the idiom
_FIT = 0.1  # the generator's weight beside the retriever's; more favours short idioms over apt ones


@dataclass(frozen=True)
class _Offer:
    insertion: Insertion
    entry: Entry
    sense: Sense
    similarity: float
    prior: float


def idiomize(resources: Resources, text: str, options: Options) -> Rewrite:
    """Each marked phrase is replaced. With no marks, each sentence gets one edit at the most."""
    edits: list[Edit | None] = []
    marks = find_marks(text, PHRASE)
    for mark in marks:
        context = mark.context(text)
        vector = resources.models.retriever().phrase_vector(context)
        edits.append(
            accept(_propose(resources, text, mark, context, vector, 1.0, options.top), options, marked=True)
            or unmark(text, mark)
        )
    for run in () if marks else word_runs(text):
        if chosen := _choose_phrase(resources, text, run, options.always):
            place, vector, sureness = chosen
            context = Context.around(text, place.start, place.end)
            edits.append(accept(_propose(resources, text, place, context, vector, sureness, options.top), options))
    return rewrite(text, filter(None, edits))


def _choose_phrase(
    resources: Resources, text: str, run: list[Span], always: bool
) -> tuple[Mark, np.ndarray, float] | None:
    pieces = [text[start:end] for start, end in run]
    is_word = np.array([piece[0].isalpha() for piece in pieces])
    if not is_word.any():
        return None
    tagged = resources.models.retriever().tag(pieces)
    first, last = np.indices((len(run), len(run)))
    allowed = (first <= last) & (last - first < _LONGEST_PHRASE) & is_word[first] & is_word[last]
    offset = run[0][0]
    for match in () if always else resources.lexicon.matcher.find(text[offset : run[-1][1]]):  # already an idiom
        inside = [
            at for at, (start, end) in enumerate(run) if start < offset + match.end and offset + match.start < end
        ]
        allowed &= (last < inside[0]) | (first > inside[-1])
    if not allowed.any():
        return None
    scores = np.where(allowed, tagged.scores[first, START] + tagged.scores[last, END], -np.inf)
    spans = [divmod(int(at), len(run)) for at in (-scores).argsort(axis=None)[: min(5, allowed.sum())]]
    vectors = np.stack([tagged.vector(*span) for span in spans])
    nearest = (resources.index.vectors @ vectors.T).max(axis=0) / TEMPERATURE
    best = int(np.argmax([scores[span] + 0.5 * near for span, near in zip(spans, nearest, strict=True)]))
    start, end = run[spans[best][0]][0], run[spans[best][1]][1]
    return Mark(start, end, text[start:end]), vectors[best], math.exp(scores[spans[best]])


def _propose(
    resources: Resources, text: str, place: Mark, context: Context, vector: np.ndarray, sureness: float, top: int
) -> Edit | None:
    offers = _offers(resources, context, vector, max(_SENSES, top + 5))
    if not offers:
        return None
    fits = resources.models.generator("idiomize").score(
        prompts.idiomize(context), [offer.insertion.phrase for offer in offers]
    )
    ranks = [
        offer.prior + _LISTED * offer.insertion.listed + _FIT * fit for offer, fit in zip(offers, fits, strict=True)
    ]
    best = int(np.argmax(ranks))
    trust = _trust(offers[best], fits[best], sureness)
    candidates = [
        Candidate(
            offer.insertion.phrase, offer.entry.headword, runner_up(trust, rank, ranks[best]), offer.sense.definition
        )
        for offer, rank in zip(offers, ranks, strict=True)
    ]
    return make_edit(text, place, candidates, top, one_per_idiom=True)


def _trust(offer: _Offer, fit: float, sureness: float) -> float:
    """The chance that the edit is right: a logistic regression on model-labelled dev edits, halved where in doubt."""
    chance = sigmoid(-3.72 + 8.24 * offer.similarity + 0.81 * offer.insertion.listed + 0.2 * fit + 0.81 * sureness)
    return chance / 2 if offer.insertion.doubtful else chance


def _offers(resources: Resources, context: Context, vector: np.ndarray, count: int) -> list[_Offer]:
    index = resources.index
    bias = resources.derived("idiomize", lambda: _biases(resources))
    similarities = index.vectors @ vector
    priors = similarities / TEMPERATURE + bias
    nearest = [
        (*index.senses[row], float(similarities[row]), float(priors[row])) for row in (-priors).argsort()[:count]
    ]
    return [
        _Offer(insertion, entry, sense, similarity, prior)
        for entry, sense, similarity, prior in nearest
        if entry.suggestible
        for insertion in insertions(entry, sense, context)
    ]


def _biases(resources: Resources) -> np.ndarray:
    """Each sense's log prior. A user's own entry counts as much as the most used one."""
    usage = resources.models.retriever().usage()
    most = max(usage.values(), default=1)

    def bias(entry: Entry) -> float:
        count = most if entry.own else usage.get(entry.headword, 1)
        return _FREQUENCY[entry.frequency] + _USAGE * math.log(count / len(entry.senses))

    return np.array([bias(entry) if entry.suggestible else -math.inf for entry, _ in resources.index.senses])

"""`idiomize`: the retriever picks a phrase and the idioms near it in meaning, and the generator fits them in."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.gists import Gist, gist, gists, likeness
from idiomsmith.lexicon.insertion import Insertion, Neighbours, insertions
from idiomsmith.models import prompts
from idiomsmith.models.calibration import Features
from idiomsmith.models.readings import TEMPERATURE
from idiomsmith.results import Rewrite
from idiomsmith.text.marks import PHRASE, find_marks
from idiomsmith.text.sentences import word_runs
from idiomsmith.verbs.options import RewriteOptions
from idiomsmith.verbs.phrases import Phrase, likely_phrases, marked_phrase
from idiomsmith.verbs.ranking import (
    RANK,
    SCORE,
    Candidate,
    Proposal,
    accepted,
    best_of,
    least_score,
    log_softmax,
    scored_from_best,
    sigmoid,
)
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import in_own_order, verified

MARKS = (PHRASE,)
_FEWEST_IDIOMS = 5  # that go on to the generator
_USES_OF_A_WORD = 12  # in training, from which on a single word counts as an idiom
_MOST_EXAMPLES = 12  # which the lexicon gives the best-known idioms
_NO_WORDING = Insertion("", listed=False, doubtful=True)


@dataclass(frozen=True)
class _Offer:
    insertion: Insertion
    entry: Entry
    sense: Sense
    similarity: float  # of the phrase to the sense's description
    prior: float  # the sense's log-probability among all
    popularity: float  # the part of that which owes nothing to the phrase
    shared_words: Features  # of the phrase with the sense's plain words


def idiomize(resources: Resources, text: str, options: RewriteOptions) -> Rewrite:
    """One passage with idioms in place of plain phrases. Weak alternatives go, since opposites are among them."""
    weights = resources.models.weights("idiomize")
    least = min(least_score(options.min_score, weights), weights.setting("least_alternative"))
    proposals = propose(resources, text, options)
    if not options.always:
        proposals = (replace(proposal, least_alternative=least) for proposal in proposals)
    return accepted(text, proposals, options, weights, one_per_idiom=True)


def propose(resources: Resources, text: str, options: RewriteOptions) -> Iterator[Proposal]:
    """The candidates for each marked phrase. With no marks, for one phrase of each sentence at the most."""
    marks = find_marks(text, *MARKS)
    for mark in marks:
        yield _proposal(resources, text, [marked_phrase(resources, text, mark)], options, is_marked=True)
    for run in () if marks else word_runs(text):
        if phrases := likely_phrases(resources, text, run, spare_idioms=not options.always):
            yield _proposal(resources, text, phrases, options, is_marked=False)


def _proposal(
    resources: Resources, text: str, phrases: list[Phrase], options: RewriteOptions, is_marked: bool
) -> Proposal:
    phrase, priors = _choose(resources, phrases, is_marked)
    place, threshold = phrase.place, "min_score_marked" if is_marked else "min_score"
    neighbours = Neighbours.of(text, place) if is_marked else Neighbours()
    offers = _offers(resources, phrase, neighbours, priors, max(_FEWEST_IDIOMS, options.top))
    if not offers:
        return Proposal(place, [], threshold)
    taken = neighbours.taken_by([offer.insertion for offer in offers])
    place, wordings = taken.around(place), [taken.completing(offer.insertion) for offer in offers]
    fits = resources.models.generator("idiomize").score(prompts.idiomize(place.context(text)), wordings)
    candidates = [_candidate(*offered, phrase, is_marked) for offered in zip(offers, wordings, fits, strict=True)]
    weights = resources.models.weights("idiomize")
    score = sigmoid(weights.total(SCORE, best_of(candidates, weights).features[SCORE]))
    proposal = Proposal(place, scored_from_best(candidates, score, weights), threshold, marked=phrase.place)
    proposal = verified(resources, "idiomize", text, proposal, one_per_idiom=True)
    least = weights.setting("least_always" if options.always else threshold)
    return proposal if is_marked else in_own_order(proposal, least)  # which puts well-known idioms first


def _candidate(offer: _Offer, wording: str, fit: float, phrase: Phrase, is_marked: bool) -> Candidate:
    rank = {"prior": offer.prior, "fit": fit, **_wording_features(offer.insertion), **offer.shared_words}
    score = {
        "bias": 1.0,
        **rank,
        "similarity": offer.similarity,
        "place": phrase.score,
        "popularity": offer.popularity,
        "marked": float(is_marked),
        "own_listed": float(offer.entry.own and offer.insertion.listed),  # the user vouches for it
    }
    return Candidate(wording, {RANK: rank, SCORE: score}, offer.entry.headword, offer.sense.definition)


def _shared_words(sense: Sense, phrase: Phrase) -> Features:
    """Near meanings and opposites have like vectors, but they are not put in the same words."""
    own = gist(phrase.place.inner)
    likenesses = [likeness(own, it) for it in gists(sense)] or [0.0]
    return {
        "same_words": float(max(likenesses) == 1),
        "most_words": max(likenesses),
        "usual_words": sum(likenesses) / len(likenesses),
        "defining_words": likeness(own, gist(sense.definition)),
    }


def _wording_features(insertion: Insertion) -> Features:
    return {"listed": float(insertion.listed), "doubtful": float(insertion.doubtful)}


def _choose(resources: Resources, phrases: list[Phrase], is_marked: bool) -> tuple[Phrase, np.ndarray]:
    """The phrase that best suits the likeliest sense, and every sense's log-probability there.

    Where a phrase begins and ends is less sure than what it means, so the phrases that overlap it vote too.
    """
    weights = resources.models.weights("idiomize")
    vectors, biases = resources.derived("idiomize", lambda: _senses(resources))
    joint = np.stack([phrase.vector for phrase in phrases]) @ vectors.T / TEMPERATURE  # [phrases, senses]
    joint += biases * (weights.setting("popularity_marked") if is_marked else 1.0)  # a mark asks for its meaning
    joint += weights.setting("place") * np.array([[phrase.score] for phrase in phrases])
    if is_marked:  # among a sentence's phrases, some always are an idiom's plain words by chance
        by_gist = resources.derived("idiomize gists", lambda: _rows_by_gist(resources))
        joint[0, by_gist.get(gist(phrases[0].place.inner), [])] += weights.setting("same_words")
    row = int(np.logaddexp.reduce(joint).argmax())
    entry, sense = resources.index.senses[row]
    wordings = [list(insertions(entry, sense, phrase.context)) or [_NO_WORDING] for phrase in phrases]
    merits = [max(weights.total("wording", _wording_features(it)) for it in found) for found in wordings]
    best = phrases[int(np.argmax(joint[:, row] + merits))]
    return best, log_softmax(np.logaddexp.reduce(joint[[phrase.overlaps(best) for phrase in phrases]]))


def _offers(
    resources: Resources, phrase: Phrase, neighbours: Neighbours, priors: np.ndarray, count: int
) -> list[_Offer]:
    """The wordings of the `count` likeliest idioms that have any for this place."""
    index, (_, biases) = resources.index, resources.derived("idiomize", lambda: _senses(resources))
    offers: list[_Offer] = []
    for row in (-priors).argsort()[: 4 * count]:
        entry, sense = index.senses[row]
        if priors[row] == -np.inf or len({offer.entry for offer in offers}) == count:
            break
        similarity, shared = float(index.vectors[row] @ phrase.vector), _shared_words(sense, phrase)
        offers += [
            _Offer(insertion, entry, sense, similarity, float(priors[row]), float(biases[row]), shared)
            for insertion in insertions(entry, sense, phrase.context, neighbours)
        ]
    return offers


def _rows_by_gist(resources: Resources) -> dict[Gist, list[int]]:
    rows: dict[Gist, list[int]] = {}
    for row, (_, sense) in enumerate(resources.index.senses):
        for found in set(gists(sense)):
            rows.setdefault(found, []).append(row)
    return rows


def _senses(resources: Resources) -> tuple[np.ndarray, np.ndarray]:
    """Each sense's vector and log prior. A user's own entry counts as much as the most used one."""
    index, weights = resources.index, resources.models.weights("idiomize")
    prototypes = resources.models.retriever().prototypes
    vectors, biases = index.vectors.copy(), np.full(len(index.senses), -np.inf)
    for row, (entry, sense) in enumerate(index.senses):
        if (prototype := prototypes.vector("plain", sense.ids)) is not None:
            vectors[row] += weights.setting("prototype") * prototype
        is_idiom = entry.kind != "word" or entry.own or prototypes.uses(entry.names) >= _USES_OF_A_WORD
        if entry.suggestible and is_idiom and not sense.term:
            uses = prototypes.most_uses if entry.own else prototypes.uses(entry.names)
            features = {
                entry.frequency: 1.0,
                entry.kind: 1.0,
                entry.level_of(sense): 1.0,
                "log_uses": math.log(max(1, uses)),
                "log_examples": math.log1p(_MOST_EXAMPLES if entry.own else min(_MOST_EXAMPLES, len(sense.examples))),
                "log_senses": math.log(len([it for it in entry.senses if not it.term])),
            }
            biases[row] = weights.total("popularity", features)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), biases

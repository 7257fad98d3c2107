"""`metaphor`: a verb that the lexicon lists for the literal one, or failing that, one that the generator finds."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from idiomsmith.lexicon.metaphors import metaphors_for
from idiomsmith.models import batching, prompts
from idiomsmith.models.calibration import Features, Weights
from idiomsmith.models.readings import ABOUT_VERB, VERB
from idiomsmith.results import Rewrite
from idiomsmith.text import grammar, marks
from idiomsmith.text.context import Context
from idiomsmith.text.frames import frame
from idiomsmith.text.inflection import FORMS, Form, inflect, known_verbs, narrow, verb_forms, verb_lemmas
from idiomsmith.text.marks import Mark, find_marks
from idiomsmith.text.sentences import Span, word_runs
from idiomsmith.text.tokens import words
from idiomsmith.verbs.options import RewriteOptions
from idiomsmith.verbs.ranking import (
    RANK,
    Candidate,
    Proposal,
    accepted,
    best_of,
    log_softmax,
    scored_from_best,
    sigmoid,
)
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import in_own_order, verified

MARKS = (marks.VERB, marks.PHRASE, marks.BLANK)
LISTED, UNLISTED = "listed", "unlisted"  # the scorers of verbs from the lexicon, and from the generator
_MOST_LISTED, _MOST_UNLISTED = 6, 4


@dataclass(frozen=True)
class _Verb:
    word: str
    fit: float  # the generator's log-probability
    figurative: float  # the detector's probability
    likeness: Features | None = None  # how like the sentence the lexicon's examples of it are, if it has any
    guided: float | None = None  # the guide's log-probability, if it was asked

    @property
    def scorer(self) -> str:
        return LISTED if self.likeness else UNLISTED

    @property
    def features(self) -> Features:
        return {"bias": 1.0, "fit": self.fit, "figurative": self.figurative, **(self.likeness or {})}

    def score(self, weights: Weights) -> float:
        return sigmoid(weights.total(self.scorer, self.features))

    def candidate(self, weights: Weights) -> Candidate:
        rank = {
            "fit": self.fit if self.guided is None else (self.fit + self.guided) / 2,
            "log_figurative": math.log(self.figurative + 1e-9),  # its weight is MERMAID's λ
            "listed_score": self.score(weights) if self.likeness else 0.0,
        }
        return Candidate(self.word, {RANK: rank, self.scorer: self.features})


def metaphor(resources: Resources, text: str, options: RewriteOptions) -> Rewrite:
    """One passage with metaphorical verbs in place of literal ones."""
    weights = resources.models.weights("metaphor")
    return accepted(text, propose(resources, text, options), options, weights)


def propose(resources: Resources, text: str, options: RewriteOptions) -> Iterator[Proposal]:
    """The candidates for each marked verb. With no marks, for the main verb of each sentence."""
    marked = find_marks(text, *MARKS)
    for mark in marked:
        threshold = "min_score_marked" if mark.inner else "min_score_blank"
        yield _proposal(resources, text, mark, options, threshold)
    for run in () if marked else word_runs(text):
        if place := _choose_verb(resources, text, run, spare_idioms=not options.always):
            yield _proposal(resources, text, place, options, "min_score")


def _proposal(resources: Resources, text: str, place: Mark, options: RewriteOptions, threshold: str) -> Proposal:
    """A verb is offered once, in its best form, and never in place of itself."""
    proposal = Proposal(place, _scored(resources, text, place, options.top, options.always), threshold)
    least = resources.models.weights("metaphor").setting("least_always" if options.always else threshold)
    proposal = in_own_order(verified(resources, "metaphor", text, proposal), least)
    seen, scored = set(verb_lemmas(next(iter(words(place.inner)), ""))), []
    for candidate, score in proposal.ranked:
        if seen.isdisjoint(lemmas := verb_lemmas(candidate.phrase)):
            scored.append((candidate, score))
        seen.update(lemmas)
    return replace(proposal, scored=scored)


def _choose_verb(resources: Resources, text: str, run: list[Span], spare_idioms: bool) -> Mark | None:
    """None where the main verb is part of an expression, such as `run out of`, which another verb would destroy."""
    pieces = [text[start:end] for start, end in run]
    verbs = [
        at
        for at, piece in enumerate(pieces)
        if verb_lemmas(piece.lower()) and piece.lower() not in grammar.FUNCTION_WORDS
    ]
    verbs = [at for at in verbs if at == 0 or pieces[at - 1].lower() not in (*grammar.ARTICLES, *grammar.POSSESSIVES)]
    if not verbs:
        return None
    scores = resources.models.retriever("metaphor").tag(pieces).scores[:, VERB]
    best = max(verbs, key=lambda at: scores[at])
    is_likely = math.exp(scores[best]) > resources.models.weights("metaphor").setting("least_verb")
    offset = run[0][0]
    matches = resources.lexicon.matcher.find(text[offset : run[-1][1]]) if spare_idioms else []
    is_taken = any(it.start <= run[best][0] - offset < it.end for it in matches)
    return Mark(*run[best], pieces[best]) if is_likely and not is_taken else None


def _scored(resources: Resources, text: str, place: Mark, top: int, always: bool) -> list[tuple[Candidate, float]]:
    context, weights = place.context(text), resources.models.weights("metaphor")
    literal = next(iter(words(place.inner)), "")
    forms = narrow(verb_forms(literal) or FORMS, words(context.left))
    verbs = _listed(resources, context, literal, forms, max(_MOST_LISTED, top))
    sure = any(verb.score(weights) >= weights.setting("sure") for verb in verbs)  # then the ranks have no say
    if not sure or len(verbs) < top:
        verbs = _with_unlisted(resources, context, literal, forms, max(_MOST_UNLISTED, top), verbs)
    if not always:  # which asks for the best there is, whatever the detector says
        verbs = [it for it in verbs if it.likeness or it.figurative >= weights.setting("least_figurative")]
    candidates, scores = [verb.candidate(weights) for verb in verbs], [verb.score(weights) for verb in verbs]
    if sure or not verbs:
        return list(zip(candidates, scores, strict=True))
    return scored_from_best(candidates, scores[candidates.index(best_of(candidates, weights))], weights)


def _listed(resources: Resources, context: Context, literal: str, forms: tuple[Form, ...], count: int) -> list[_Verb]:
    """The lexicon's metaphors for the verb whose examples are most like this sentence."""
    if not (known := metaphors_for(literal)):
        return []
    retriever = resources.models.retriever("metaphor")
    weigh = partial(resources.models.weights("metaphor").total, LISTED)
    vector, follows = retriever.phrase_vector(context), frame(context)
    examples = defaultdict(list)
    for it in known:
        example = resources.derived(it.example, partial(retriever.phrase_vector, it.example))
        for word in it.spellings(forms):
            examples[word].append(
                {"similarity": float(example @ vector), "same_frame": float(frame(it.example) == follows)}
            )
    likeness = {
        word: max(found, key=weigh) | {"log_examples": math.log(len(found))} for word, found in examples.items()
    }
    chosen = heapq.nlargest(count, likeness, key=lambda word: weigh(likeness[word]))
    fits = resources.models.generator("metaphor").score(prompts.metaphor(context), chosen)
    judged = _judged(resources, context, dict(zip(chosen, fits, strict=True)))
    return [replace(verb, likeness=likeness[verb.word]) for verb in judged]


def _with_unlisted(
    resources: Resources, context: Context, literal: str, forms: tuple[Form, ...], count: int, listed: list[_Verb]
) -> list[_Verb]:
    """The guide names the likeliest verbs for the generator to score. A generator that has none searches for them."""
    generator, prompt = resources.models.generator("metaphor"), prompts.metaphor(context)
    guide = resources.derived("metaphor", lambda: generator.guide("metaphor", [[it] for it in _lemmas()]))
    same_verb, taken = set(verb_lemmas(literal)), {verb.word for verb in listed}

    def is_new(word: str) -> bool:
        return word not in taken and same_verb.isdisjoint(verb_lemmas(word))

    if not len(guide.known):
        choices = resources.derived(("metaphor", forms), lambda: generator.choices(_spellings(_lemmas(), forms)))
        found = generator.search(prompt, choices, count, is_new)[:count]
        return listed + _judged(resources, context, dict(found))
    chances, lemmas = log_softmax(guide.logits(generator.state(prompt))), list(_lemmas())

    def guided(word: str) -> float:
        return max((chances[_lemmas()[it]] for it in verb_lemmas(word) if it in _lemmas()), default=chances.min())

    likeliest = [lemmas[at] for at in np.argsort(-chances)[: count + len(same_verb) + len(taken)]]
    new = list(filter(is_new, _spellings(likeliest, forms)))[: count + 2]
    fits = dict(zip(new, generator.score(prompt, new), strict=True))
    best = heapq.nlargest(count, new, key=lambda word: fits[word] + guided(word))
    verbs = listed + _judged(resources, context, {word: fits[word] for word in best})
    return [replace(verb, guided=float(guided(verb.word))) for verb in verbs]


def _judged(resources: Resources, context: Context, fits: dict[str, float]) -> list[_Verb]:
    asked = [(replace(context, phrase=word), ABOUT_VERB) for word in fits]
    judgements = batching.judgements(resources.models.detector("metaphor"), asked) if asked else []
    return [_Verb(word, fits[word], sigmoid(it.log_odds)) for word, it in zip(fits, judgements, strict=True)]


@cache
def _lemmas() -> dict[str, int]:
    """The verbs that may be offered, numbered."""
    barred = grammar.AUXILIARIES | grammar.RUDE_VERBS
    return {lemma: at for at, lemma in enumerate(lemma for lemma in known_verbs() if lemma not in barred)}


def _spellings(lemmas: Iterable[str], forms: tuple[Form, ...]) -> list[str]:
    return list(dict.fromkeys(word for lemma in lemmas for form in forms for word in inflect(lemma, form)))

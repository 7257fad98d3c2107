"""`metaphor`: the generator searches the verbs of the same form, and the detector favours the figurative ones."""

import math
from typing import TYPE_CHECKING

import numpy as np

from idiomsmith.models import prompts
from idiomsmith.models.readings import ABOUT_VERB, VERB
from idiomsmith.results import Edit, Rewrite
from idiomsmith.tasks.ranking import Candidate, Options, accept, make_edit, runner_up, sigmoid, unmark
from idiomsmith.tasks.resources import Resources
from idiomsmith.text import grammar, marks
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.inflection import FORMS, Form, inflect, known_verbs, narrow, verb_forms, verb_lemmas
from idiomsmith.text.marks import Mark, find_marks
from idiomsmith.text.sentences import Span, word_runs
from idiomsmith.text.tokens import words

if TYPE_CHECKING:
    from idiomsmith.models.generator import Choices

MIN_SCORE, MIN_SCORE_MARKED = 0.35, 0.0
_BEAM = 8
_FIGURATIVE = 0.5  # MERMAID's λ: the weight of log P(metaphorical) beside the generator's score


def metaphor(resources: Resources, text: str, options: Options) -> Rewrite:
    """Each marked verb is replaced. With no marks, the main verb of each sentence is."""
    edits: list[Edit | None] = []
    marked = find_marks(text, marks.VERB, marks.PHRASE, marks.BLANK)
    for mark in marked:
        edits.append(accept(_propose(resources, text, mark, options.top), options, marked=True) or unmark(text, mark))
    for run in () if marked else word_runs(text):
        if place := _choose_verb(resources, text, run):
            edits.append(accept(_propose(resources, text, place, options.top), options))
    return rewrite(text, filter(None, edits))


def _choose_verb(resources: Resources, text: str, run: list[Span]) -> Mark | None:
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
    return Mark(*run[best], pieces[best]) if scores[best] > math.log(0.1) else None


def _propose(resources: Resources, text: str, place: Mark, top: int) -> Edit | None:
    context = place.context(text)
    literal = next(iter(words(place.inner)), "")
    forms = narrow(verb_forms(literal) or FORMS, words(context.left))
    same_verb = set(verb_lemmas(literal))
    choices = resources.derived(("metaphor", forms), lambda: _verbs(resources, forms))
    width = max(_BEAM, top)
    generator, detector = resources.models.generator("metaphor"), resources.models.detector("metaphor")
    found = generator.search(
        prompts.metaphor(context), choices, width, lambda verb: same_verb.isdisjoint(verb_lemmas(verb))
    )[:width]
    if not found:
        return None
    figurative = [
        sigmoid(detector.log_odds(Context(context.left, verb, context.right), ABOUT_VERB)) for verb, _ in found
    ]
    ranks = [fit + _FIGURATIVE * math.log(chance + 1e-9) for (_, fit), chance in zip(found, figurative, strict=True)]
    best = int(np.argmax(ranks))
    trust = _trust(found[best][1], figurative[best])
    candidates = [
        Candidate(verb, None, runner_up(trust, rank, ranks[best])) for (verb, _), rank in zip(found, ranks, strict=True)
    ]
    return make_edit(text, place, candidates, top)


def _trust(fit: float, figurative: float) -> float:
    """The chance that the edit is right: a logistic regression on model-labelled dev edits."""
    return sigmoid(0.77 * fit + 2.3 * figurative)


def _verbs(resources: Resources, forms: tuple[Form, ...]) -> "Choices":
    lemmas = [lemma for lemma in known_verbs() if lemma not in grammar.AUXILIARIES | grammar.RUDE_VERBS]
    return resources.models.generator("metaphor").choices(
        verb for lemma in lemmas for form in forms for verb in inflect([lemma, "down"], form)
    )

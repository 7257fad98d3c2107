"""`metaphor`: a verb that the lexicon lists for the literal one, or failing that, one that the generator finds."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from idiomsmith.lexicon.metaphors import metaphors_for
from idiomsmith.models import prompts
from idiomsmith.models.readings import ABOUT_VERB, VERB
from idiomsmith.results import Edit, Rewrite
from idiomsmith.text import grammar, marks
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.frames import frame
from idiomsmith.text.inflection import FORMS, Form, inflect, known_verbs, narrow, verb_forms, verb_lemmas
from idiomsmith.text.marks import Mark, find_marks
from idiomsmith.text.sentences import Span, word_runs
from idiomsmith.text.tokens import words
from idiomsmith.verbs.ranking import Candidate, Options, accept, log_softmax, make_edit, runner_up, sigmoid, unmark
from idiomsmith.verbs.resources import Resources

MIN_SCORE, MIN_SCORE_MARKED = 0.5, 0.25
_LISTED, _UNLISTED = 6, 4  # verbs from the lexicon, and from the generator
_SURE = 0.68  # a listed verb that scores this much wins outright
_FIGURATIVE = 0.2  # MERMAID's λ: the weight of log P(metaphorical) beside the generator's score
_SUPPORT = 4.0  # nats for a listed verb that is certainly right


@dataclass(frozen=True)
class _Verb:
    word: str
    fit: float  # the generator's log-probability
    figurative: float  # the detector's probability
    support: float | None = None  # how like the sentence the lexicon's examples of it are, if it has any
    guided: float | None = None  # the guide's log-probability, if it was asked

    @property
    def listed(self) -> bool:
        return self.support is not None

    @property
    def trust(self) -> float:
        """The chance that it is right: logistic regressions on model-labelled dev edits."""
        if self.support is None:
            return sigmoid(-1.28 + 0.53 * self.fit + 1.49 * self.figurative)
        return sigmoid(-3.73 + self.support + 0.21 * self.fit + 1.2 * self.figurative)

    @property
    def rank(self) -> float:
        fit = self.fit if self.guided is None else (self.fit + self.guided) / 2
        return fit + _FIGURATIVE * math.log(self.figurative + 1e-9) + _SUPPORT * self.listed * self.trust


def metaphor(resources: Resources, text: str, options: Options) -> Rewrite:
    """Each marked verb is replaced. With no marks, the main verb of each sentence is."""
    edits: list[Edit | None] = []
    marked = find_marks(text, marks.VERB, marks.PHRASE, marks.BLANK)
    for mark in marked:
        asked = options if mark.inner else replace(options, min_score_marked=options.min_score_blank)
        edits.append(accept(_propose(resources, text, mark, options.top), asked, marked=True) or unmark(text, mark))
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
    verbs = _listed(resources, context, literal, forms, max(_LISTED, top))
    sure = any(verb.trust >= _SURE for verb in verbs)
    if not sure or len(verbs) < top:
        verbs = _with_unlisted(resources, context, literal, forms, max(_UNLISTED, top), verbs)
    if sure or not verbs:
        return make_edit(text, place, [Candidate(verb.word, None, verb.trust) for verb in verbs], top)
    best = max(verbs, key=lambda verb: verb.rank)
    candidates = [Candidate(verb.word, None, runner_up(best.trust, verb.rank, best.rank)) for verb in verbs]
    return make_edit(text, place, candidates, top)


def _listed(resources: Resources, context: Context, literal: str, forms: tuple[Form, ...], count: int) -> list[_Verb]:
    """The lexicon's metaphors for the verb whose examples are most like this sentence."""
    if not (known := metaphors_for(literal)):
        return []
    retriever = resources.models.retriever("metaphor")
    vector, follows = retriever.phrase_vector(context), frame(context)
    likenesses = defaultdict(list)
    for it in known:
        example = resources.derived(it.example, partial(retriever.phrase_vector, it.example))
        for word in it.spellings(forms):
            likenesses[word].append(4.3 * float(example @ vector) + 0.68 * (frame(it.example) == follows))
    support = {word: max(found) + 0.53 * math.log(len(found)) for word, found in likenesses.items()}
    chosen = heapq.nlargest(count, support, key=support.__getitem__)
    fits = resources.models.generator("metaphor").score(prompts.metaphor(context), chosen)
    return [
        _Verb(word, fit, _figurative(resources, context, word), support[word])
        for word, fit in zip(chosen, fits, strict=True)
    ]


def _with_unlisted(
    resources: Resources, context: Context, literal: str, forms: tuple[Form, ...], count: int, listed: list[_Verb]
) -> list[_Verb]:
    """The guide names the likeliest verbs for the generator to score. A generator that has none searches for them."""
    generator, prompt = resources.models.generator("metaphor"), prompts.metaphor(context)
    guide = resources.derived("metaphor", lambda: generator.guide("metaphor", list(_lemmas())))
    same_verb, taken = set(verb_lemmas(literal)), {verb.word for verb in listed}

    def is_new(word: str) -> bool:
        return word not in taken and same_verb.isdisjoint(verb_lemmas(word))

    if not len(guide.known):
        choices = resources.derived(("metaphor", forms), lambda: generator.choices(_spellings(_lemmas(), forms)))
        found = generator.search(prompt, choices, count, is_new)[:count]
        return listed + [_Verb(word, fit, _figurative(resources, context, word)) for word, fit in found]
    chances, lemmas = log_softmax(guide.logits(generator.state(prompt))), list(_lemmas())

    def guided(word: str) -> float:
        return max((chances[_lemmas()[it]] for it in verb_lemmas(word) if it in _lemmas()), default=chances.min())

    likeliest = [lemmas[at] for at in np.argsort(-chances)[: count + len(same_verb) + len(taken)]]
    new = list(filter(is_new, _spellings(likeliest, forms)))[: count + 2]
    fits = dict(zip(new, generator.score(prompt, new), strict=True))
    best = heapq.nlargest(count, new, key=lambda word: fits[word] + guided(word))
    verbs = listed + [_Verb(word, fits[word], _figurative(resources, context, word)) for word in best]
    return [replace(verb, guided=float(guided(verb.word))) for verb in verbs]


def _figurative(resources: Resources, context: Context, verb: str) -> float:
    return sigmoid(resources.models.detector("metaphor").log_odds(replace(context, phrase=verb), ABOUT_VERB))


@cache
def _lemmas() -> dict[str, int]:
    """The verbs that may be offered, numbered."""
    barred = grammar.AUXILIARIES | grammar.RUDE_VERBS
    return {lemma: at for at, lemma in enumerate(lemma for lemma in known_verbs() if lemma not in barred)}


def _spellings(lemmas: Iterable[str], forms: tuple[Form, ...]) -> list[str]:
    return list(dict.fromkeys(word for lemma in lemmas for form in forms for word in inflect([lemma, "down"], form)))

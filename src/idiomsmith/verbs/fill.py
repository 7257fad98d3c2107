"""`fill`: a search over every wording of every idiom that may be suggested, steered by the generator's guide."""

import math
from dataclasses import dataclass

import numpy as np

from idiomsmith.errors import InputError
from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.wordings import compound, templates, wordings
from idiomsmith.models import prompts
from idiomsmith.models.choices import Choices
from idiomsmith.models.guide import Guide
from idiomsmith.results import Rewrite
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.marks import BLANK, find_marks
from idiomsmith.text.tokens import words
from idiomsmith.verbs.ranking import Candidate, Options, accept, log_softmax, make_edit, sigmoid
from idiomsmith.verbs.resources import Resources

MIN_SCORE = 0.0  # a blank is a request, so it is always filled
_BEAM = 10
_GUIDE = 1.5  # the weight of the guide's log-probability of the idiom beside the generator's of the wording
_OWN_RANK = 5  # the guide never saw a user's idiom and would bury it, so it ties with the guide's fifth choice


@dataclass(frozen=True)
class _Stock:
    owners: dict[str, Entry]  # by wording
    choices: Choices
    guide: Guide
    rows: np.ndarray  # for each of the choices, its entry's place among the guide's answers
    compounds: np.ndarray  # and whether it needs a noun after it
    own: np.ndarray  # the places of the user's entries that the guide does not know


def fill(resources: Resources, text: str, options: Options) -> Rewrite:
    blanks = find_marks(text, BLANK)
    if not blanks:
        raise InputError("the text has no blank to fill; put [MASK], <mask> or ___ where the idiom should go")
    edits = []
    for blank in blanks:
        candidates = _candidates(resources, blank.context(text), max(_BEAM, 2 * options.top))
        edits.append(accept(make_edit(text, blank, candidates, options.top, one_per_idiom=True), options))
    return rewrite(text, filter(None, edits))


def _candidates(resources: Resources, context: Context, width: int) -> list[Candidate]:
    stock = resources.derived("fill", lambda: _stock(resources))
    following = "".join(words(context.right[:80])[:1])
    noun_follows = following.isalnum() and following not in grammar.FUNCTION_WORDS
    weight, trust = (_GUIDE, _trust) if len(stock.guide.known) else (0.0, math.exp)

    def steer(state: np.ndarray) -> np.ndarray:
        chances = log_softmax(stock.guide.logits(state))
        chances[stock.own] = np.sort(chances)[-_OWN_RANK:][0]
        bonuses = weight * chances[stock.rows]
        return bonuses if noun_follows else np.where(stock.compounds, -np.inf, bonuses)

    found = resources.models.generator("fill").search(prompts.fill(context), stock.choices, width, steer=steer)
    return [
        Candidate(phrase, stock.owners[phrase].headword, trust(rank), stock.owners[phrase].senses[0].definition)
        for phrase, rank in found
    ]


def _trust(rank: float) -> float:
    """The chance that the writer chose these very words: a logistic regression on dev blanks."""
    return sigmoid(1.48 + 0.42 * rank)


def _stock(resources: Resources) -> _Stock:
    """An entry's variants do not take a wording from another entry's headword."""
    entries = [entry for entry in resources.lexicon.entries if entry.suggestible]
    spelt = [(entry, list(templates(entry))) for entry in entries]
    owners: dict[str, Entry] = {}
    for part in (slice(0, 1), slice(1, None)):
        for entry, forms in spelt:
            for template in forms[part]:
                for phrase in wordings(template, entry.role):
                    owners.setdefault(phrase, entry)
    joined = {compound(template, entry.role): entry for entry, forms in spelt for template in forms}
    compounds = {phrase: entry for phrase, entry in joined.items() if phrase and phrase not in owners}
    owners |= compounds
    generator, places = resources.models.generator("fill"), {entry: at for at, entry in enumerate(entries)}
    choices = generator.choices(owners)
    guide = generator.guide("fill", [entry.headword for entry in entries])
    return _Stock(
        owners,
        choices,
        guide,
        np.array([places[owners[phrase]] for phrase in choices.listed], np.intp),
        np.array([phrase in compounds for phrase in choices.listed], bool),
        np.setdiff1d(np.flatnonzero([entry.own for entry in entries]), guide.known),
    )

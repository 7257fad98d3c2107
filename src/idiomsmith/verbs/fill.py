"""`fill`: a search over every wording of every idiom that may be suggested, steered by the generator's guide."""

import math
from collections.abc import Iterator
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
from idiomsmith.verbs.options import RewriteOptions
from idiomsmith.verbs.ranking import RANK, SCORE, Candidate, Proposal, accepted, log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources

MARKS = (BLANK,)
_BEAM = 10


@dataclass(frozen=True)
class _Stock:
    owners: dict[str, Entry]  # by wording
    choices: Choices
    places: dict[str, int]  # of each wording among the choices
    guide: Guide
    rows: np.ndarray  # for each of the choices, its entry's place among the guide's answers
    compounds: np.ndarray  # and whether it needs a noun after it
    own: np.ndarray  # the places of the user's entries that the guide does not know


def fill(resources: Resources, text: str, options: RewriteOptions) -> Rewrite:
    """One passage with an idiom in each blank."""
    weights = resources.models.weights("fill")
    return rewrite(text, accepted(text, propose(resources, text, options), options, weights, one_per_idiom=True))


def propose(resources: Resources, text: str, options: RewriteOptions) -> Iterator[Proposal]:
    """The candidates for each blank. A score is the chance that the writer chose these very words."""
    blanks = find_marks(text, *MARKS)
    if not blanks:
        raise InputError("the text has no blank to fill; put [MASK], <mask> or ___ where the idiom should go")
    stock, weights = resources.derived("fill", lambda: _stock(resources)), resources.models.weights("fill")
    for blank in blanks:
        found = _search(resources, stock, blank.context(text), max(_BEAM, 2 * options.top))
        if len(stock.guide.known):
            yield Proposal(blank, [(it, sigmoid(weights.total(SCORE, it.features[SCORE]))) for it in found])
        else:
            yield Proposal(blank, [(it, math.exp(it.features[RANK]["fit"])) for it in found])


def _search(resources: Resources, stock: _Stock, context: Context, width: int) -> list[Candidate]:
    weights = resources.models.weights("fill")
    pull = weights.total(RANK, {"guide": 1}) / weights.total(RANK, {"fit": 1})
    following = "".join(words(context.right[:80])[:1])
    noun_follows = following.isalnum() and following not in grammar.FUNCTION_WORDS
    guided = np.zeros(len(stock.rows))  # the guide's log-probability of each choice's idiom

    def steer(state: np.ndarray) -> np.ndarray:
        if len(stock.guide.known):
            chances = log_softmax(stock.guide.logits(state))
            # The guide never saw a user's idiom and would bury it, so it ties with one of the guide's first choices.
            chances[stock.own] = np.sort(chances)[-int(weights.setting("own_rank")) :][0]
            guided[:] = chances[stock.rows]
        return pull * guided if noun_follows else np.where(stock.compounds, -np.inf, pull * guided)

    candidates = []
    for phrase, total in resources.models.generator("fill").search(
        prompts.fill(context), stock.choices, width, steer=steer
    ):
        entry, guide = stock.owners[phrase], float(guided[stock.places[phrase]])
        rank = {"fit": total - pull * guide, "guide": guide}
        features = {RANK: rank, SCORE: {"bias": 1.0, **rank}}
        candidates.append(Candidate(phrase, features, entry.headword, entry.senses[0].definition))
    return candidates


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
    guide = generator.guide("fill", [entry.names for entry in entries])
    return _Stock(
        owners,
        choices,
        {phrase: at for at, phrase in enumerate(choices.listed)},
        guide,
        np.array([places[owners[phrase]] for phrase in choices.listed], np.intp),
        np.array([phrase in compounds for phrase in choices.listed], bool),
        np.setdiff1d(np.flatnonzero([entry.own for entry in entries]), guide.known),
    )

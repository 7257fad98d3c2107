"""`fill`: a search over every wording of every idiom that may be suggested, steered by the generator's guide."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from idiomsmith.errors import InputError
from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.wordings import compound, templates, wordings
from idiomsmith.models import prompts
from idiomsmith.models.choices import Choices
from idiomsmith.models.guide import Guide
from idiomsmith.results import Rewrite
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import echoes
from idiomsmith.text.inflection import can_follow
from idiomsmith.text.marks import BLANK, find_marks
from idiomsmith.text.tokens import words
from idiomsmith.verbs.options import RewriteOptions
from idiomsmith.verbs.ranking import RANK, SCORE, Candidate, Proposal, accepted, log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import verified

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
    unseen: np.ndarray  # and of the built-in opaque ones


def fill(resources: Resources, text: str, options: RewriteOptions) -> Rewrite:
    """One passage with an idiom in each blank."""
    weights = resources.models.weights("fill")
    return accepted(text, propose(resources, text, options), options, weights, one_per_idiom=True)


def propose(resources: Resources, text: str, options: RewriteOptions) -> Iterator[Proposal]:
    """The candidates for each blank. A score is the chance that the writer chose these very words."""
    blanks = find_marks(text, *MARKS)
    if not blanks:
        raise InputError("the text has no blank to fill; put [MASK], <mask> or ___ where the idiom should go")
    stock, weights = resources.derived("fill", lambda: _stock(resources)), resources.models.weights("fill")
    used: set[str | None] = set()  # two blanks of a passage do not get one idiom
    for blank in blanks:
        found = _search(resources, stock, blank.context(text), max(_BEAM, 2 * options.top))
        found = [it for it in found if it.idiom not in used] or found
        if len(stock.guide.known):
            scored = [(it, sigmoid(weights.total(SCORE, it.features[SCORE]))) for it in found]
        else:
            scored = [(it, math.exp(it.features[RANK]["fit"])) for it in found]
        yield (proposal := verified(resources, "fill", text, Proposal(blank, scored), one_per_idiom=True))
        used |= {candidate.idiom for candidate, _ in proposal.ranked[:1]}


def _search(resources: Resources, stock: _Stock, context: Context, width: int) -> list[Candidate]:
    weights = resources.models.weights("fill")
    pull = weights.total(RANK, {"guide": 1}) / weights.total(RANK, {"fit": 1})
    following = "".join(words(context.right[:80])[:1])
    noun_follows = following.isalnum() and following not in grammar.FUNCTION_WORDS
    guided = np.zeros(len(stock.rows))  # the guide's log-probability of each choice's idiom

    def steer(state: np.ndarray) -> np.ndarray:
        if len(stock.guide.known):
            chances = log_softmax(stock.guide.logits(state))
            # The guide would bury an idiom that it never saw, so such a one ties with one of its first choices.
            ordered = np.sort(chances)
            chances[stock.own] = ordered[-int(weights.setting("own_rank")) :][0]
            if rank := int(weights.setting("unseen_rank")):
                chances[stock.unseen] = ordered[-rank:][0]
            guided[:] = chances[stock.rows]
        return pull * guided if noun_follows else np.where(stock.compounds, -np.inf, pull * guided)

    def fits(phrase: str) -> bool:
        is_verb = stock.owners[phrase].role == "verb"
        return not echoes(context, phrase) and (not is_verb or can_follow(phrase.split()[0], words(context.left[-80:])))

    candidates, generator = [], resources.models.generator("fill")
    search = partial(generator.search, prompts.fill(context), stock.choices, width, steer=steer)
    for phrase, total in search(allowed=fits) or search():  # a blank is filled even where the beam holds no fit
        entry, guide = stock.owners[phrase], float(guided[stock.places[phrase]])
        rank = {"fit": total - pull * guide, "guide": guide}
        features = {RANK: rank, SCORE: {"bias": 1.0, **rank}}
        candidates.append(Candidate(phrase, features, entry.headword, entry.senses[0].definition))
    return candidates


@lru_cache(maxsize=1)
def _wordings(lexicon: Lexicon) -> tuple[list[Entry], dict[str, Entry], dict[str, Entry]]:
    """The entries on offer, the owner of each wording, and of each compound. Headwords go before variants."""
    entries = [entry for entry in lexicon.entries if entry.suggestible and (entry.kind != "word" or entry.own)]
    spelt = [(entry, list(templates(entry))) for entry in entries]
    owners: dict[str, Entry] = {}
    for part in (slice(0, 1), slice(1, None)):
        for entry, forms in spelt:
            for template in forms[part]:
                for phrase in wordings(template, entry.role):
                    owners.setdefault(phrase, entry)
    joined = {compound(template, entry.role): entry for entry, forms in spelt for template in forms}
    compounds = {phrase: entry for phrase, entry in joined.items() if phrase and phrase not in owners}
    return entries, owners | compounds, compounds


def _stock(resources: Resources) -> _Stock:
    entries, owners, compounds = _wordings(resources.lexicon)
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
        np.setdiff1d(np.flatnonzero([entry.level == "opaque" and not entry.own for entry in entries]), guide.known),
    )

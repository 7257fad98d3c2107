"""`simplify`: the lexicon offers plain substitutes, and the generator picks the one that fits the sentence."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby

from idiomsmith.lexicon import standing
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.substitution import Substitution, substitution
from idiomsmith.models import prompts
from idiomsmith.results import Edit, Occurrence, Rewrite
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.marks import Mark
from idiomsmith.text.sentences import sentences
from idiomsmith.verbs.find import FIGURATIVE, Use, judge, within
from idiomsmith.verbs.ranking import Candidate, Options, make_edit, runner_up, sigmoid
from idiomsmith.verbs.resources import Resources

MIN_SCORE = 0.6
_QUOTE = re.compile(r"""["“”‘]|(?<!\w)'(?!s\b)|(?<![sS\s])['’](?!\w)""")
_UNLIKELY_SENSE = 0.15
_SENSE = 3.0  # the weight of a sense's probability; fits under different prompts are only roughly comparable
_LATER_SUBSTITUTE = 0.1  # nats against each later candidate: the lexicon lists the best first


@dataclass(frozen=True)
class _Fitted:
    phrase: str
    definition: str
    fit: float  # the generator's log-probability
    rank: float  # with the priors of its sense and its place


def simplify(resources: Resources, text: str, level: str, options: Options) -> Rewrite:
    matches = [match for match in resources.lexicon.matcher.find(text) if options.always or within(level, match)]
    starts = [start for start, _ in sentences(text)] if options.always and matches else []
    edits: list[Edit] = []
    kept: list[Occurrence] = []
    for _, group in groupby(matches, key=lambda match: bisect_right(starts, match.start)):
        uses = [judge(resources, text, match) for match in group]
        wanted = [use for use in uses if use.figurative >= FIGURATIVE and within(level, use.match)]
        proposed = {use.match: _propose(resources, text, use, options.top) for use in wanted}
        good = [edit for use in wanted if (edit := proposed[use.match]) and edit.score >= options.min_score]
        if options.always and not good:
            others = [_propose(resources, text, use, options.top) for use in uses if use.match not in proposed]
            good = sorted(filter(None, [*proposed.values(), *others]), key=lambda edit: -edit.score)[:1]
        for edit in good:
            if not edits or edits[-1].end <= edit.start:  # an edit can take in a preposition that opens the next idiom
                edits.append(edit)
        made = {edit.start for edit in edits[-len(uses) :]}
        kept += [use.occurrence(text) for use in wanted if use.match.start not in made]
    return rewrite(text, edits, kept)


def gloss(text: str, idioms: tuple[Occurrence, ...]) -> Rewrite:
    """Keep each idiom, and add its meaning in brackets."""
    edits = [
        Edit(it.start, it.end, it.text, f"{it.text} ({it.definition})", it.idiom, it.score, (), it.definition)
        for it in idioms
    ]
    return rewrite(text, edits)


def _propose(resources: Resources, text: str, use: Use, top: int) -> Edit | None:
    match = use.match
    senses = [use.senses[0], *(pair for pair in use.senses[1:] if pair[1] >= _UNLIKELY_SENSE)]
    offers = [(offer, sense, chance) for sense, chance in senses if (offer := substitution(match, sense)).phrases]
    if not offers:
        return None
    end = offers[0][0].end
    quote_is_open = len(_QUOTE.findall(text, match.start, end)) % 2  # `gave me the "cold shoulder"`
    if quote_is_open and not _QUOTE.match(text, end):
        return None
    context = Context.around(text, match.start, end + quote_is_open)
    fitted = [
        option
        for offer, sense, chance in offers
        if offer.end == end
        for option in _fit(resources, context, offer, sense.definition, chance)
    ]
    best = max(fitted, key=lambda option: option.rank)
    trust = _trust(use, best) * _faithfulness(text, match)
    candidates = [
        Candidate(it.phrase, match.entry.headword, runner_up(trust, it.rank, best.rank), it.definition) for it in fitted
    ]
    return make_edit(text, Mark(match.start, end + quote_is_open, context.phrase), candidates, top)


def _fit(resources: Resources, context: Context, offer: Substitution, definition: str, chance: float) -> list[_Fitted]:
    """Each substitute in its best form."""
    plain = [phrase for phrase in offer.phrases if not _is_idiom(resources, phrase)] or list(offer.phrases)
    fits = resources.models.generator("simplify").score(prompts.simplify(context, offer.hints), plain)
    best: dict[int, _Fitted] = {}
    prior = _SENSE * math.log(chance)
    for phrase, fit in sorted(zip(plain, fits, strict=True), key=lambda pair: -pair[1]):
        place = offer.phrases[phrase]
        best.setdefault(place, _Fitted(phrase, definition, fit, fit + prior - _LATER_SUBSTITUTE * place))
    return list(best.values())


def _trust(use: Use, best: _Fitted) -> float:
    """The chance that the edit is right: a logistic regression on model-labelled dev edits."""
    log_odds = math.log((use.figurative + 1e-6) / (1 - use.figurative + 1e-6))
    sense = use.senses[0][1]  # a rewrite is no surer than its sense
    return min(sense, sigmoid(-3.32 + 0.37 * log_odds + 0.64 * best.fit + 4.68 * sense))


def _is_idiom(resources: Resources, phrase: str) -> bool:
    return any(match.entry.level == "opaque" and not match.inserted for match in resources.lexicon.matcher.find(phrase))


def _faithfulness(text: str, match: Match) -> float:
    """A substitute drops the words that were inserted into the idiom. Dropping `no` reverses the meaning."""
    if grammar.NEGATIONS.intersection(match.inserted):
        return 0.02
    if standing.is_mentioned(text, match) or standing.is_name(text, match) or standing.is_converted(match):
        return 0.25
    harmless = grammar.INTENSIFIERS | grammar.DETERMINERS | grammar.AUXILIARIES | set(grammar.POSSESSIVES)
    return 0.4 ** sum(word not in harmless for word in match.inserted)

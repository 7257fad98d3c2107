"""`simplify`: the lexicon offers plain substitutes, and a generator and the verifier pick the one that fits."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from idiomsmith.lexicon import standing
from idiomsmith.lexicon.entries import Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.misfits import misfits
from idiomsmith.lexicon.substitution import Substitution, substitution
from idiomsmith.models import prompts
from idiomsmith.models.calibration import Features
from idiomsmith.results import Edit, Occurrence, Rewrite
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import rewrite
from idiomsmith.text.frames import repeats
from idiomsmith.text.marks import Mark
from idiomsmith.text.sentences import sentences
from idiomsmith.verbs.find import Use, find, judge_each, may_be_within
from idiomsmith.verbs.fluency import with_fluency
from idiomsmith.verbs.options import FindOptions, SimplifyOptions
from idiomsmith.verbs.ranking import (
    RANK,
    SCORE,
    Candidate,
    Proposal,
    best_of,
    least_score,
    log_odds,
    scored_from_best,
    sigmoid,
)
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import verified

DISCOUNT = "discount"  # the scorer whose total is the logarithm of a factor on the score
GENERATOR = "generator"  # the setting that gives the generator a say; at 0 it is not even downloaded
_MINOR = 0.2  # what a lesser kind of expression counts for, beside an opaque idiom
_QUOTE = re.compile(r"""["“”‘]|(?<!\w)'(?!s\b)|(?<![sS\s])['’](?!\w)""")
_IN_BRACKETS, _LONGEST_ASIDE = re.compile(r"\([^()]*\Z"), 400
_HARMLESS = grammar.INTENSIFIERS | grammar.DETERMINERS | grammar.AUXILIARIES | set(grammar.POSSESSIVES)


def simplify(resources: Resources, text: str, options: SimplifyOptions) -> Rewrite:
    """One passage with its idioms in plain words."""
    if options.gloss:
        return _gloss(text, find(resources, text, FindOptions(level=options.level, min_score=options.min_score)))
    least = least_score(options.min_score, resources.models.weights("simplify"))

    def edit_of(use: Use) -> Edit | None:
        proposal = _proposal(resources, text, use)
        return proposal.edit(text, options.top) if proposal else None

    edits: list[Edit] = []
    kept: list[Occurrence] = []
    for uses in _uses_by_sentence(resources, text, options):
        wanted = [use for use in uses if _is_wanted(resources, use, options)]
        proposed = {use.match: edit_of(use) for use in wanted}
        good = [edit for edit in proposed.values() if edit and edit.score >= least]
        if options.always and not good:
            offered = ((use, proposed[use.match] if use.match in proposed else edit_of(use)) for use in uses)
            merits = {edit: _merit(use, edit, options) for use, edit in offered if edit}
            good = sorted(merits, key=merits.__getitem__, reverse=True)[:1]
        for edit in good:
            if not edits or edits[-1].end <= edit.start:  # an edit can take in a preposition that opens the next idiom
                edits.append(edit)
        made = {edit.start for edit in edits[-len(uses) :]}
        kept += [use.occurrence(text, 0.0) for use in wanted if use.match.start not in made]
    return rewrite(text, edits, kept)


def propose(resources: Resources, text: str, options: SimplifyOptions) -> Iterator[Proposal]:
    """The candidates for each idiom that is meant figuratively."""
    for uses in _uses_by_sentence(resources, text, options):
        yield from filter(
            None, (_proposal(resources, text, use) for use in uses if _is_wanted(resources, use, options))
        )


def taken_out(lexicon: Lexicon, edit: Edit) -> Occurrence:
    """The idiom that an edit would take out."""
    idiom = Occurrence(edit.start, edit.end, edit.old, str(edit.idiom), True, edit.score, edit.definition or "")
    if not (entry := lexicon.get(str(edit.idiom))):
        return idiom
    sense = next((it for it in entry.senses if it.definition == edit.definition), entry.senses[0])
    return replace(idiom, level=entry.level_of(sense), register=sense.register, substitutes=sense.plain_words)


def _gloss(text: str, idioms: list[Occurrence]) -> Rewrite:
    edits = [
        Edit(it.start, it.end, it.text, _glossed(text, it), it.idiom, it.score, (), it.definition) for it in idioms
    ]
    return rewrite(text, edits)


def _glossed(text: str, idiom: Occurrence) -> str:
    """The meaning goes in brackets, or between commas where the idiom stands in brackets already."""
    meaning = re.sub(r"[()]", "", re.sub(r"^\((.*?)\) ", r"\1: ", idiom.definition))
    if not _IN_BRACKETS.search(text, max(0, idiom.start - _LONGEST_ASIDE), idiom.start):
        return f"{idiom.text} ({meaning})"
    return f"{idiom.text}, that is, {meaning}{',' if text[idiom.end : idiom.end + 1].isspace() else ''}"


def _uses_by_sentence(resources: Resources, text: str, options: SimplifyOptions) -> Iterator[list[Use]]:
    """Only `always` needs the sentences, so without it the passage counts as one."""
    found = resources.lexicon.matcher.find(text)
    matches = [it for it in found if options.always or may_be_within(options.level, it)]
    starts = [start for start, _ in sentences(text)] if options.always and matches else []
    for _, group in groupby(matches, key=lambda match: bisect_right(starts, match.start)):
        yield judge_each(resources, text, list(group), found)


def _is_wanted(resources: Resources, use: Use, options: SimplifyOptions) -> bool:
    is_figurative = use.figurative >= resources.models.weights("find").setting("min_score")
    return is_figurative and use.is_within(options.level)


def _merit(use: Use, edit: Edit, options: SimplifyOptions) -> float:
    """Which of a sentence's doubtful edits is made: a fluent change of `walk` matters less than that of an idiom."""
    doubts = (use.match.entry.kind in ("word", "phrasal verb")) + (not use.is_within(options.level))
    return use.figurative * math.sqrt(edit.score) * _MINOR**doubts


def _proposal(resources: Resources, text: str, use: Use) -> Proposal | None:
    match, weights = use.match, resources.models.weights("simplify")
    if use.is_term:
        return None
    senses = [use.meanings[0], *(pair for pair in use.meanings[1:] if pair[1] >= weights.setting("least_sense"))]
    offers = [(offer, sense, chance) for sense, chance in senses if (offer := substitution(match, sense)).phrases]
    if not offers:
        return None
    end = closed = offers[0][0].end
    if len(_QUOTE.findall(text, match.start, end)) % 2:  # `gave me the "cold shoulder"`
        if not _QUOTE.match(text, end):
            return None
        closed += 1
    context, shared = Context.around(text, match.start, closed), _shared_features(text, use)
    candidates = [
        candidate
        for offer, sense, chance in offers
        if offer.end == end
        for candidate in _candidates(resources, context, match, offer, (sense, chance), shared)
    ]
    best = best_of(candidates, weights).features
    discount = math.exp(weights.total(DISCOUNT, best[DISCOUNT]))
    score = min(use.meanings[0][1], sigmoid(weights.total(SCORE, best[SCORE])))  # a rewrite is no surer than its sense
    scored = scored_from_best(candidates, score * discount, weights)
    proposal = Proposal(Mark(match.start, closed, context.phrase), scored, discount=discount)
    return verified(resources, "simplify", text, with_fluency(resources, text, proposal))


def _shared_features(text: str, use: Use) -> dict[str, Features]:
    """Those of a use, whatever replaces it. A substitute drops the words that were inserted into the idiom."""
    match = use.match
    out_of_role = standing.is_mentioned(text, match) or standing.is_name(text, match) or standing.is_converted(match)
    return {
        SCORE: {
            "bias": 1.0,
            "figurative": log_odds(use.figurative),
            "sense": use.meanings[0][1],
            "log_words": math.log(len(text[match.start : match.end].split())),  # a long idiom is seldom mistaken
            "own": float(match.entry.own),  # the user vouches for wordings that no model has seen
        },
        DISCOUNT: {
            "negated": float(not grammar.NEGATIONS.isdisjoint(match.inserted)),
            "out_of_role": float(out_of_role),
            "reflexive": float(_has_reflexive_object(match)),
            "dropped_words": len([word for word in match.inserted if word not in _HARMLESS | grammar.NEGATIONS]),
        },
    }


def _has_reflexive_object(match: Match) -> bool:
    """What is done to a thing means something else when done to oneself: `pick ourselves up` is not to acquire."""
    return any(slot == "something" and filler.lower() in grammar.REFLEXIVES for slot, filler in match.fillers)


def _candidates(
    resources: Resources,
    context: Context,
    match: Match,
    offer: Substitution,
    meant: tuple[Sense, float],
    shared: dict[str, Features],
) -> list[Candidate]:
    """A sense's substitutes: each in the generator's choice of form, or else in every form that could stand there.

    Fits under different senses' prompts are only roughly comparable.
    """
    sense, chance = meant
    plain = [phrase for phrase in offer.phrases if not _is_idiom(resources, phrase)] or list(offer.phrases)
    fits: dict[str, Features] = {phrase: {} for phrase in plain}
    if resources.models.weights("simplify").setting(GENERATOR):
        scores = resources.models.generator("simplify").score(prompts.simplify(context, offer.hints), plain)
        best: dict[int, tuple[str, Features]] = {}
        for phrase, fit in sorted(zip(plain, scores, strict=True), key=lambda pair: -pair[1]):
            best.setdefault(offer.phrases[phrase], (phrase, {"fit": fit}))
        fits = dict(best.values())
    candidates = []
    for phrase, measured in fits.items():
        place = offer.phrases[phrase]  # the lexicon lists the best substitute first
        rank = {**measured, "log_sense": math.log(chance), "place": place, "first": float(place == 0)}
        rank["misfit"] = float(misfits(match, context, phrase))
        rank["repeats"] = float(repeats(context, phrase))
        rank["kept"] = _kept_ends(context.phrase, phrase)
        rank["other_form"] = float(phrase != next(it for it in plain if offer.phrases[it] == place))
        features = shared | {RANK: rank, SCORE: {**shared[SCORE], **measured}}
        candidates.append(Candidate(phrase, features, match.entry.headword, sense.definition, (sense.id, place)))
    return candidates


def _kept_ends(old: str, new: str) -> int:
    """A substitute that begins or ends as the idiom does is the smaller change, and joins its neighbours as before."""
    before, after = old.lower().split(), new.lower().split()
    return (before[0] == after[0]) + (before[-1] == after[-1])


def _is_idiom(resources: Resources, phrase: str) -> bool:
    """A single word is left out of account, since it is mostly meant literally."""
    matches = resources.lexicon.matcher.find(phrase)
    return any(it.entry.level == "opaque" and it.entry.kind != "word" and not it.inserted for it in matches)

"""`find`: the idioms in a text, whether each is meant figuratively, and in which sense."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from idiomsmith.lexicon import standing
from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.substitution import substitution
from idiomsmith.models import batching
from idiomsmith.models.calibration import Features
from idiomsmith.models.readings import About, Judgement
from idiomsmith.results import Occurrence
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import match_style
from idiomsmith.text.tokens import words
from idiomsmith.verbs.discover import discover
from idiomsmith.verbs.options import FindOptions
from idiomsmith.verbs.profiles import profiles
from idiomsmith.verbs.ranking import SCORE, least_score, log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources

SENSE = "sense"  # the scorer that chooses a sense: `find`'s hears the detector too, and `explain`'s the retriever alone
_REACH = 200  # characters, which hold all the words that the networks read
_AT_ONCE = 64  # matches, which bounds the memory that a long passage takes
_UNTELLING = grammar.FUNCTION_WORDS | grammar.ADVERBS

_Place = tuple[str, Match, Context]  # a passage, a match in it, and the words around that for the networks to read


@dataclass(frozen=True)
class Use:
    """A match, judged."""

    match: Match
    figurative: float  # the probability
    senses: list[tuple[Sense, float]]  # with their probabilities, likeliest first
    features: Features
    sense_features: list[Features]  # in the entry's order; none where there is one sense

    @property
    def meanings(self) -> list[tuple[Sense, float]]:
        """The senses that are no terms."""
        return [(sense, chance) for sense, chance in self.senses if not sense.term]

    @property
    def is_term(self) -> bool:
        """Whether the words are more likely a field's own name for a thing than not."""
        return sum(chance for _, chance in self.meanings) < 0.5

    def is_within(self, level: str) -> bool:
        """Whether the use counts at that level, in the sense that it has."""
        sense = (self.meanings or self.senses)[0][0]
        return level == "all" or self.match.entry.level_of(sense) == "opaque"

    def is_figurative(self, threshold: float) -> bool:
        """A term never is, whatever the threshold."""
        return not self.is_term and self.figurative >= threshold

    def occurrence(self, text: str, threshold: float) -> Occurrence:
        """The use as a result."""
        match, is_figurative = self.match, self.is_figurative(threshold)
        sense = (self.meanings if is_figurative else self.senses)[0][0]
        found = occurrence(text, match.start, match.end, match.entry, sense, self.figurative, is_figurative)
        fitted = (match_style(phrase, found.text, text, match.start) for phrase in substitution(match, sense).settled)
        return replace(found, fitted=tuple(fitted))


@dataclass(frozen=True)
class _Detection:
    """What the detector made of a match, before its sense is known."""

    match: Match
    context: Context
    judgement: Judgement
    features: Features
    figurative: float  # the probability, which a sense that is a term can only lower


def find(resources: Resources, text: str, options: FindOptions) -> list[Occurrence]:
    """The idioms of one passage, in order."""
    return find_each(resources, [text], options)[0]


def find_each(resources: Resources, texts: Sequence[str], options: FindOptions) -> list[list[Occurrence]]:
    """What `find` gives for each passage. The detector reads their matches together, which is quicker."""
    places = []
    for text in texts:
        matches = resources.lexicon.matcher.find(text)
        places.append([_place(text, it, matches) for it in matches if may_be_within(options.level, it)])
    detections = _detect(resources, list(chain(*places)))
    return [
        _idioms(resources, text, list(islice(detections, len(own))), options)
        for text, own in zip(texts, places, strict=True)
    ]


def _idioms(resources: Resources, text: str, detections: list[_Detection], options: FindOptions) -> list[Occurrence]:
    threshold = least_score(options.min_score, resources.models.weights("find"))
    uses = [_use(resources, it) for it in detections if it.figurative >= threshold or options.all or options.discover]
    wanted = [use for use in uses if use.is_within(options.level) and (use.is_figurative(threshold) or options.all)]
    idioms = [use.occurrence(text, threshold) for use in wanted]
    if options.discover:
        terms = [use.occurrence(text, threshold) for use in uses if use.is_term]
        idioms += discover(resources, text, idioms + terms, options.min_score)
    return sorted(idioms, key=lambda idiom: idiom.start)


def may_be_within(level: str, match: Match) -> bool:
    """Whether a match counts at that level in any of its senses."""
    return level == "all" or any(match.entry.level_of(sense) == "opaque" for sense in match.entry.senses)


def judge(resources: Resources, text: str, match: Match) -> Use:
    """Whether a match is meant figuratively, and in which sense."""
    origin = max(0, match.start - _REACH)
    near = resources.lexicon.matcher.find(text[origin : match.end + _REACH])
    matches = [replace(it, start=origin + it.start, end=origin + it.end) for it in near]
    return judge_each(resources, text, [match], matches)[0]


def judge_each(resources: Resources, text: str, chosen: Sequence[Match], matches: Sequence[Match]) -> list[Use]:
    """What `judge` gives for each of the chosen matches. `matches` are all of the text's."""
    return [_use(resources, it) for it in _detect(resources, [_place(text, match, matches) for match in chosen])]


def _detect(resources: Resources, places: Sequence[_Place]) -> Iterator[_Detection]:
    for at in range(0, len(places), _AT_ONCE):
        own = places[at : at + _AT_ONCE]
        asked = [(context, _about(match.entry)) for _, match, context in own]
        for place, judgement in zip(own, batching.judgements(resources.models.detector(), asked), strict=True):
            yield _detection(resources, place, judgement)


def _about(entry: Entry) -> About:
    return About(entry.headword, entry.definitions, bool(entry.literal))


def _detection(resources: Resources, place: _Place, judgement: Judgement) -> _Detection:
    text, match, context = place
    entry = match.entry
    features = {
        "bias": 1.0,
        "detector": judgement.log_odds,
        "little_context": _lack_of_context(context),
        "own_never_literal": float(entry.own and not entry.literal),  # the user added it to have it found
        "one_word": float(entry.kind == "word"),
        "capitalised": float(standing.is_name(text, match)),
        "mentioned": float(standing.is_mentioned(text, match)),
    }
    weights = resources.models.weights("find")
    is_bare = features["little_context"] == 1 and entry.kind == "idiom" and entry.role == "verb"
    bonus = weights.setting("bare") if is_bare else 0.0  # with nothing else said, a reader takes it for the idiom
    return _Detection(match, context, judgement, features, sigmoid(weights.total(SCORE, features) + bonus))


def _use(resources: Resources, detection: _Detection) -> Use:
    entry = detection.match.entry
    rivals, chances = _senses(resources, entry, detection.context, detection.judgement)
    senses = sorted(zip(entry.senses, chances, strict=True), key=lambda pair: -pair[1])
    no_term = 1 - sum(chance for sense, chance in senses if sense.term)
    return Use(detection.match, min(max(0.0, no_term), detection.figurative), senses, detection.features, rivals)


def _place(text: str, match: Match, matches: Sequence[Match]) -> _Place:
    """The context lacks the words of other idioms, whose beans and towels would look like a real scene.

    It stops at another use of the same idiom, since the words beyond that tell about the other.
    """
    context = Context.around(text, match.start, match.end, _REACH)
    left, right, origin = context.left, context.right, match.start - len(context.left)
    for other in reversed(_between(matches, origin, match.start)):
        if other.entry is match.entry:
            left = left[other.end - origin :]
            break
        left = _without(other, left, origin)
    for other in reversed(_between(matches, match.end, match.end + len(right))):
        right = right[: other.start - match.end] if other.entry is match.entry else _without(other, right, match.end)
    return text, match, Context(left, context.phrase, right)


def _between(matches: Sequence[Match], start: int, end: int) -> Sequence[Match]:
    first = bisect_left(matches, start, key=lambda match: match.start)
    return matches[first : bisect_right(matches, end, key=lambda match: match.end)]


def _without(match: Match, piece: str, origin: int) -> str:
    """`piece` begins at `origin` in the match's text."""
    is_vivid = match.entry.kind == "idiom" and match.entry.level == "opaque" and match.entry.literal
    return f"{piece[: match.start - origin]}...{piece[match.end - origin :]}" if is_vivid else piece


def _senses(
    resources: Resources, entry: Entry, context: Context, judgement: Judgement
) -> tuple[list[Features], list[float]]:
    """The features and the probability of each sense."""
    if len(entry.senses) == 1:
        return [], [1.0]
    weights, rivals = resources.models.weights("explain"), likeness_features(resources, entry, context)
    if judgement.senses and not resources.models.retriever_chooses_senses:
        weights = resources.models.weights("find")
        rivals = [{**likeness, "detector": logit} for likeness, logit in zip(rivals, judgement.senses, strict=True)]
    return rivals, np.exp(log_softmax([weights.total(SENSE, it) for it in rivals])).tolist()


def _lack_of_context(context: Context) -> float:
    """1 where no word near the phrase could show it to be literal, as in `She threw in the towel.`; a half with one."""
    window = context.window(14, 12)
    telling = [word for word in words(f"{window.left} {window.right}") if word.isalpha() and word not in _UNTELLING]
    return max(0.0, 1 - len(telling) / 2)


def likeness_features(resources: Resources, entry: Entry, context: Context) -> list[Features]:
    """For each sense, how like the phrase it is to the retriever."""
    vector, lack = resources.models.retriever("explain").phrase_vector(context), _lack_of_context(context)
    likenesses = profiles(resources, entry) @ vector
    return [
        {
            "description": description,
            "uses": uses,
            "description_in_little_context": description * lack,
            "uses_in_little_context": uses * lack,
            "place": place,  # the lexicon lists the commonest sense first
        }
        for place, (description, uses) in enumerate(likenesses.tolist())
    ]


def occurrence(
    text: str, start: int, end: int, entry: Entry, sense: Sense, score: float, figurative: bool = True
) -> Occurrence:
    """A sense of an entry at a place in a text."""
    return Occurrence(
        start=start,
        end=end,
        text=text[start:end],
        idiom=entry.headword,
        figurative=figurative,
        score=round(score, 3),
        definition=sense.definition,
        level=entry.level_of(sense),
        register=sense.register,
        substitutes=sense.plain_words,
        example=twins(sense.examples[0])[0].text if sense.examples else "",
    )

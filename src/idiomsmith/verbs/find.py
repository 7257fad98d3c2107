"""`find`: the idioms in a text, whether each is meant figuratively, and in which sense."""

from dataclasses import dataclass, replace

import numpy as np

from idiomsmith.lexicon import standing
from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.substitution import substitution
from idiomsmith.models.calibration import Features
from idiomsmith.models.readings import About, Judgement
from idiomsmith.results import Occurrence
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import match_style
from idiomsmith.text.tokens import words
from idiomsmith.verbs.discover import discover
from idiomsmith.verbs.options import FindOptions
from idiomsmith.verbs.ranking import SCORE, least_score, log_softmax, sigmoid
from idiomsmith.verbs.resources import Resources, describe

SENSE = "sense"  # the scorer that chooses a sense: `find`'s hears the detector too, and `explain`'s the retriever alone
_REACH = 200  # characters, which hold all the words that the networks read
_UNTELLING = grammar.FUNCTION_WORDS | grammar.ADVERBS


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

    def occurrence(self, text: str, threshold: float) -> Occurrence:
        """The use as a result. A term is never figurative, whatever the threshold."""
        match, is_figurative = self.match, not self.is_term and self.figurative >= threshold
        sense = (self.meanings if is_figurative else self.senses)[0][0]
        found = occurrence(text, match.start, match.end, match.entry, sense, self.figurative, is_figurative)
        fitted = (match_style(phrase, found.text, text, match.start) for phrase in substitution(match, sense).settled)
        return replace(found, fitted=tuple(fitted))


def find(resources: Resources, text: str, options: FindOptions) -> list[Occurrence]:
    """The idioms of one passage, in order."""
    threshold = least_score(options.min_score, resources.models.weights("find"))
    matches = [match for match in resources.lexicon.matcher.find(text) if may_be_within(options.level, match)]
    uses = [judge(resources, text, match) for match in matches]
    found = (use.occurrence(text, threshold) for use in uses if use.is_within(options.level))
    idioms = [idiom for idiom in found if idiom.figurative or options.all]
    if options.discover:
        terms = [use.occurrence(text, threshold) for use in uses if use.is_term]
        idioms += discover(resources, text, idioms + terms, options.min_score)
    return sorted(idioms, key=lambda idiom: idiom.start)


def may_be_within(level: str, match: Match) -> bool:
    """Whether a match counts at that level in any of its senses."""
    return level == "all" or any(match.entry.level_of(sense) == "opaque" for sense in match.entry.senses)


def judge(resources: Resources, text: str, match: Match) -> Use:
    """Whether a match is meant figuratively, and in which sense."""
    entry, context = match.entry, _own_context(resources, text, match)
    judgement = resources.models.detector().judge(
        context, About(entry.headword, entry.definitions, bool(entry.literal))
    )
    features = {
        "bias": 1.0,
        "detector": judgement.log_odds,
        "little_context": _lack_of_context(context),
        "own_never_literal": float(entry.own and not entry.literal),  # the user added it to have it found
        "one_word": float(entry.kind == "word"),
        "capitalised": float(standing.is_name(text, match)),
        "mentioned": float(standing.is_mentioned(text, match)),
    }
    rivals, chances = _senses(resources, entry, context, judgement)
    senses = sorted(zip(entry.senses, chances, strict=True), key=lambda pair: -pair[1])
    no_term = 1 - sum(chance for sense, chance in senses if sense.term)
    weights = resources.models.weights("find")
    is_bare = features["little_context"] == 1 and entry.kind == "idiom" and entry.role == "verb"
    bonus = weights.setting("bare") if is_bare else 0.0  # with nothing else said, a reader takes it for the idiom
    figurative = min(max(0.0, no_term), sigmoid(weights.total(SCORE, features) + bonus))
    return Use(match, figurative, senses, features, rivals)


def _own_context(resources: Resources, text: str, match: Match) -> Context:
    """The words around a match, without those of other idioms, whose beans and towels would look like a real scene.

    It stops at another use of the same idiom, since the words beyond that tell about the other.
    """
    context = Context.around(text, match.start, match.end, _REACH)
    left, right = context.left, context.right
    for other in reversed(resources.lexicon.matcher.find(left)):
        if other.entry is match.entry:
            left = left[other.end :]
            break
        left = _without(other, left)
    for other in reversed(resources.lexicon.matcher.find(right)):
        right = right[: other.start] if other.entry is match.entry else _without(other, right)
    return Context(left, context.phrase, right)


def _without(match: Match, text: str) -> str:
    is_vivid = match.entry.kind == "idiom" and match.entry.level == "opaque" and match.entry.literal
    return f"{text[: match.start]}...{text[match.end :]}" if is_vivid else text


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
    likenesses = resources.derived(entry, lambda: _profiles(resources, entry)) @ vector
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


def _profiles(resources: Resources, entry: Entry) -> np.ndarray:
    """Two vectors for each sense: its description, and the idiom as training or its examples use it."""
    retriever = resources.models.retriever("explain")
    profiles = []
    for sense in entry.senses:
        described = retriever.text_vector(describe(entry, sense))
        used = None if entry.own else retriever.prototypes.vector("figurative", sense.ids)
        if used is None:
            used = np.mean([retriever.phrase_vector(twins(it)[0]) for it in sense.examples] or [described], axis=0)
            used /= np.linalg.norm(used)
        profiles.append([described, used])
    return np.array(profiles)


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

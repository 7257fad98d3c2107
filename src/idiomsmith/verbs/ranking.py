"""Turning scored candidates into an edit."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from idiomsmith.models.calibration import Features, Weights
from idiomsmith.results import Alternative, Edit, Rewrite, Unanswered
from idiomsmith.text.edits import match_style, rewrite
from idiomsmith.text.marks import Mark
from idiomsmith.verbs.options import RewriteOptions

RANK, SCORE = "rank", "score"  # the usual scorers: which candidate is best, and the log-odds that it is right
_LEAST_SCORE = 0.001  # 0 is reserved for repairs


@dataclass(frozen=True)
class Candidate:
    """Words that could go in a place."""

    phrase: str
    features: Mapping[str, Features]  # by scorer; `models calibrate` fits a weight to each name
    idiom: str | None = None
    definition: str | None = None
    family: Hashable = None  # shared by forms of the same words, of which only the best is offered


@dataclass(frozen=True)
class Proposal:
    """A place in a text, and its candidates with their scores."""

    place: Mark
    scored: Sequence[tuple[Candidate, float]]
    threshold: str = "min_score"  # the setting that holds the least score for such a place
    discount: float = 1.0  # a factor on every score here, for reasons that the finished sentence does not show
    marked: Mark | None = None  # where the candidates need a wider place than the one that was asked for
    least_alternative: float = 0.0  # the score that a runner-up needs

    @property
    def ranked(self) -> list[tuple[Candidate, float]]:
        """The candidates that differ from what stands there, best first."""
        others = (it for it in self.scored if it[0].phrase.lower() != self.place.inner.lower())
        return sorted(others, key=lambda it: -it[1])

    def edit(self, text: str, top: int, one_per_idiom: bool = False) -> Edit | None:
        """The best candidate, with the runners-up. None if no candidate differs from what stands there."""
        place, ranked = self.place, self.ranked
        offered: dict[str, Alternative] = {}
        families: set[Hashable] = set()
        for candidate, score in ranked:
            if candidate.family and candidate.family in families:
                continue
            families.add(candidate.family)
            new = self.styled(text, candidate)
            key = candidate.idiom if one_per_idiom and candidate.idiom else new
            shown = max(_LEAST_SCORE, round(score, 3))
            offered.setdefault(key, Alternative(new, candidate.idiom, shown, candidate.definition))
        if not offered:
            return None
        best, *others = offered.values()
        old = text[place.start : place.end]
        alternatives = tuple(it for it in others[: top - 1] if it.score >= self.least_alternative)
        return Edit(place.start, place.end, old, best.new, best.idiom, best.score, alternatives, best.definition)

    def styled(self, text: str, candidate: Candidate) -> str:
        """A candidate with the capitals and apostrophes of its place."""
        return match_style(candidate.phrase, self.place.inner, text, self.place.start)


def sigmoid(x: float) -> float:
    """The probability that has these log-odds."""
    return 0.5 * (1 + math.tanh(x / 2))


def log_odds(chance: float) -> float:
    """The inverse of `sigmoid`, kept finite."""
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def log_softmax(logits: Sequence[float] | np.ndarray) -> np.ndarray:
    """Log-probabilities that sum to one."""
    values = np.asarray(logits, np.float64)
    return values - np.logaddexp.reduce(values)


def best_of(candidates: Iterable[Candidate], weights: Weights) -> Candidate:
    """The candidate of highest rank."""
    return max(candidates, key=lambda it: weights.total(RANK, it.features[RANK]))


def scored_from_best(candidates: Sequence[Candidate], score: float, weights: Weights) -> list[tuple[Candidate, float]]:
    """Each candidate's score, given that of the best. It falls slowly, as a rival is seldom wrong for being second."""
    ranks = [weights.total(RANK, it.features[RANK]) for it in candidates]
    decay = weights.setting("runner_up")
    return [(it, score * math.exp(decay * (rank - max(ranks)))) for it, rank in zip(candidates, ranks, strict=True)]


def least_score(given: float | None, weights: Weights, threshold: str = "min_score") -> float:
    """The user's minimum, or else the model's."""
    return weights.setting(threshold) if given is None else given


def accepted(
    text: str, proposals: Iterable[Proposal], options: RewriteOptions, weights: Weights, one_per_idiom: bool = False
) -> Rewrite:
    """The text with the edits that are good enough. Where a user's marks get none, a repair takes the marks off."""
    edits, unanswered = [], []
    for proposal in proposals:
        edit, place = proposal.edit(text, options.top, one_per_idiom), proposal.marked or proposal.place
        if edit and (options.always or edit.score >= least_score(options.min_score, weights, proposal.threshold)):
            edits.append(edit)
        elif (old := text[place.start : place.end]) != place.inner:
            unanswered.append(Unanswered(place.start, place.end, place.inner))
            edits += [Edit.repair(place.start, place.end, old, place.inner)] if place.inner else []
    return replace(rewrite(text, edits), unanswered=tuple(unanswered))

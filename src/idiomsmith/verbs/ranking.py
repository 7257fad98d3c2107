"""Turning scored candidates into an edit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from idiomsmith.results import Alternative, Edit
from idiomsmith.text.edits import match_style
from idiomsmith.text.marks import Mark

_LEAST_SCORE = 0.001  # 0 is reserved for repairs


@dataclass(frozen=True)
class Options:
    top: int  # candidates to report, the chosen one included
    min_score: float
    always: bool
    min_score_marked: float = 0.0  # for words that the user chose, who would rather see an attempt
    min_score_blank: float = 0.0


@dataclass(frozen=True)
class Candidate:
    phrase: str
    idiom: str | None
    score: float
    definition: str | None = None


def sigmoid(x: float) -> float:
    return 0.5 * (1 + math.tanh(x / 2))


def log_softmax(logits: Sequence[float] | np.ndarray) -> np.ndarray:
    values = np.asarray(logits, np.float64)
    return values - np.logaddexp.reduce(values)


def runner_up(trust: float, rank: float, best_rank: float) -> float:
    """A candidate's score, given that of the best. Ranks are in nats, and a rival is seldom wrong for being second."""
    return trust * math.exp((rank - best_rank) / 4)


def make_edit(
    text: str, place: Mark, candidates: Sequence[Candidate], top: int, one_per_idiom: bool = False
) -> Edit | None:
    """The best candidate for `place`, with the runners-up. None if no candidate differs from what stands there."""
    offered: dict[str, Alternative] = {}
    ranked = sorted((it for it in candidates if it.phrase.lower() != place.inner.lower()), key=lambda it: -it.score)
    for candidate in ranked:
        new = match_style(candidate.phrase, place.inner, text, place.start)
        key = candidate.idiom if one_per_idiom and candidate.idiom else new
        offered.setdefault(key, Alternative(new, candidate.idiom, max(_LEAST_SCORE, round(candidate.score, 3))))
    if not offered:
        return None
    best, *others = offered.values()
    return Edit(
        place.start,
        place.end,
        text[place.start : place.end],
        best.new,
        best.idiom,
        best.score,
        tuple(others[: top - 1]),
        ranked[0].definition,
    )


def accept(edit: Edit | None, options: Options, marked: bool = False) -> Edit | None:
    least = options.min_score_marked if marked else options.min_score
    return edit if edit and (options.always or edit.score >= least) else None


def unmark(text: str, mark: Mark) -> Edit:
    """The repair that takes the marks off words for which nothing was good enough."""
    old = text[mark.start : mark.end]
    return Edit(mark.start, mark.end, old, mark.inner or old, None, 0.0)

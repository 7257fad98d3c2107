"""How far raters agree on one criterion."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import interval_distance
from scipy.stats import rankdata

from idiomsmith.lab.metrics.base import Array


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined: nothing was rated twice, or all the ratings are the same."""

    outputs: int  # that two or more raters rated
    exact: float | None
    kappa: float | None
    alpha: float | None


def agreement(ratings: Array) -> Agreement:
    """`ratings` is (outputs, raters), with NaN for a missing one."""
    shared = ratings[np.isfinite(ratings).sum(axis=1) > 1]
    pairs = [shared[:, two] for two in combinations(range(ratings.shape[1]), 2)]
    pairs = [pair[np.isfinite(pair).all(axis=1)] for pair in pairs]
    return Agreement(
        outputs=len(shared),
        exact=_mean(first == second for pair in pairs for first, second in pair),
        kappa=_mean(AnnotationTask(_triples(pair)).kappa() for pair in pairs if _varies(pair)),
        alpha=_ordinal_alpha(shared) if _varies(shared) else None,
    )


def _ordinal_alpha(shared: Array) -> float:
    """Krippendorff's ordinal distance between two scores is the squared difference of their mean ranks."""
    ranks = rankdata(shared.ravel(), nan_policy="omit").reshape(shared.shape)
    return float(AnnotationTask(_triples(ranks), distance=interval_distance).alpha())


def _triples(ratings: Array) -> list[tuple[int, int, float]]:
    return [(rater, output, float(score)) for (output, rater), score in np.ndenumerate(ratings) if np.isfinite(score)]


def _varies(ratings: Array) -> bool:
    return len(np.unique(ratings[np.isfinite(ratings)])) > 1


def _mean(values: Iterable[float]) -> float | None:
    return float(np.mean(found)) if (found := list(values)) else None

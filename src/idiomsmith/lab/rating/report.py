"""Means, agreement, and correlations with the automatic metrics."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy import stats

from idiomsmith.lab.metrics.base import Array, Metric
from idiomsmith.lab.rating.agreement import agreement
from idiomsmith.lab.rating.key import Key

_FEWEST_POINTS = 3  # two always correlate perfectly
_DECIMALS = 9  # rounding error must not break a tie between ranks


def summarise(key: Key, ratings: Array, metrics: Mapping[str, Metric]) -> dict[str, Any]:
    """`ratings` is (units, raters, criteria), as `read_ratings` gives it."""
    scores = dict(zip(key.protocol.names, _output_scores(key, ratings).T, strict=True))
    own = {system: np.array([system in unit.systems for unit in key.units]) for system in key.systems}
    items = [key.item(unit) for unit in key.units]
    correlations = {}
    for name, metric in metrics.items():
        values = np.array([metric.aggregate(line) for line in metric.statistics(items)])
        correlations[name] = {
            "signature": metric.signature,
            "systems": {
                system: {criterion: _spearman(values[rows], human[rows]) for criterion, human in scores.items()}
                for system, rows in own.items()
            },
            "pooled": {criterion: _spearman(values, human) for criterion, human in scores.items()},
        }
    return {
        "protocol": key.protocol.name,
        "lines": len({unit.line for unit in key.units}),
        "outputs": len(key.units),
        "raters": {
            rater: {"rated": int(np.isfinite(ratings[:, at]).sum()), "asked": ratings[:, at].size}
            for at, rater in enumerate(key.raters)
        },
        "means": {
            system: {criterion: _mean(human[rows]) for criterion, human in scores.items()}
            for system, rows in own.items()
        },
        "agreement": {
            criterion.name: asdict(agreement(ratings[:, :, at])) for at, criterion in enumerate(key.protocol.criteria)
        },
        "correlations": correlations,
    }


def _output_scores(key: Key, ratings: Array) -> Array:
    """(units, scores): the mean over those who rated, so that every output weighs the same."""
    if key.protocol.mean_as:
        ratings = np.concatenate([ratings, ratings.mean(axis=2, keepdims=True)], axis=2)
    return np.ma.masked_invalid(ratings).mean(axis=1).filled(np.nan)


def _mean(scores: Array) -> dict[str, Any]:
    rated = scores[np.isfinite(scores)]
    mean, interval = float(rated.mean()) if len(rated) else None, None
    if len(rated) > 1:
        margin = stats.t.ppf(0.975, len(rated) - 1) * stats.sem(rated)
        interval = [float(mean - margin), float(mean + margin)]
    return {"mean": mean, "interval": interval, "n": len(rated)}


def _spearman(automatic: Array, human: Array) -> dict[str, Any]:
    both = np.isfinite(automatic) & np.isfinite(human)
    sides = [side[both].round(_DECIMALS) for side in (automatic, human)]
    if both.sum() < _FEWEST_POINTS or not all(map(np.ptp, sides)):
        return {"rho": None, "p_value": None, "n": int(both.sum())}
    found = stats.spearmanr(*sides)
    return {"rho": float(found.statistic), "p_value": float(found.pvalue), "n": int(both.sum())}

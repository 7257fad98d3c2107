"""One seeded bootstrap, for confidence intervals and the paired test of every metric."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import Array, Metric

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    score: float
    draws: Array  # the score in each resample

    @property
    def interval(self) -> Interval:
        """The middle 95% of the resamples. One in which the score is undefined does not count."""
        low, high = np.nanpercentile(self.draws, (2.5, 97.5))
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference of two systems from the same call of `estimate`."""
        return Estimate(self.score - other.score, self.draws - other.draws)

    @property
    def p_value(self) -> float:
        """For a difference: how often resamples stray from their mean by as much as it does from zero."""
        draws = self.draws[~np.isnan(self.draws)]
        as_far = np.abs(draws - draws.mean()) >= abs(self.score) - 1e-9
        return (int(as_far.sum()) + 1) / (len(draws) + 1)


def mean_score(metric: Metric, runs: Sequence[Array]) -> float:
    return fmean(metric.aggregate(run.sum(axis=0)) for run in runs)


def estimate(metric: Metric, systems: Sequence[Sequence[Array]]) -> list[Estimate]:
    """Each system is a list of runs, one for each training seed, and each run is `metric.statistics` of the same lines.

    Every system gets the same resamples of the lines. Its runs are resampled too, so that the spread between seeds
    widens the interval of their mean.
    """
    sizes = {len(run) for runs in systems for run in runs}
    if len(sizes) != 1 or not all(systems):
        raise InputError(f"runs of {sorted(sizes)} lines cannot be paired; score every system on the same lines")
    (lines,), settings = sizes, metric.settings
    line_random, run_random = np.random.default_rng(settings.seed).spawn(2)
    draws = np.empty((len(systems), settings.resamples))
    for draw in range(settings.resamples):
        weights = np.bincount(line_random.integers(lines, size=lines), minlength=lines).astype(np.float64)
        for system, runs in enumerate(systems):
            drawn = run_random.integers(len(runs), size=len(runs)) if len(runs) > 1 else (0,)
            draws[system, draw] = fmean(metric.aggregate(weights @ runs[run]) for run in drawn)
    return [Estimate(mean_score(metric, runs), row) for runs, row in zip(systems, draws, strict=True)]

"""Scoring one or more systems on the same lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import Metric, version
from idiomsmith.lab.metrics.bootstrap import Interval, estimate, mean_score
from idiomsmith.lab.metrics.items import Item


@dataclass(frozen=True)
class Score:
    score: float
    interval: Interval | None = None
    difference: float | None = None  # this system's score less the first system's
    difference_interval: Interval | None = None
    p_value: float | None = None


@dataclass(frozen=True)
class Result:
    signature: str
    scores: list[Score]  # one for each system


def evaluate(
    metric: Metric, systems: Sequence[Sequence[Item]], confidence: bool = False, detokenised: bool = False
) -> Result:
    """Each system after the first is tested against the first. `detokenised` only goes into the signature."""
    runs = [[metric.statistics(items)] for items in systems]
    scores = [Score(mean_score(metric, own)) for own in runs]
    if any(math.isnan(found.score) for found in scores):
        raise InputError("an output with no words has no perplexity; check the file, or leave that metric out")
    counts = {len(item.references) for item in systems[0]}
    signature = [
        f"nrefs:{counts.pop() if len(counts) == 1 else 'var'}",
        f"detok:{'yes' if detokenised else 'no'}",
        metric.signature,
        version("idiomsmith"),
    ]
    if confidence or len(systems) > 1:
        signature.insert(2, f"bs:{metric.settings.resamples}|seed:{metric.settings.seed}")
        first, *others = estimate(metric, runs)
        scores = [Score(first.score, first.interval)]
        for other in others:
            gain = other - first
            scores.append(Score(other.score, other.interval, gain.score, gain.interval, gain.p_value))
    return Result("|".join(signature), scores)

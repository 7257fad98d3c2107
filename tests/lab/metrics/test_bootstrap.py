import numpy as np
import pytest

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.bootstrap import estimate


def run(hits):
    return np.column_stack([hits, np.ones(len(hits))])


HALF = run(np.arange(400) % 2)


def test_the_interval_matches_the_binomial_one(metric):
    (found,) = estimate(metric("accuracy"), [[HALF]])
    assert found.score == 50
    assert found.interval == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.6)


def test_the_seed_alone_decides_the_resamples(metric):
    def draws(seed, *others):
        return estimate(metric("accuracy", seed=seed, resamples=100), [[HALF], *others])[0].draws.tolist()

    assert draws(1) == draws(1, [HALF, HALF]) != draws(2)


def test_pairing_sees_a_small_steady_gain(metric):
    better = HALF.copy()
    better[:24, 0] = 1
    first, same, second = estimate(metric("accuracy"), [[HALF], [HALF], [better]])
    assert second.interval[0] < first.score
    assert (second - first).p_value < 0.01
    assert (second - first).interval[0] > 0
    assert (same - first).p_value == 1


def test_the_p_value_matches_the_normal_approximation(metric):
    """30 lines are won and 18 lost: z = 12 / sqrt(48 - 12² / 400) = 1.74."""
    other = HALF.copy()
    other[0:60:2, 0], other[1:37:2, 0] = 1, 0
    first, second = estimate(metric("accuracy", resamples=3000), [[HALF], [other]])
    assert (second - first).p_value == pytest.approx(0.082, abs=0.02)


def test_the_spread_between_seeds_widens_the_interval(metric):
    seeds = [run(np.arange(400) % 10 < share) for share in (3, 5, 7)]
    steady, varied = estimate(metric("accuracy", resamples=300), [[HALF] * 3, seeds])
    assert steady.score == varied.score == 50
    assert np.ptp(varied.interval) > 2 * np.ptp(steady.interval)


def test_runs_on_different_lines_are_refused(metric):
    with pytest.raises(InputError, match="399, 400"):
        estimate(metric("accuracy"), [[HALF], [HALF[1:]]])

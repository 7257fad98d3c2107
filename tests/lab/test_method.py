import math
import random

import pytest
import torch

from idiomsmith.lab.training import difficulty, schedules
from idiomsmith.lab.training.loop import rate
from idiomsmith.lab.training.replay import memory_batches, re_gem


@pytest.mark.parametrize(
    ("g", "r", "expected"), [((1, 0), (-1, 1), (1, 1)), ((1, 0), (1, 1), (2, 1)), ((0, 0), (1, 1), (1, 1))]
)
def test_re_gem(g, r, expected):
    assert re_gem(torch.tensor(g).float(), torch.tensor(r).float()).tolist() == list(expected)


def test_combined_difficulty_is_perplexity_plus_inverse_distance():
    loss, gap = torch.tensor([math.log(3), math.log(10)]), torch.tensor([0.5, 4.0])
    assert difficulty.combined(loss, gap).tolist() == pytest.approx([5, 10.25])
    assert difficulty.combined_rank(loss, gap).tolist() == [0.5, 0.5]


def epoch(scores, last=None, tolerance=0.0):
    return schedules.Epoch([1] * len(scores), 2, random.Random(0), lambda: scores, last, tolerance)


def test_dynamic_sorts_and_leaves_out_what_stood_still():
    assert schedules.dynamic(epoch([3, 1, 2])) == [[1, 2], [0]]
    assert schedules.dynamic(epoch([3, 1, 2], last=[4, 1, 2.05])) == [[2, 0]]
    assert schedules.dynamic(epoch([3, 1, 2], last=[4, 1, 2.05], tolerance=0.1)) == [[0]]


def test_fixed_keeps_the_first_order():
    assert schedules.fixed(epoch([3, 1, 2], last=[1, 2, 3])) == [[0, 1], [2]]


def test_shuffling_uses_every_example_once():
    order = [index for batch in schedules.shuffled(epoch([0] * 301)) for index in batch]
    assert sorted(order) == list(range(301)) != order


def test_memory_holds_only_segments_that_have_ended():
    batches = [[2 * step, 2 * step + 1] for step in range(12)]
    drawn = memory_batches(batches, 3, 0.5, random.Random(0))
    assert drawn[:4] == [[]] * 4
    assert all(len(batch) == 2 and max(batch) < 8 for batch in drawn[4:8])
    assert all(len(batch) == 2 and max(batch) < 16 for batch in drawn[8:])


def test_the_learning_rate_rises_then_falls():
    assert [rate(done, 0.2, 0.5) for done in (0.1, 0.2, 1.0)] == pytest.approx([0.5, 1, 0.5])

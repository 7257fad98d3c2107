"""Each formula, against values worked out by hand."""

import math
import random
from types import SimpleNamespace

import pytest
import torch
from torch import nn

from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Method, Training
from idiomsmith.lab.training import difficulty, pools, replay, schedules
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.gradients import Gradients
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.loop import rate
from idiomsmith.lab.training.team import Team


class Linear(Objective):
    """An example is its own gradient."""

    def __init__(self):
        super().__init__()
        self.weight, self.unused = nn.Parameter(torch.zeros(2)), nn.Parameter(torch.zeros(1))

    def encode(self, record):
        return record

    def forward(self, batch):
        return (torch.tensor(batch).float() @ self.weight).mean()


def step(name, examples, memory, **settings):
    gradients = Gradients(Learner(Linear(), examples, Training(), Team(torch.device("cpu"))))
    gradient = replay.REPLAYS[name](Method(**settings)).gradient(gradients, [0], None, memory)[1]
    assert gradient[2] == 0 and not gradients.weights[0].any()
    return gradient[:2].tolist()


@pytest.mark.parametrize(
    ("name", "g", "r", "expected"),
    [
        ("re-gem", (1, 0), (-1, 1), [1, 1]),
        ("re-gem", (1, 0), (1, 1), [2, 1]),
        ("re-gem", (0, 0), (1, 1), [1, 1]),
        ("a-gem", (1, 0), (-1, 1), [0.5, 0.5]),
        ("a-gem", (1, 0), (1, 1), [1, 0]),
        ("a-gem", (1, 0), (0, 0), [1, 0]),
        ("er", (1, 0), (-1, 1), [0, 0.5]),
        ("none", (1, 0), (-1, 1), [1, 0]),
    ],
)
def test_the_gradient_for_the_optimiser(name, g, r, expected):
    assert step(name, [g, r], [1]) == expected


@pytest.mark.parametrize(("name", "expected"), [("re-gem", [1.5, 0.5]), ("er", [0.75, 0.25])])
def test_the_memory_has_a_weight_of_its_own(name, expected):
    assert step(name, [(1, 0), (1, 1)], [1], memory_weight=0.5) == expected


def test_mir_replays_what_the_step_would_harm_most():
    assert step("mir", [(1, 0), (1, 7), (-3, 2), (-1, 9)], [1, 2, 3]) == [-1, 1]


def test_memory_holds_only_segments_that_have_ended():
    batches = [[2 * step, 2 * step + 1] for step in range(12)]
    drawn = replay.memory_batches(batches, 3, 0.5, random.Random(0))
    assert drawn[:4] == [[]] * 4
    assert all(len(batch) == 2 and max(batch) < 8 for batch in drawn[4:8])
    assert all(len(batch) == 2 and max(batch) < 16 for batch in drawn[8:])


def embedded(table):
    return SimpleNamespace(get_input_embeddings=lambda: table)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("perplexity", [3, 10]),
        ("distance", [2, 0.25]),
        ("combined", [5, 10.25]),
        ("combined-rank", [0.5, 0.5]),
        ("length", [3, 1]),
        ("rarity", [-2 * math.log(3 / 4) - math.log(1 / 4), -math.log(3 / 4)]),
        ("norm", [11, 5]),
    ],
)
def test_difficulties(name, expected):
    table = nn.Embedding.from_pretrained(torch.tensor([[3.0, 4.0], [0.0, 1.0]]))
    examples = [("a b A", [0, 1, 0]), ("a", [0])]
    learner = SimpleNamespace(
        objective=SimpleNamespace(source=lambda example: example, backbone=embedded(table)),
        examples=examples,
        pick=lambda _: examples,
        measure=lambda _: (torch.tensor([3.0, 10.0]).log(), torch.tensor([0.5, 4.0])),
    )
    assert difficulty.DIFFICULTIES[name](Method()).score(learner, [0, 1]) == pytest.approx(expected)


def moment(scores, last=None, batch_size=2, **learner):
    learner = SimpleNamespace(examples=["x"] * len(scores), settings=Training(batch_size=batch_size), **learner)
    position = Position(scores=last)
    return schedules.Moment(learner, position, random.Random(0), lambda indices: [scores[i] for i in indices])


def test_dynamic_sorts_and_leaves_out_what_stood_still():
    assert schedules.Dynamic(Method()).plan(moment([3, 1, 2])) == [[1, 2], [0]]
    assert schedules.Dynamic(Method()).plan(moment([3, 1, 2], last=[4, 1, 2.05])) == [[2, 0]]
    assert schedules.Dynamic(Method(tolerance=0.1)).plan(moment([3, 1, 2], last=[4, 1, 2.05])) == [[0]]


def test_rescoring_sorts_only_the_rest_of_the_epoch():
    now, schedule = moment([5, 4, 3, 2, 1], batch_size=1), schedules.Dynamic(Method(rescore_every=2))
    now.position.batches, now.position.step = [[0], [1], [2], [3], [4]], 1
    assert schedule.revise(now) == []
    now.position.step = 2
    assert schedule.revise(now) == [[4], [3], [2]]


def test_fixed_keeps_the_first_order():
    assert schedules.Fixed(Method()).plan(moment([3, 1, 2], last=[1, 2, 3])) == [[0, 1], [2]]


def test_shuffling_uses_every_example_once():
    order = [index for batch in schedules.Shuffled(Method()).plan(moment([0] * 301)) for index in batch]
    assert sorted(order) == list(range(301)) != order


def test_competence():
    assert [pools.competence(step / 100, 0.01) for step in (0, 25, 50, 120)] == pytest.approx(
        [0.01, 0.500075, 0.707142, 1], abs=1e-6
    )
    assert pools.cdf([7, 2, 7, 9]) == [0.75, 0.25, 0.75, 1]


def pool_at(schedule, now, steps):
    now.position.steps = steps
    return {index for _ in range(150) for index in schedule.revise(now)[0]}


def test_competence_draws_from_the_easiest_and_never_from_under_a_batch():
    now, schedule = moment(list(range(16, 0, -1))), pools.Competence(Method(ramp=1))
    assert [pool_at(schedule, now, steps) for steps in (0, 2, 8)] == [{14, 15}, set(range(8, 16)), set(range(16))]


def test_norm_based_follows_the_embeddings_and_weights_the_losses():
    table = nn.Embedding.from_pretrained(torch.tensor([[100.0]]), freeze=False)
    now, schedule = (
        moment(list(range(10)), objective=SimpleNamespace(backbone=embedded(table))),
        pools.NormBased(Method()),
    )
    assert pool_at(schedule, now, 0) == {0, 1}
    table.weight.data.fill_(125)
    assert pool_at(schedule, now, 1) == {0, 1, 2}
    assert schedule.reached == pytest.approx(0.316370, abs=1e-6)
    assert schedule.weights(now, [0, 2]) == pytest.approx([(0.1 / 0.316370) ** 0.5, (0.3 / 0.316370) ** 0.5], abs=1e-5)


def test_the_rescaled_norm_fills_the_pool_however_little_it_grows():
    table = nn.Embedding.from_pretrained(torch.tensor([[100.0]]), freeze=False)
    now = moment(list(range(20)), objective=SimpleNamespace(backbone=embedded(table)))
    schedule, sizes = pools.NormRescaled(Method(ramp=1)), []
    for steps in (0, 1, 3, 11):
        table.weight.data.fill_(100 + steps / 100)
        sizes.append(len(pool_at(schedule, now, steps)))
    assert sizes == [2, 6, 10, 20]


def test_sgcl_adds_a_quarter_in_each_phase():
    now, schedule = moment(list(range(12))), pools.SgclFixed(Method(ramp=1))
    assert [len(pool_at(schedule, now, steps)) for steps in (0, 1, 2, 4, 6, 9)] == [3, 3, 6, 9, 12, 12]


@pytest.mark.parametrize(("bleus", "moves_at"), [([0.9, 0.9], 4), ([0.9, 0.1, 0.9], 8), ([0.1, 0.9, 0.9], 6)])
def test_dynamic_sgcl_moves_on_after_two_wins_running_or_at_the_cap(bleus, moves_at):
    own = iter(bleus)
    now = moment([0.5] * 48, objective=SimpleNamespace(recovery=None), each=lambda *_: torch.tensor([next(own)]))
    schedule = pools.SgclDynamic(Method(ramp=1))
    for now.position.steps in range(moves_at + 1):
        schedule.revise(now)
        assert now.position.state["pool"] == (0.5 if now.position.steps == moves_at else 0.25)


def test_the_learning_rate_rises_then_falls():
    assert [rate(done, 0.2, 0.5) for done in (0.1, 0.2, 1.0)] == pytest.approx([0.5, 1, 0.5])

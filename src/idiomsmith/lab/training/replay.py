"""Replay: a memory of the epoch's earlier examples, and how its gradient joins the batch's."""

import random

import torch
from torch import Tensor

from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training.gradients import Gradients, Weights
from idiomsmith.lab.training.schedules import Batches

_TINY = 1e-30


def re_gem(g: Tensor, r: Tensor, out: Tensor | None = None) -> Tensor:
    """g + r, less the part of r that opposes g."""
    return torch.addcmul(r, g, 1 - g.dot(r).clamp(max=0) / g.dot(g).clamp(min=_TINY), out=out)


def a_gem(g: Tensor, r: Tensor, out: Tensor | None = None) -> Tensor:
    """g, less the part of it that opposes r."""
    return torch.addcmul(g, r, -g.dot(r).clamp(max=0) / r.dot(r).clamp(min=_TINY), out=out)


class Replay:
    """No replay. A subclass is asked only at steps that have a memory batch."""

    draws = 0  # batches' worth of memory that a step is given

    def __init__(self, method: Method) -> None:
        self.method = method

    def gradient(
        self, gradients: Gradients, batch: list[int], weights: Weights, memory: list[int]
    ) -> tuple[Tensor, Tensor]:
        """The loss to log, and the flat gradient for the optimiser."""
        return gradients.of(batch, weights)


class Projection(Replay):
    """Combines the batch's gradient g with a memory batch's, r."""

    draws = 1

    def combine(self, g: Tensor, r: Tensor) -> Tensor:
        """Both may be overwritten."""
        raise NotImplementedError

    def gradient(
        self, gradients: Gradients, batch: list[int], weights: Weights, memory: list[int]
    ) -> tuple[Tensor, Tensor]:
        loss, g = gradients.of(batch, weights)
        r = gradients.of(memory, spare=True)[1]
        return loss, self.combine(g, r if self.method.memory_weight == 1 else r.mul_(self.method.memory_weight))


class ReGem(Projection):
    def combine(self, g: Tensor, r: Tensor) -> Tensor:
        return re_gem(g, r, out=g)


class AGem(Projection):
    def combine(self, g: Tensor, r: Tensor) -> Tensor:
        return a_gem(g, r, out=g)


class Experience(Replay):
    """ER: the gradient of the batch joined with a memory batch."""

    draws = 1

    def gradient(
        self, gradients: Gradients, batch: list[int], weights: Weights, memory: list[int]
    ) -> tuple[Tensor, Tensor]:
        joined = [*(weights or [1.0] * len(batch)), *[self.method.memory_weight] * len(memory)]
        return gradients.of(batch + memory, None if set(joined) == {1} else joined)


class Interfered(Experience):
    """MIR: as ER, with the memory examples whose loss rises most after a virtual step along the batch's gradient."""

    def __init__(self, method: Method) -> None:
        super().__init__(method)
        self.draws = method.candidates

    def gradient(
        self, gradients: Gradients, batch: list[int], weights: Weights, memory: list[int]
    ) -> tuple[Tensor, Tensor]:
        learner = gradients.learner
        gradients.of(batch, weights)
        before = learner.each(learner.objective.losses, memory)
        with gradients.virtual_step(learner.settings.learning_rate):
            after = learner.each(learner.objective.losses, memory)
        units = torch.tensor([learner.objective.units([example]) for example in learner.pick(memory)])
        worst = ((after - before)[:, 0] / units).argsort(descending=True, stable=True)[: len(batch)]
        return super().gradient(gradients, batch, weights, [memory[at] for at in worst.tolist()])


REPLAYS: dict[str, type[Replay]] = {"none": Replay, "re-gem": ReGem, "a-gem": AGem, "er": Experience, "mir": Interfered}


def memory_batches(batches: Batches, segments: int, share: float, rng: random.Random, draws: int = 1) -> Batches:
    """The memory batch for each step of an epoch; empty until the first segment has ended.

    The epoch is cut into `segments`, and a random `share` of each goes into memory when it ends.
    """
    memory: list[int] = []
    drawn: Batches = []
    for number in range(segments):
        segment = batches[number * len(batches) // segments : (number + 1) * len(batches) // segments]
        drawn += [rng.sample(memory, min(draws * len(batch), len(memory))) for batch in segment]
        if seen := [index for batch in segment for index in batch]:
            memory += rng.sample(seen, max(1, round(share * len(seen))))
    return drawn

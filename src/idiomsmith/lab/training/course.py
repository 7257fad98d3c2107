"""A method as it unfolds: each epoch's batches, and each step's gradient. It knows no optimiser and no files."""

import logging
import math
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from idiomsmith.errors import TrainingError
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training import checkpoint
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.gradients import Gradients
from idiomsmith.lab.training.methods import assemble
from idiomsmith.lab.training.replay import memory_batches
from idiomsmith.lab.training.schedules import Batches, Moment

logger = logging.getLogger("idiomsmith")


class Course:
    """Every random choice is seeded by the position, so a resumed run ends as an unbroken one does."""

    def __init__(self, gradients: Gradients, method: Method, position: Position) -> None:
        self.gradients, self.learner, self.method, self.position = gradients, gradients.learner, method, position
        self.difficulty, self.schedule, self.replay = assemble(method)
        gradients.evaluated = position.evaluated

    def plan_epoch(self) -> Batches:
        """Choose the batches and the memory of the position's epoch."""
        position, method = self.position, self.method
        now = self._moment(f"{self.learner.settings.seed}/{position.epoch}")
        position.batches = batches = self.schedule.plan(now)
        slots = checkpoint.slots(batches)
        position.memory = memory_batches(slots, method.segments, method.memory_share, now.rng, self.replay.draws)
        if not batches:
            logger.warning("epoch %d is empty, since no difficulty changed", position.epoch + 1)
        return batches

    def step(self, batches: Batches) -> tuple[Tensor, Tensor]:
        """The next step's loss and flat gradient. The position moves past that step."""
        position, gradients = self.position, self.gradients
        seed = f"{self.learner.settings.seed}/{position.epoch}/{position.step}"
        now = self._moment(f"{seed}/schedule")
        revised = self.schedule.revise(now)
        batches[position.step : position.step + len(revised)] = revised
        batch = batches[position.step]
        weights = self.schedule.weights(now, batch)
        torch.manual_seed(random.Random(seed).getrandbits(63) + self.learner.team.rank)
        if memory := checkpoint.in_slots(batches, position.memory[position.step]):
            loss, gradient = self.replay.gradient(gradients, batch, weights, memory)
        else:
            loss, gradient = gradients.of(batch, weights)
        position.step, position.steps, position.evaluated = position.step + 1, position.steps + 1, gradients.evaluated
        return loss, gradient

    def next_epoch(self) -> None:
        """Move the position to the start of the next epoch, which is yet to be planned."""
        position = self.position
        position.epoch, position.step, position.batches, position.memory = position.epoch + 1, 0, None, []

    def record(self, level: int = logging.INFO, **facts: Any) -> None:
        """Add a line to the run's log."""
        self.position.log.append({"epoch": self.position.epoch + 1, "at": self.position.steps, **facts})
        if self.learner.team.leads:
            logger.log(level, "%s", self.position.log[-1])

    def _moment(self, seed: str) -> Moment:
        return Moment(self.learner, self.position, random.Random(seed), self._score)

    def _score(self, indices: Sequence[int]) -> list[float]:
        scores = [float(score) for score in self.difficulty.score(self.learner, indices)]
        if len(scores) != len(indices) or any(map(math.isnan, scores)):
            raise TrainingError(f"{self.method.difficulty} did not give a number for each example; correct it")
        self.record(scored=len(scores), **self.difficulty.facts)
        return scores

"""Schedules: which examples an epoch holds, and in what order. Those that draw from a pool are in `pools.py`."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.learner import Learner

Batches = list[list[int]]
_POOL = 50  # batches' worth of shuffled examples that are grouped by length


@dataclass(frozen=True)
class Moment:
    """What a schedule may use. Whatever it must remember goes into `position.state`, which is checkpointed."""

    learner: Learner
    position: Position
    rng: random.Random  # seeded by the position
    score: Callable[[Sequence[int]], list[float]]  # the examples' difficulties now, which can cost a forward pass

    @property
    def everything(self) -> range:
        return range(len(self.learner.examples))

    def rescore(self) -> list[float]:
        self.position.scores = scores = self.score(self.everything)
        return scores

    def cut(self, order: list[int]) -> Batches:
        size = self.learner.settings.batch_size
        return [order[at : at + size] for at in range(0, len(order), size)]


class Schedule(ABC):
    def __init__(self, method: Method) -> None:
        self.method = method

    @abstractmethod
    def plan(self, now: Moment) -> Batches:
        """The epoch's batches."""

    def revise(self, now: Moment) -> Batches:
        """Asked before each step: batches that replace the next ones planned, and are as large."""
        return []

    def weights(self, now: Moment, batch: list[int]) -> list[float] | None:
        """What each example's loss is multiplied by."""
        return None


class Shuffled(Schedule):
    """Plain shuffling, by default with batches of like length so that little is spent on padding."""

    def plan(self, now: Moment) -> Batches:
        examples, settings = now.learner.examples, now.learner.settings
        order = now.rng.sample(now.everything, len(examples))
        if not settings.group_by_length:
            return now.cut(order)
        size = _POOL * settings.batch_size
        pools = (order[at : at + size] for at in range(0, len(order), size))
        batches = [batch for pool in pools for batch in now.cut(sorted(pool, key=lambda index: len(examples[index])))]
        now.rng.shuffle(batches)
        return batches


class Matched(Shuffled):
    """Shuffling, with one more step for each memory gradient that replay would compute."""

    def plan(self, now: Moment) -> Batches:
        batches = super().plan(now)
        without_memory = max(1, len(batches) // self.method.segments)
        return batches + super().plan(now)[without_memory:]


class Fixed(Schedule):
    """Easy to hard, as scored once before training."""

    def plan(self, now: Moment) -> Batches:
        scores = now.position.scores or now.rescore()
        return now.cut(sorted(now.everything, key=scores.__getitem__))


class Dynamic(Schedule):
    """The paper's Algorithm 1: score again, leave out the examples whose score stood still, and sort."""

    def plan(self, now: Moment) -> Batches:
        last, scores = now.position.scores, now.rescore()
        moved = [i for i, score in enumerate(scores) if last is None or abs(score - last[i]) > self.method.tolerance]
        return now.cut(sorted(moved, key=scores.__getitem__))

    def revise(self, now: Moment) -> Batches:
        """Every `rescore_every` steps, the rest of the epoch is scored and sorted again."""
        step, every = now.position.step, self.method.rescore_every
        if not (every and step and step % every == 0):
            return []
        rest = [index for batch in (now.position.batches or [])[step:] for index in batch]
        return now.cut([index for _, index in sorted(zip(now.score(rest), rest, strict=True))])

"""Schedules: which examples an epoch holds, and in what order."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Batches = list[list[int]]
_POOL = 50  # batches' worth of shuffled examples that are grouped by length


@dataclass(frozen=True)
class Epoch:
    """What a schedule may use to lay an epoch out."""

    lengths: Sequence[int]
    batch_size: int
    rng: random.Random
    score: Callable[[], list[float]]  # scores every example now, which costs a forward pass over the data
    last_scores: list[float] | None
    tolerance: float

    def cut(self, order: list[int]) -> Batches:
        return [order[at : at + self.batch_size] for at in range(0, len(order), self.batch_size)]


Schedule = Callable[[Epoch], Batches]


def shuffled(epoch: Epoch) -> Batches:
    """Plain shuffling, with batches of like length so that little is spent on padding."""
    order = epoch.rng.sample(range(len(epoch.lengths)), len(epoch.lengths))
    size = _POOL * epoch.batch_size
    pools = (sorted(order[at : at + size], key=epoch.lengths.__getitem__) for at in range(0, len(order), size))
    batches = [batch for pool in pools for batch in epoch.cut(pool)]
    epoch.rng.shuffle(batches)
    return batches


def fixed(epoch: Epoch) -> Batches:
    """Easy to hard, as scored once before training."""
    scores = epoch.last_scores or epoch.score()
    return epoch.cut(sorted(range(len(scores)), key=scores.__getitem__))


def dynamic(epoch: Epoch) -> Batches:
    """The paper's Algorithm 1: score again, leave out the examples whose score stood still, and sort."""
    scores, last = epoch.score(), epoch.last_scores
    moved = [i for i, score in enumerate(scores) if last is None or abs(score - last[i]) > epoch.tolerance]
    return epoch.cut(sorted(moved, key=scores.__getitem__))


SCHEDULES: dict[str, Schedule] = {"random": shuffled, "fixed": fixed, "dynamic": dynamic}

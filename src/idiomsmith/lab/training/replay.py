"""Replay: a memory of the epoch's earlier examples, and how its gradient joins the batch's."""

import random
from collections.abc import Callable

from torch import Tensor

from idiomsmith.lab.training.schedules import Batches

Replay = Callable[[Tensor, Tensor], Tensor]  # (batch gradient g, memory gradient r), each flat -> the step's gradient


def re_gem(g: Tensor, r: Tensor) -> Tensor:
    """g + r, less the part of r that opposes g."""
    return g + r - (g.dot(r).clamp(max=0) / g.dot(g).clamp(min=1e-30)) * g


REPLAYS: dict[str, Replay | None] = {"none": None, "re-gem": re_gem}


def memory_batches(batches: Batches, segments: int, share: float, rng: random.Random) -> Batches:
    """The memory batch for each step of an epoch; empty until the first segment has ended.

    The epoch is cut into `segments`, and a random `share` of each goes into memory when it ends.
    """
    memory: list[int] = []
    drawn: Batches = []
    for number in range(segments):
        segment = batches[number * len(batches) // segments : (number + 1) * len(batches) // segments]
        drawn += [rng.sample(memory, min(len(batch), len(memory))) for batch in segment]
        if seen := [index for batch in segment for index in batch]:
            memory += rng.sample(seen, max(1, round(share * len(seen))))
    return drawn

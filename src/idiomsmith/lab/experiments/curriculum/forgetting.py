"""Forgetting, measured directly: accuracy on the easy, middle and hard training examples as an epoch goes on."""

import random
from dataclasses import dataclass
from typing import Any

from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.difficulty import Combined
from idiomsmith.lab.training.learner import Learner

THIRDS = ("easy", "middle", "hard")


@dataclass(frozen=True)
class Forgetting:
    """One sample serves all methods. It is ranked by the paper's difficulty when each epoch starts."""

    times: int  # in each epoch, besides its start
    size: int  # of a third

    def __call__(self, learner: Learner, position: Position) -> dict[str, Any] | None:
        step, steps = position.step, len(position.batches or [])
        size = min(self.size, len(learner.examples) // len(THIRDS))
        if not (steps and size) or (step and step * self.times // steps == (step - 1) * self.times // steps):
            return None
        if not step:
            sample = random.Random(0).sample(range(len(learner.examples)), size * len(THIRDS))
            scores = Combined(Method()).score(learner, sample)
            position.state["thirds"] = [index for _, index in sorted(zip(scores, sample, strict=True))]
        known = learner.each(learner.objective.knows_phrase, position.state["thirds"])  # type: ignore[arg-type]
        shares = (100 * known.view(len(THIRDS), size).mean(1)).tolist()
        return {"through": step / steps, "accuracy": dict(zip(THIRDS, shares, strict=True))}

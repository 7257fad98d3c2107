"""The training loop."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from idiomsmith.errors import TrainingError
from idiomsmith.lab.names import choose
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Recipe
from idiomsmith.lab.training import checkpoint, difficulty
from idiomsmith.lab.training.replay import REPLAYS, memory_batches
from idiomsmith.lab.training.schedules import SCHEDULES, Epoch

logger = logging.getLogger("idiomsmith")
OnStep = Callable[[float, float], None]  # (share of the run that is done, the batch's loss)


class Trainer:
    """Every random choice is seeded by the run's position, so a resumed run ends as an unbroken one does."""

    def __init__(
        self, recipe: Recipe, objective: Objective, examples: Sequence[Any], path: Path, identity: str
    ) -> None:
        self.settings, self.method = recipe.training, recipe.method
        self.objective, self.examples = objective, examples
        self.difficulty = choose(difficulty.DIFFICULTIES, self.method.difficulty, "difficulty")
        self.schedule = choose(SCHEDULES, self.method.schedule, "schedule")
        self.replay = choose(REPLAYS, self.method.replay, "replay")
        self.weights = [weight for weight in objective.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(self.weights, weight_decay=self.settings.weight_decay, fused=True)
        self.path, self.identity = path, identity
        self.position = checkpoint.restore(path, identity, objective, self.optimizer)

    def run(self, dev: Mapping[str, Sequence[Any]], on_step: OnStep) -> None:
        position = self.position
        while position.epoch < self.settings.epochs:
            batches = self._plan_epoch() if position.batches is None else position.batches
            self.objective.train()
            while position.step < len(batches):
                done = (position.epoch + (position.step + 0.5) / len(batches)) / self.settings.epochs
                loss = self._step(batches[position.step], position.memory[position.step], done)
                position.step += 1
                if position.step % self.settings.checkpoint_every == 0:
                    self._save()
                on_step(done, loss)
            self._record(dev_loss={name: self._mean_loss(examples) for name, examples in dev.items() if examples})
            position.epoch, position.step, position.batches = position.epoch + 1, 0, None
            self._save()

    def _plan_epoch(self) -> list[list[int]]:
        position, method = self.position, self.method
        rng = random.Random(f"{self.settings.seed}/{position.epoch}")
        lengths = [len(example) for example in self.examples]
        batches = self.schedule(
            Epoch(lengths, self.settings.batch_size, rng, self._score, position.scores, method.tolerance)
        )
        position.batches = batches
        position.memory = memory_batches(batches, method.segments, method.memory_share, rng)
        self._record(steps=len(batches), left_out=len(lengths) - sum(map(len, batches)))
        return batches

    def _score(self) -> list[float]:
        with self._autocast():
            terms = difficulty.measure(self.objective, self.examples, self.settings.batch_size)
        scores = self.difficulty(*terms)
        parts = (difficulty.perplexity, difficulty.distance)
        self._record(rank_agreement={part.__name__: difficulty.rank_agreement(scores, part(*terms)) for part in parts})
        self.position.scores = listed = scores.tolist()
        return listed

    def _step(self, batch: list[int], memory: list[int], done: float) -> float:
        settings, position = self.settings, self.position
        torch.manual_seed(random.Random(f"{settings.seed}/{position.epoch}/{position.step}").getrandbits(63))
        loss, gradient = self._gradient(batch)
        if self.replay and memory:
            gradient = self.replay(gradient, self.method.memory_weight * self._gradient(memory)[1])
        norm = gradient.norm()
        if not (norm + loss).isfinite():
            raise TrainingError(
                f"the loss is not finite at step {position.step + 1} of epoch {position.epoch + 1}; "
                "the last checkpoint is intact, so lower learning_rate and train into a new --out folder"
            )
        gradient *= (settings.clip_norm / norm).clamp(max=1)
        for weight, piece in zip(self.weights, gradient.split([w.numel() for w in self.weights]), strict=True):
            weight.grad = piece.view_as(weight)
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * rate(done, settings.warmup, settings.final_rate)
        self.optimizer.step()
        return float(loss)

    def _gradient(self, batch: list[int]) -> tuple[Tensor, Tensor]:
        """The loss, and its gradient over all trained weights as one vector."""
        with self._autocast():
            loss = self.objective([self.examples[index] for index in batch])
        pieces = torch.autograd.grad(loss, self.weights, materialize_grads=True)
        return loss.detach(), torch.cat([piece.flatten() for piece in pieces])

    @torch.no_grad()
    def _mean_loss(self, examples: Sequence[Any]) -> float:
        self.objective.eval()
        size = self.settings.batch_size
        batches = [examples[at : at + size] for at in range(0, len(examples), size)]
        with self._autocast():
            return sum(float(self.objective(batch)) * len(batch) for batch in batches) / len(examples)

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.weights[0].device.type, torch.bfloat16, enabled=self.settings.precision == "bf16")

    def _record(self, **facts: Any) -> None:
        self.position.log.append({"epoch": self.position.epoch + 1, **facts})
        logger.info("%s", self.position.log[-1])

    def _save(self) -> None:
        checkpoint.save(self.path, self.identity, self.position, self.objective, self.optimizer)


def rate(done: float, warmup: float, final: float) -> float:
    """The share of the learning rate in force: up linearly, then down linearly to `final`."""
    return done / warmup if done < warmup else 1 - (1 - final) * (done - warmup) / (1 - warmup)

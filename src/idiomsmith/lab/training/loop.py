"""The training loop."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from idiomsmith.errors import TrainingError
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training import checkpoint
from idiomsmith.lab.training.board import Board
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.course import Course
from idiomsmith.lab.training.gradients import Gradients
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.schedules import Batches

OnStep = Callable[[float, float], None]  # (share of the run that is done, the batch's loss)
AfterEpoch = Callable[[int], None]  # the epoch's number, from 1
Probe = Callable[[Learner, Position], Mapping[str, Any] | None]  # facts for the log
_GPU_LAG = 25  # steps that a GPU may run ahead before their losses are read


@dataclass(frozen=True)
class Hooks:
    on_step: OnStep | None = None
    after_epoch: AfterEpoch | None = None  # runs before the epoch is checkpointed, so an interruption repeats it
    probe: Probe | None = None  # runs before an epoch's first step, and after each


class Trainer:
    """Takes a course's steps with AdamW, and checkpoints them."""

    def __init__(self, learner: Learner, method: Method, out: Path, identity: str, hooks: Hooks) -> None:
        self.learner, self.settings, self.hooks = learner, learner.settings, hooks
        self.gradients = Gradients(learner)
        self.optimizer = torch.optim.AdamW(self.gradients.weights, weight_decay=self.settings.weight_decay, fused=True)
        self.path, self.identity, self.board = out / checkpoint.CHECKPOINT, identity, Board(out / "tensorboard")
        self.position, self.best = checkpoint.restore(self.path, identity, learner.objective, self.optimizer)
        self.course = Course(self.gradients, method, self.position)
        self.unread: list[tuple[float, Tensor]] = []  # for each step: the share done; its loss and gradient norm

    def run(self, dev: Mapping[str, Sequence[Any]]) -> None:
        position, settings = self.position, self.settings
        while position.epoch < settings.epochs and not self._out_of_patience():
            if (batches := position.batches) is None:
                batches = self.course.plan_epoch()
                self._probe()
            self.learner.objective.train()
            while position.step < len(batches):
                self._step(batches)
                self._probe()
                due = position.step % settings.checkpoint_every == 0
                if due or position.step == len(batches) or len(self.unread) >= self._lag():
                    self._read_losses(save=due)
            self._end_epoch(batches, dev)
        self.learner.objective.load_state_dict(self.best, strict=False)

    def _step(self, batches: Batches) -> None:
        settings, position = self.settings, self.position
        done = (position.epoch + (position.step + 0.5) / len(batches)) / settings.epochs
        loss, gradient = self.course.step(batches)
        norm = gradient.norm()
        torch.mul(gradient, (settings.clip_norm / norm).clamp(max=1), out=self.gradients.main.flat)
        share = 1 if settings.constant_rate else rate(done, settings.warmup, settings.final_rate)
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * share
        self.optimizer.step()
        self.unread.append((done, torch.stack([loss.float(), norm])))

    def _read_losses(self, save: bool) -> None:
        """The one place that waits on the device. No checkpoint is written past a step that was not finite."""
        position, unread, self.unread = self.position, self.unread, []
        figures = torch.stack([pair for _, pair in unread]).tolist()
        for step, (loss, norm) in enumerate(figures, position.step - len(unread) + 1):
            if not math.isfinite(loss + norm):
                raise TrainingError(
                    f"the loss is not finite at step {step} of epoch {position.epoch + 1}; "
                    "the last checkpoint is intact, so lower learning_rate and train into a new --out folder"
                )
            position.losses.append(loss)
        if save:
            self._save()
        if self.hooks.on_step and self.learner.team.leads:
            for (done, _), (loss, _) in zip(unread, figures, strict=True):
                self.hooks.on_step(done, loss)

    def _end_epoch(self, batches: Batches, dev: Mapping[str, Sequence[Any]]) -> None:
        position, learner = self.position, self.learner
        losses = {name: learner.mean_loss(examples) for name, examples in dev.items() if examples}
        left_out = len(learner.examples) - len({index for batch in batches for index in batch})
        pool = {"pool": position.state["pool"]} if "pool" in position.state else {}
        self.course.record(steps=len(batches), left_out=left_out, evaluated=position.evaluated, dev_loss=losses, **pool)
        if self.settings.patience and (position.best_loss is None or fmean(losses.values()) < position.best_loss):
            position.best_epoch, position.best_loss = position.epoch + 1, fmean(losses.values())
            self.best = checkpoint.copy_weights(learner.objective)
        if self.hooks.after_epoch and learner.team.leads:
            with learner.autocast():
                self.hooks.after_epoch(position.epoch + 1)
        self.course.next_epoch()
        self._save()

    def _out_of_patience(self) -> bool:
        patience, best = self.settings.patience, self.position.best_epoch
        return patience is not None and best is not None and self.position.epoch - best >= patience

    def _lag(self) -> int:
        return _GPU_LAG if self.learner.team.device.type == "cuda" else 1

    def _probe(self) -> None:
        if self.hooks.probe and (facts := self.hooks.probe(self.learner, self.position)):
            self.course.record(logging.DEBUG, **facts)

    def _save(self) -> None:
        if self.learner.team.leads:
            checkpoint.save(self.path, self.identity, self.position, self.learner.objective, self.optimizer, self.best)
            self.board.update(self.position)


def rate(done: float, warmup: float, final: float) -> float:
    """The share of the learning rate in force: up linearly, then down linearly to `final`."""
    return done / warmup if done < warmup else 1 - (1 - final) * (done - warmup) / (1 - warmup)

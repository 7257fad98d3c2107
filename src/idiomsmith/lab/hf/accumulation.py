"""Gradient accumulation: a batch's gradient, computed a few examples at a time."""

from typing import Any

import torch
from torch import Tensor

from idiomsmith.lab.training.gradients import Buffer, Gradients, Weights
from idiomsmith.lab.training.learner import Learner


class Accumulated(Gradients):
    """Each part counts by its tokens, so replay projects the gradients of the whole batch and the whole memory."""

    def __init__(self, learner: Learner, part_size: int) -> None:
        super().__init__(learner)
        self.part_size = part_size

    def hand_over(self, gradient: Tensor) -> None:
        """Make a flat gradient the one that an optimiser reads."""
        self.main.flat.copy_(gradient)
        for weight, view in zip(self.weights, self.main.views, strict=True):
            weight.grad = view

    def _fill(self, buffer: Buffer, examples: list[Any], weights: Weights) -> Tensor:
        units, losses = self.learner.objective.units, []
        buffer.flat.zero_()
        for at in range(0, len(examples), self.part_size):
            part = slice(at, at + self.part_size)
            loss = self._loss(examples[part], weights and weights[part]) * units(examples[part]) / units(examples)
            torch._foreach_add_(buffer.views, torch.autograd.grad(loss, self.weights, materialize_grads=True))
            losses.append(loss.detach())
        return torch.stack(losses).sum()

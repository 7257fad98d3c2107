"""A batch's gradient over all trained weights as one vector, in a buffer that is allocated once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from idiomsmith.lab.training.graphs import Graphs
from idiomsmith.lab.training.learner import Learner

Weights = Sequence[float] | None  # of the examples' losses


class Buffer:
    """One vector, and a view of it in the shape of each weight."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        self.flat = weights[0].new_zeros(sum(weight.numel() for weight in weights))
        pieces = self.flat.split([weight.numel() for weight in weights])
        self.views = [piece.view_as(weight) for piece, weight in zip(pieces, weights, strict=True)]

    def differentiate(self, loss: Tensor) -> Tensor:
        torch._foreach_copy_(self.views, torch.autograd.grad(loss, self.weights, materialize_grads=True))
        return loss.detach()


class Gradients:
    """The optimiser reads `main`. With several processes, each takes a share of the batch and all get the sum."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.weights: list[Tensor] = [weight for weight in learner.objective.parameters() if weight.requires_grad]
        self.main = Buffer(self.weights)
        for weight, view in zip(self.weights, self.main.views, strict=True):
            weight.grad = view
        self.evaluated = 0  # examples whose gradient was computed
        wanted = learner.settings.cuda_graphs and learner.team.device.type == "cuda"
        self.graphs = Graphs(self.static_gradient, learner.team.device) if wanted else None

    @cached_property
    def spare(self) -> Buffer:
        return Buffer(self.weights)

    @cached_property
    def _graphed(self) -> Buffer:
        return Buffer(self.weights)

    def of(self, batch: list[int], weights: Weights = None, spare: bool = False) -> tuple[Tensor, Tensor]:
        """The mean loss and its gradient. The vector is overwritten by the next call with the same `spare`."""
        objective, team = self.learner.objective, self.learner.team
        buffer, examples = self.spare if spare else self.main, self.learner.pick(batch)
        self.evaluated += len(batch)
        if team.size == 1:
            return self._fill(buffer, examples, weights), buffer.flat
        own = examples[team.rank :: team.size]
        if own:
            share = objective.units(own) / objective.units(examples)
            loss = self._fill(buffer, own, weights and weights[team.rank :: team.size]).float() * share
            buffer.flat.mul_(share)
        else:
            loss = buffer.flat.zero_().new_zeros(())
        return team.add_up(loss), team.add_up(buffer.flat)

    def static_gradient(self, inputs: Sequence[Tensor]) -> Tensor:
        """What a CUDA graph records."""
        with self.learner.autocast(cache=False):
            loss = self.learner.objective.static_loss(inputs)
        return self._graphed.differentiate(loss)

    @contextmanager
    def virtual_step(self, rate: float) -> Iterator[None]:
        """While it lasts, the weights have taken a plain step down the main gradient."""
        with torch.no_grad():
            torch._foreach_copy_(self.spare.views, self.weights)
            torch._foreach_add_(self.weights, self.main.views, alpha=-rate)
            try:
                yield
            finally:
                torch._foreach_copy_(self.weights, self.spare.views)

    def _fill(self, buffer: Buffer, examples: list[Any], weights: Weights) -> Tensor:
        objective = self.learner.objective
        graphs = self.graphs if self.graphs and not self.graphs.failed else None
        inputs = objective.static_inputs(examples, weights) if graphs else None
        if graphs and inputs and (replayed := graphs.run(inputs)) is not None:
            buffer.flat.copy_(self._graphed.flat)
            return replayed
        return buffer.differentiate(self._loss(examples, weights))

    def _loss(self, examples: list[Any], weights: Weights) -> Tensor:
        objective = self.learner.objective
        with self.learner.autocast():
            if weights is None:
                return objective(examples)
            losses = objective.losses(examples)
            return (losses * losses.new_tensor(weights)).sum() / objective.units(examples)

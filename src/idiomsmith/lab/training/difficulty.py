"""How hard each example is for the model as it stands. Higher is harder."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from idiomsmith.lab.objectives.base import Objective

Difficulty = Callable[[Tensor, Tensor], Tensor]  # (mean token loss, state-to-embedding distance) -> score


def perplexity(loss: Tensor, gap: Tensor) -> Tensor:
    return loss.exp()


def distance(loss: Tensor, gap: Tensor) -> Tensor:
    return 1 / gap


def combined(loss: Tensor, gap: Tensor) -> Tensor:
    """The paper's "Diff"."""
    return perplexity(loss, gap) + distance(loss, gap)


def combined_rank(loss: Tensor, gap: Tensor) -> Tensor:
    """As `combined`, but each term counts equally whatever its scale."""
    return _ranks(perplexity(loss, gap)) + _ranks(distance(loss, gap))


DIFFICULTIES: dict[str, Difficulty] = {
    "perplexity": perplexity,
    "distance": distance,
    "combined": combined,
    "combined-rank": combined_rank,
}


def rank_agreement(scores: Tensor, term: Tensor) -> float:
    """Spearman's correlation: how much of the ranking one term accounts for."""
    return float(torch.corrcoef(torch.stack([_ranks(scores), _ranks(term)]))[0, 1])


def _ranks(scores: Tensor) -> Tensor:
    return scores.argsort(stable=True).argsort().double() / len(scores)


@torch.no_grad()
def measure(objective: Objective, examples: Sequence[Any], batch_size: int) -> tuple[Tensor, Tensor]:
    """Every example's loss and distance, teacher-forced and without dropout."""
    objective.eval()
    measured = torch.zeros(2, len(examples), dtype=torch.float64)
    by_length = sorted(range(len(examples)), key=lambda index: len(examples[index]))
    for at in range(0, len(examples), batch_size):
        batch = by_length[at : at + batch_size]
        measured[:, batch] = torch.stack(objective.measure([examples[index] for index in batch])).cpu().double()
    return measured[0], measured[1]

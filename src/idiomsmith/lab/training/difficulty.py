"""How hard each example is. Higher is harder."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.recovery import vanilla_bleu


class Difficulty(ABC):
    def __init__(self, method: Method) -> None:
        self.method = method
        self.facts: dict[str, Any] = {}  # about the latest scoring, for the run's log

    @abstractmethod
    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        """One score for each of these training examples."""


class Combined(Difficulty):
    """The paper's "Diff"."""

    def formula(self, perplexity: Tensor, distance: Tensor) -> Tensor:
        return perplexity + distance

    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        loss, gap = learner.measure(indices)
        terms = {"perplexity": loss.exp(), "distance": 1 / gap}
        scores = self.formula(**terms)
        self.facts = {"rank_agreement": {name: rank_agreement(scores, term) for name, term in terms.items()}}
        return scores.tolist()


class CombinedRank(Combined):
    """Each term counts equally, whatever its scale."""

    def formula(self, perplexity: Tensor, distance: Tensor) -> Tensor:
        return _ranks(perplexity) + _ranks(distance)


class Perplexity(Combined):
    def formula(self, perplexity: Tensor, distance: Tensor) -> Tensor:
        return perplexity


class Distance(Combined):
    def formula(self, perplexity: Tensor, distance: Tensor) -> Tensor:
        return distance


class PhrasePerplexity(Perplexity):
    """Of the phrase's own tokens. Most of a whole sentence is copied, so its perplexity falls as it grows longer."""

    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        if not hasattr(learner.examples[0], "phrase"):  # a generator's target is the phrase alone
            return super().score(learner, indices)
        return learner.each(partial(_phrase_loss, learner.objective), indices)[:, 0].exp().tolist()


class Length(Difficulty):
    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        return [len(learner.objective.source(example)[0].split()) for example in learner.pick(indices)]


class Rarity(Difficulty):
    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        sources = [learner.objective.source(example)[0].lower().split() for example in learner.examples]
        counts = Counter(word for words in sources for word in words)
        total = counts.total()
        return [-sum(math.log(counts[word] / total) for word in sources[index]) for index in indices]


class Norm(Difficulty):
    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        norms = embedding_norms(learner).tolist()
        return [sum(norms[token] for token in learner.objective.source(it)[1]) for it in learner.pick(indices)]


class Recovery(Difficulty):
    def score(self, learner: Learner, indices: Sequence[int]) -> Sequence[float]:
        if self.method.vanilla is None:
            raise TrainingError("recovery needs a trained model; set method.vanilla to a finished run's folder")
        bleu = vanilla_bleu(learner, self.method.vanilla)
        return [1 - bleu[index] for index in indices]


DIFFICULTIES: dict[str, type[Difficulty]] = {
    "perplexity": Perplexity,
    "phrase-perplexity": PhrasePerplexity,
    "distance": Distance,
    "combined": Combined,
    "combined-rank": CombinedRank,
    "length": Length,
    "rarity": Rarity,
    "norm": Norm,
    "recovery": Recovery,
}


def embedding_norms(learner: Learner) -> Tensor:
    return learner.objective.backbone.get_input_embeddings().weight.detach().float().norm(dim=1).double()


def rank_agreement(scores: Tensor, term: Tensor) -> float:
    """Spearman's correlation: how much of the ranking one term accounts for."""
    return float(torch.corrcoef(torch.stack([_ranks(scores), _ranks(term)]))[0, 1]) if len(scores) > 1 else 1.0


def _phrase_loss(objective: Objective, batch: Sequence[Any]) -> Tensor:
    """The mean over the phrase: the loss of the target up to its end, less that up to its start."""
    through = objective.losses([replace(it, target=it.target[: it.phrase[1] or 1]) for it in batch])
    before = objective.losses([replace(it, target=it.target[: it.phrase[0] or 1]) for it in batch])
    start, stop = torch.tensor([it.phrase for it in batch], device=through.device).T
    return (through - before.where(start > 0, 0)) / (stop - start).clamp(min=1)


def _ranks(scores: Tensor) -> Tensor:
    return scores.argsort(stable=True).argsort().double() / len(scores)

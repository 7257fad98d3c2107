"""A GRUEN-style score of linguistic quality (after Zhu and Bhat 2020), which needs no reference."""

import math
from itertools import combinations, pairwise
from statistics import fmean

import torch

from idiomsmith.lab.metrics.base import Mean
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.networks import classifier, language_model
from idiomsmith.lab.metrics.perplexity import unmasked_loss
from idiomsmith.lab.metrics.redundancy import signs_of_redundancy
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.text.sentences import sentences

_PENALTY = 0.1


def grammaticality(perplexity: float, acceptable: float) -> float:
    return min(max((math.exp(-perplexity / 2) + acceptable) / 8 + 0.5, 0), 1)


class Gruen(Mean):
    def __init__(self, settings: MetricSettings) -> None:
        super().__init__(settings)
        self.cola, self.language = classifier(settings), language_model(settings)
        labels = {name.lower(): int(number) for number, name in self.cola.model.config.id2label.items()}
        self.acceptable = labels.get("acceptable", 1)
        self.signature = (
            f"gruen-style|model:{self.language.label}|cola:{self.cola.label}|focus:cosine<{settings.focus_threshold}"
        )

    def value(self, item: Item) -> float:
        parts = [item.output[start:end].strip() for start, end in sentences(item.output)]
        parts = [part for part in parts if all(any(net.windows(part)) for net in (self.cola, self.language))]
        if not parts:
            return 0
        quality = grammaticality(fmean(map(self._perplexity, parts)), fmean(map(self._acceptability, parts)))
        faults = sum(signs_of_redundancy(*pair) for pair in combinations(parts, 2)) + self._loses_focus(parts)
        return max(quality - _PENALTY * faults, 0)

    def _perplexity(self, sentence: str) -> float:
        loss, count = unmasked_loss(self.language, sentence)
        return math.exp(loss / count)

    def _acceptability(self, sentence: str) -> float:
        windows = self.cola.windows(sentence)
        return fmean(self.cola.model(input_ids=ids).logits[0, self.acceptable].item() for ids, _ in windows)

    def _loses_focus(self, parts: list[str]) -> bool:
        if len(parts) < 2:
            return False
        neighbours = pairwise(map(self._meaning, parts))
        return any(torch.cosine_similarity(a, b, dim=0) < self.settings.focus_threshold for a, b in neighbours)

    def _meaning(self, sentence: str) -> torch.Tensor:
        encoder = self.language.model.base_model
        states = [encoder(input_ids=ids).last_hidden_state[0, own] for ids, own in self.language.windows(sentence)]
        return torch.cat(states).mean(dim=0)

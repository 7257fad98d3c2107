"""Perplexity under a masked language model, with the input visible or masked one token at a time."""

import math
from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy

from idiomsmith.lab.metrics.base import Array, Metric
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.networks import Network, language_model
from idiomsmith.lab.metrics.settings import MetricSettings

_TOKENS_AT_ONCE = 1024  # bounds the logits, which take a vocabulary's worth of floats for each token


def unmasked_loss(network: Network, text: str) -> tuple[float, int]:
    """The summed loss and the number of tokens, the start and end marks included."""
    loss, count = 0.0, 0
    for ids, _ in network.windows(text):
        loss += cross_entropy(network.model(input_ids=ids).logits[0], ids[0], reduction="sum").item()
        count += ids.shape[1]
    return loss, count


class Perplexity(Metric):
    masking = "mask:none|ends:scored"

    def __init__(self, settings: MetricSettings) -> None:
        super().__init__(settings)
        self.network = language_model(settings)
        self.signature = f"model:{self.network.label}|{self.masking}|pool:tokens"

    def measure(self, item: Item) -> Sequence[float]:
        return unmasked_loss(self.network, item.output)

    def aggregate(self, totals: Array) -> float:
        return math.exp(totals[0] / totals[1]) if totals[1] else math.nan


class PseudoPerplexity(Perplexity):
    masking = "mask:each-token|ends:skipped"

    def measure(self, item: Item) -> Sequence[float]:
        loss, count = 0.0, 0
        for ids, own in self.network.windows(item.output):
            for places in torch.tensor(own, device=ids.device).split(_TOKENS_AT_ONCE // ids.shape[1]):
                rows = torch.arange(len(places), device=ids.device)
                masked = ids.repeat(len(places), 1)
                masked[rows, places] = self.network.tokenizer.mask_token_id
                logits = self.network.model(input_ids=masked).logits[rows, places]  # (places, vocabulary)
                loss += cross_entropy(logits, ids[0, places], reduction="sum").item()
            count += len(own)
        return loss, count

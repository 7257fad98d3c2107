"""What the encoder-decoders that are trained from scratch have in common."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from idiomsmith.lab.baselines.settings import Scratch


class Decoded(NamedTuple):
    states: Tensor  # [batch, target, width]
    attention: Tensor  # [batch, target, source]
    past: Any  # what the next call needs in order to go on


class Network(nn.Module, ABC):
    """One embedding serves the source, the target and the output layer."""

    def __init__(self, words: int, settings: Scratch) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, settings.width)
        nn.init.normal_(self.embedding.weight, std=settings.width**-0.5)
        self.dropout = nn.Dropout(settings.training.dropout)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(ids) * self.embedding.embedding_dim**0.5)

    @abstractmethod
    def read(self, source: Tensor, mask: Tensor) -> tuple[Tensor, Any]:
        """The source's states [batch, source, width], and the decoder's first `past`."""

    @abstractmethod
    def write(self, inputs: Tensor, memory: Tensor, mask: Tensor, past: Any) -> Decoded:
        """Go on from `past` with one or more target words."""

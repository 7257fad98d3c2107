"""A bidirectional LSTM encoder, and an LSTM decoder with Luong's general attention."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from idiomsmith.lab.baselines.network import Decoded, Network
from idiomsmith.lab.baselines.settings import Scratch


class Lstm(Network):
    def __init__(self, words: int, settings: Scratch) -> None:
        super().__init__(words, settings)
        width, layers = settings.width, settings.layers
        self.encoder = nn.LSTM(width, width // 2, layers, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(width, width, layers, batch_first=True)
        self.query = nn.Linear(width, width, bias=False)
        self.join = nn.Linear(2 * width, width)
        self.norm = nn.LayerNorm(width)

    def read(self, source: Tensor, mask: Tensor) -> tuple[Tensor, Any]:
        embedded = self.embed(source)
        packed = pack_padded_sequence(embedded, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states, last = self.encoder(packed)
        past = tuple(torch.cat([part[0::2], part[1::2]], 2) for part in last)  # the two directions side by side
        return pad_packed_sequence(states, batch_first=True)[0] + embedded, past

    def write(self, inputs: Tensor, memory: Tensor, mask: Tensor, past: Any) -> Decoded:
        states, past = self.decoder(self.embed(inputs), past)
        attention = (self.query(states) @ memory.mT).masked_fill(~mask[:, None], -torch.inf).softmax(2)
        context = attention @ memory
        return Decoded(self.norm(context + self.join(self.dropout(torch.cat([states, context], 2)))), attention, past)

"""A Transformer with sinusoidal positions and the norm before each block.

PyTorch's own decoder gives no attention weights, and cannot go on from earlier steps.
"""

from typing import Any

import torch
from torch import Tensor, nn

from idiomsmith.lab.baselines.network import Decoded, Network
from idiomsmith.lab.baselines.settings import Scratch


class Attention(nn.Module):
    def __init__(self, settings: Scratch) -> None:
        super().__init__()
        self.heads = settings.heads
        self.norm = nn.LayerNorm(settings.width)
        self.query, self.key, self.value, self.out = (nn.Linear(settings.width, settings.width) for _ in range(4))

    def offer(self, states: Tensor) -> Tensor:
        """Keys and values: [2, batch, heads, places, width of a head]."""
        return torch.stack([self._split(self.key(states)), self._split(self.value(states))])

    def forward(self, states: Tensor, offered: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        queries, (keys, values) = self._split(self.query(states)), offered
        weights = (queries @ keys.mT * keys.shape[3] ** -0.5).masked_fill(~visible, -torch.inf).softmax(3)
        return self.out((weights @ values).transpose(1, 2).flatten(2)), weights

    @torch.no_grad()
    def start_as_lookup(self) -> None:
        """Attend to like states and pass them on. From random weights, learning to copy takes many epochs."""
        self.key.weight.copy_(nn.init.orthogonal_(self.query.weight))
        self.out.weight.copy_(nn.init.orthogonal_(self.value.weight).T)

    def _split(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, -1)).transpose(1, 2)


def feed_forward(settings: Scratch) -> nn.Module:
    width, inner = settings.width, 2 * settings.width
    return nn.Sequential(nn.LayerNorm(width), nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, width))


class EncoderLayer(nn.Module):
    def __init__(self, settings: Scratch) -> None:
        super().__init__()
        self.own, self.feed = Attention(settings), feed_forward(settings)
        self.dropout = nn.Dropout(settings.training.dropout)

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        normed = self.own.norm(states)
        states = states + self.own(normed, self.own.offer(normed), visible)[0]
        return states + self.dropout(self.feed(states))


class DecoderLayer(nn.Module):
    def __init__(self, settings: Scratch) -> None:
        super().__init__()
        self.own, self.cross, self.feed = Attention(settings), Attention(settings), feed_forward(settings)
        self.cross.start_as_lookup()
        self.dropout = nn.Dropout(settings.training.dropout)

    def forward(self, states: Tensor, memory: Tensor, visible: Tensor, past: Any) -> Decoded:
        """`past` holds the keys and values of the earlier target words, and of the source."""
        normed = self.own.norm(states)
        target = self.own.offer(normed)
        target, source = (torch.cat([past[0], target], 3), past[1]) if past else (target, self.cross.offer(memory))
        places = torch.arange(target.shape[3], device=states.device)
        states = states + self.own(normed, target, places <= places[-states.shape[1] :, None])[0]
        context, weights = self.cross(self.cross.norm(states), source, visible)
        states = states + context
        return Decoded(states + self.dropout(self.feed(states)), weights[:, 0], (target, source))


class Transformer(Network):
    positions: Tensor

    def __init__(self, words: int, settings: Scratch) -> None:
        super().__init__(words, settings)
        self.encoder = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.layers))
        self.decoder = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(settings.width), nn.LayerNorm(settings.width)
        rates = 1e4 ** -(torch.arange(0, settings.width, 2) / settings.width)
        angles = torch.arange(settings.max_length + 1)[:, None] * rates
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    def read(self, source: Tensor, mask: Tensor) -> tuple[Tensor, Any]:
        states = self.embed(source) + self.positions[: source.shape[1]]
        for layer in self.encoder:
            states = layer(states, mask[:, None, None])
        return self.encoder_norm(states), (0, [None] * len(self.decoder))

    def write(self, inputs: Tensor, memory: Tensor, mask: Tensor, past: Any) -> Decoded:
        """The attention is one head of the last layer, as in Gehrmann et al. (2018)."""
        start, layers = past[0], list(past[1])
        stop = start + inputs.shape[1]
        states = self.embed(inputs) + self.positions[start:stop]
        for number, layer in enumerate(self.decoder):
            states, attention, layers[number] = layer(states, memory, mask[:, None, None], layers[number])
        return Decoded(self.decoder_norm(states), attention, (stop, layers))

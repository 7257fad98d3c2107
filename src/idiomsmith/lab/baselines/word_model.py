"""Word-level rewriting, with and without a copy mechanism."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, pad

from idiomsmith.lab.baselines.batching import by_length
from idiomsmith.lab.baselines.network import Decoded, Network
from idiomsmith.lab.baselines.settings import Scratch
from idiomsmith.lab.baselines.vocabulary import END, PAD, START, UNKNOWN, Example, Vocabulary, WordPair
from idiomsmith.lab.corpora.records import Words
from idiomsmith.lab.objectives.base import Objective

GROWTH = 20  # words by which an output may outgrow its source


class WordModel(Objective):
    """Writes words of its vocabulary only."""

    def __init__(self, network: type[Network], vocabulary: Vocabulary, settings: Scratch) -> None:
        super().__init__()
        self.vocabulary, self.max_length = vocabulary, settings.max_length
        self.backbone = network(len(vocabulary), settings)
        self.bias = nn.Parameter(torch.zeros(len(vocabulary)))

    def encode(self, record: WordPair) -> Example:
        return self.vocabulary.encode(record[0][: self.max_length], record[1][: self.max_length])

    def units(self, batch: Sequence[Example]) -> int:
        return sum(len(example.target) for example in batch)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The mean loss of a target word."""
        source, mask = self.padded([example.source for example in batch])
        inputs, _ = self.padded([[START, *example.target[:-1]] for example in batch])
        target, live = self.padded([example.target for example in batch])
        memory, past = self.backbone.read(self.known(source), mask)
        return self.loss(self.backbone.write(self.known(inputs), memory, mask, past), source, target, live)

    def loss(self, decoded: Decoded, source: Tensor, target: Tensor, live: Tensor) -> Tensor:
        return cross_entropy(self.logits(decoded.states[live]), self.known(target[live]))

    def next_word(self, decoded: Decoded, source: Tensor) -> Tensor:
        """The probabilities [batch, words] of the word after the last input."""
        return self.logits(decoded.states[:, -1]).softmax(1)

    def logits(self, states: Tensor) -> Tensor:
        return linear(states, self.backbone.embedding.weight, self.bias).float()

    def known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= len(self.vocabulary), UNKNOWN)

    @torch.no_grad()
    def generate(self, sources: Sequence[Words]) -> list[Words]:
        """Greedy decoding."""
        self.eval()
        return by_length(self._decode, [self.encode((source, ())) for source in sources])

    def _decode(self, batch: Sequence[Example]) -> list[Words]:
        source, mask = self.padded([example.source for example in batch])
        memory, past = self.backbone.read(self.known(source), mask)
        limits = (mask.sum(1, keepdim=True) - 1 + GROWTH).clamp(max=self.max_length)
        written = torch.full_like(limits, START)
        while not (written == END).any(1).all():
            decoded = self.backbone.write(self.known(written[:, -1:]), memory, mask, past)
            chances, past = self.next_word(decoded, source), decoded.past
            chances[:, [PAD, START]] = 0
            word = chances.argmax(1, keepdim=True).masked_fill(limits < written.shape[1], END)
            written = torch.cat([written, word], 1)
        return [self.vocabulary.decode(ids[1:], it.unknown) for ids, it in zip(written.tolist(), batch, strict=True)]


class CopyModel(WordModel):
    """A pointer-generator: a gate mixes the vocabulary's distribution with the attention over the source's words."""

    def __init__(self, network: type[Network], vocabulary: Vocabulary, settings: Scratch) -> None:
        super().__init__(network, vocabulary, settings)
        self.gate = nn.Linear(settings.width, 1)

    def loss(self, decoded: Decoded, source: Tensor, target: Tensor, live: Tensor) -> Tensor:
        states, wanted = decoded.states[live], target[live]
        generated = (-cross_entropy(self.logits(states), self.known(wanted), reduction="none")).exp()
        generated = generated * (wanted < len(self.vocabulary))  # the source's unknown words can only be copied
        copied = (decoded.attention * (source[:, None] == target[..., None])).sum(2)[live]
        gate = self.gate(states)[:, 0].float().sigmoid()
        return -(gate * generated + (1 - gate) * copied + 1e-12).log().mean()

    def next_word(self, decoded: Decoded, source: Tensor) -> Tensor:
        gate = self.gate(decoded.states[:, -1]).sigmoid()
        generated = pad(gate * super().next_word(decoded, source), (0, source.shape[1]))
        return generated.scatter_add(1, source, (1 - gate) * decoded.attention[:, -1])

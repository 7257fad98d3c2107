"""The pipeline's two encoders, RoBERTa in the paper: one judges a sentence beside a candidate, and one tags words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import ClassVar

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoConfig, AutoModel

from idiomsmith.errors import TrainingError
from idiomsmith.lab.baselines.batching import by_length
from idiomsmith.lab.corpora.records import Words
from idiomsmith.lab.objectives.base import LOADING, Objective
from idiomsmith.lab.objectives.encoder import mean

TAGS = "OBI"
FAMILIES = ("roberta", "xlm-roberta", "bert")


@dataclass(frozen=True, slots=True)
class Example:
    ids: list[int]
    labels: list[int]
    places: Sequence[int | None] = ()  # each word's first token; None for a word that was cut off

    def __len__(self) -> int:
        return len(self.ids)


class Classifier(Objective):
    outputs: ClassVar[int]

    def __init__(self, folder: Path, dropout: float, max_length: int) -> None:
        super().__init__()
        config = AutoConfig.from_pretrained(folder, hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout)
        if config.model_type not in FAMILIES:
            raise TrainingError(f"{folder} holds a {config.model_type} model; use one of {', '.join(FAMILIES)}")
        self.backbone = AutoModel.from_pretrained(folder, config=config, add_pooling_layer=False, **LOADING)
        self.head = nn.Linear(config.hidden_size, self.outputs)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(max_length, config.max_position_embeddings - 2))

    def read(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """The states [batch, tokens, width], and their mask."""
        ids, mask = self.padded([example.ids for example in batch])
        return self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state.float(), mask


class Matcher(Classifier):
    """A cross-encoder. A record is a sentence, an idiom or a sense, and whether the two belong together."""

    outputs = 1

    def encode(self, record: tuple[str, str, bool]) -> Example:
        return Example(self.tokenizer.encode(*record[:2]).ids, [int(record[2])])

    def forward(self, batch: Sequence[Example]) -> Tensor:
        log_odds = self._log_odds(batch)
        return binary_cross_entropy_with_logits(log_odds, log_odds.new_tensor([it.labels[0] for it in batch]))

    @torch.no_grad()
    def choose(self, sentence: str, candidates: Sequence[str], batch_size: int = 128) -> str:
        self.eval()
        examples = [self.encode((sentence, candidate, False)) for candidate in candidates]
        scores = by_length(lambda batch: self._log_odds(batch).tolist(), examples, batch_size)
        return candidates[scores.index(max(scores))]

    def _log_odds(self, batch: Sequence[Example]) -> Tensor:
        return self.head(mean(*self.read(batch)))[:, 0].float()


class Tagger(Classifier):
    """A record is a sentence's words and their BIO labels. A word is tagged at its first token."""

    outputs = len(TAGS)

    def encode(self, record: tuple[Words, Words]) -> Example:
        words, labels = record
        encoded = self.tokenizer.encode(" ".join(words))
        starts = accumulate((len(word) + 1 for word in words[:-1]), initial=0)
        return Example(encoded.ids, [TAGS.index(it) for it in labels], [encoded.char_to_token(at) for at in starts])

    def units(self, batch: Sequence[Example]) -> int:
        return sum(place is not None for example in batch for place in example.places)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        logits = self.head(self.read(batch)[0]).float()
        words = [
            (row, place, label)
            for row, example in enumerate(batch)
            for place, label in zip(example.places, example.labels, strict=True)
            if place is not None
        ]
        rows, places, labels = torch.tensor(words, device=logits.device).T
        return cross_entropy(logits[rows, places], labels)

    @torch.no_grad()
    def tag(self, sentences: Sequence[Words], batch_size: int = 32) -> list[Words]:
        """Every sentence has a phrase to rewrite, so where all its words come out as O, the least sure is B."""
        self.eval()
        return by_length(self._tag, [self.encode((words, ())) for words in sentences], batch_size)

    def _tag(self, batch: Sequence[Example]) -> list[Words]:
        tagged = []
        for chances, example in zip(self.head(self.read(batch)[0]).softmax(2).tolist(), batch, strict=True):
            words = [[1.0, 0.0, 0.0] if place is None else chances[place] for place in example.places]
            tags = [TAGS[word.index(max(word))] for word in words]
            if set(tags) == {"O"}:
                tags[words.index(min(words))] = "B"
            tagged.append(tuple(tags))
        return tagged

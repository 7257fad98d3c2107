"""The tagger learns which words of a sentence belong to a figurative expression, with no lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from idiomsmith.lab.corpora import magpie, marks
from idiomsmith.lab.corpora.marks import Mark
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.lab.objectives.encoder import Encoder
from idiomsmith.models.tagging import EVERYDAY, OPAQUE, PLAIN, TAGS, TERM, Span, TaggingCodec
from idiomsmith.text.sentences import word_runs

_TAG_OF = {"idiom": OPAQUE, "word": OPAQUE, "everyday": EVERYDAY, "term": TERM, "name": TERM}
_REACH = 14  # words kept beyond the first and the last opaque one, to spend the time where there is most to learn


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words of a text, each with its tag."""

    text: str
    words: Sequence[Span]
    tags: Sequence[int]


@dataclass(frozen=True, slots=True)
class Example:
    ids: list[int]
    firsts: list[int]
    tags: Sequence[int]

    def __len__(self) -> int:
        return len(self.ids)


def _sentences(text: str, found: Iterable[Mark]) -> Iterator[Sentence]:
    found = list(found)
    for words in word_runs(text):
        tags = [next((_TAG_OF[it.label] for it in found if it.overlaps(*word)), PLAIN) for word in words]
        opaque = [at for at, tag in enumerate(tags) if tag == OPAQUE]
        kept = slice(max(0, opaque[0] - _REACH), opaque[-1] + 1 + _REACH) if opaque else slice(None)
        yield Sentence(text, words[kept], tags[kept])


def _real(data: Path, split: Split, figurative: bool) -> list[Sentence]:
    """The marked sentences that hold an idiom or a figurative word, or else all the others."""
    found: list[Sentence] = []
    for it in marks.stretches(data, split):
        shifted = (Mark(mark.start - it.start, mark.end - it.start, mark.label) for mark in it.marks)
        found += _sentences(it.passage[it.start : it.end], shifted)
    return [sentence for sentence in found if (OPAQUE in sentence.tags) == figurative]


def _magpie_types(data: Path, split: Split) -> list[Sentence]:
    found: list[Sentence] = []
    for use in magpie.uses(data, split, magpie.BY_TYPE):
        start = len(use.context.left)
        mark = Mark(start, start + len(use.context.phrase), "idiom")
        sentences = _sentences(use.context.text, [mark] if use.figurative else [])
        found += [it for it in sentences if mark.overlaps(it.words[0][0], it.words[-1][1])]
    return found


class Tagger(Encoder):
    """A BERT or RoBERTa backbone, and a linear head on each word's first token."""

    outputs = len(TAGS)
    families = ("bert", "roberta")
    sources: ClassVar[dict[str, Reader]] = {
        "marked/discover": lambda data, split: _real(data, split, figurative=True),
        "unmarked/discover": lambda data, split: _real(data, split, figurative=False),
        "magpie-types/discover": _magpie_types,
    }

    def __init__(self, folder: Path, dropout: float) -> None:
        super().__init__(folder, dropout)
        self._codec = TaggingCodec(self.tokenizer)

    def encode(self, record: Sentence) -> Example:
        return Example(*self._codec.encode(record.text, record.words), record.tags)

    def units(self, batch: Sequence[Example]) -> int:
        return sum(len(example.tags) for example in batch)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        ids, mask = self.padded([example.ids for example in batch])
        states = self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state
        words = torch.cat([states[row, example.firsts] for row, example in enumerate(batch)])
        tags = torch.tensor([tag for example in batch for tag in example.tags], device=ids.device)
        return cross_entropy(self.head(words).float(), tags)

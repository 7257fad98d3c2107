"""The verifier learns whether an editor would accept a change, reword it, or find its meaning or its grammar wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from idiomsmith.lab.corpora import changes, edits, examples, pie
from idiomsmith.lab.corpora.changes import figurative, plain, with_corruptions
from idiomsmith.lab.corpora.edits import Graded
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.lab.objectives.encoder import Encoder
from idiomsmith.models.readings import Reading
from idiomsmith.models.verifying import GRADES, VerifyingCodec


@dataclass(frozen=True, slots=True)
class Example:
    reading: Reading
    grade: int

    def __len__(self) -> int:
        return len(self.reading)


def _candidates(verb: str) -> Reader:
    return lambda data, split: edits.graded(data, split, verb)


class Verifier(Encoder):
    """A linear head on the mean state of the new words."""

    outputs = len(GRADES)
    families = ("bert", "roberta")
    sources: ClassVar[dict[str, Reader]] = {
        **{f"candidates/{verb}": _candidates(verb) for verb in ("simplify", "idiomize", "fill", "metaphor")},
        "rewrites/simplify": lambda data, split: with_corruptions(edits.rewrites(data, split), borrowing=False),
        "lexicon/simplify": lambda _, split: with_corruptions(plain(examples.linked(split)), borrowing=False),
        "senses/simplify": lambda _, split: changes.wrong_senses(split),
        "pie/simplify": lambda data, split: with_corruptions(plain(pie.linked(data, split)), borrowing=False),
        "lexicon/idiomize": lambda _, split: with_corruptions(figurative(examples.linked(split))),
        "lexicon/fill": lambda _, split: with_corruptions(figurative(examples.linked(split), blank=True)),
        "lexicon/metaphor": lambda _, split: with_corruptions(changes.metaphors(split)),
    }

    def __init__(self, folder: Path, dropout: float) -> None:
        super().__init__(folder, dropout)
        self._codec = VerifyingCodec(self.tokenizer)

    def encode(self, record: Graded) -> Example:
        return Example(self._codec.encode(record.change), record.grade)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        phrases = self.read([example.reading for example in batch])[2]
        grades = torch.tensor([example.grade for example in batch], device=phrases.device)
        return cross_entropy(self.head(phrases).float(), grades)

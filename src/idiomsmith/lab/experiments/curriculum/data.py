"""A task's sentences at a scale."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.files import sha256
from idiomsmith.lab.corpora import magpie, own
from idiomsmith.lab.corpora.records import Pair, Split
from idiomsmith.lab.experiments.curriculum.scale import Task
from idiomsmith.lab.names import choose
from idiomsmith.lab.objectives.rewrites import Rewrite, magpie_pairs, mermaid_pairs, rewrites

_FILES = {
    "magpie": [magpie.FILE],
    "mermaid": [f"mermaid/{split}.{side}" for split in ("train", "val") for side in ("source", "target")],
}


@dataclass
class Sentences:
    task: Task
    verb: str  # fill or metaphor
    data: Path

    def __post_init__(self) -> None:
        self._read: dict[tuple[Split, bool], list[Pair]] = {}

    @cached_property
    def hashes(self) -> list[str]:
        """Of the corpus's files that are there."""
        path = own.locate(self.task.corpus, self.data)
        paths = [path] if path else [self.data / name for name in choose(_FILES, self.task.corpus, "corpus")]
        return [sha256(path) for path in paths if path.is_file()]

    def of(self, split: Split, literal_too: bool = False) -> list[Rewrite]:
        """In a shuffled order that is the same for every seed. Literal uses come on top of the limit."""
        pairs = self._subset(split, False)
        limit = self.task.train_limit if split == "train" else self.task.test_limit
        if literal_too:
            wider = self._subset(split, True)
            pairs, limit = wider, limit and round(limit * len(wider) / max(1, len(pairs)))
        if not pairs:
            raise TrainingError(f"{self.task.corpus} has no {split} sentences at this scale; check --data and settings")
        return rewrites(pairs[:limit], self.verb)

    @cached_property
    def _commonest(self) -> set[str]:
        return {name for name, _ in Counter(map(_name, self._short("train", False))).most_common(self.task.commonest)}

    def _subset(self, split: Split, literal_too: bool) -> list[Pair]:
        pairs = self._short(split, literal_too)
        return [pair for pair in pairs if _name(pair) in self._commonest] if self.task.commonest else pairs

    def _short(self, split: Split, literal_too: bool) -> list[Pair]:
        if (split, literal_too) not in self._read:
            longest, pairs = self.task.longest, self._all(split, literal_too)
            pairs = [pair for pair in pairs if not longest or len(pair.context.text.split()) <= longest]
            self._read[split, literal_too] = random.Random(0).sample(pairs, len(pairs))
        return self._read[split, literal_too]

    def _all(self, split: Split, literal_too: bool) -> list[Pair]:
        if path := own.locate(self.task.corpus, self.data):
            return own.pairs(path, split, self.verb, self.task.columns)
        if self.task.corpus == "magpie":
            return magpie_pairs(self.data, split, literal_too)
        return mermaid_pairs(self.data, split)


def _name(pair: Pair) -> str:
    return (pair.idiom or pair.context.phrase).lower()

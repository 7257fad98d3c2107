"""A task's sentences at a scale."""

import logging
import random
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from idiomsmith.errors import TrainingError
from idiomsmith.files import sha256
from idiomsmith.lab.corpora import magpie, own
from idiomsmith.lab.corpora.records import Pair, Split
from idiomsmith.lab.experiments.curriculum.scale import Task
from idiomsmith.lab.names import choose
from idiomsmith.lab.objectives.rewrites import Rewrite, magpie_pairs, mermaid_pairs, rewrites
from idiomsmith.lab.training import plain

logger = logging.getLogger("idiomsmith")
_FILES = {
    "magpie": [magpie.FILE],
    "mermaid": [f"mermaid/{split}.{side}" for split in ("train", "val") for side in ("source", "target")],
}
_UNRELATED = (
    "%s, line %d: %d %s pairs share no words at either end, so %s takes the whole sentence for the phrase; "
    'to keep them as they are, set task = "plain" and give the columns source and target'
)


@dataclass
class Sentences:
    task: Task
    verb: str  # the paper's task: fill or metaphor
    data: Path

    def __post_init__(self) -> None:
        self._read: dict[tuple[Split, bool], list[Pair]] = {}

    @cached_property
    def file(self) -> Path | None:
        """The user's own pairs, if the corpus is not a public one."""
        return own.locate(self.task.corpus, self.data)

    @cached_property
    def form(self) -> str:
        """What the pairs are made into. Sources and targets stay as they are, unless the user names a task."""
        if self.file is None and self.task.task not in (None, self.verb):
            raise TrainingError(f"task = {self.task.task} is for a file of pairs, not {self.task.corpus}; remove it")
        return self.task.task or (plain.TASK if self.file and plain.fits(self.file, self.task.columns) else self.verb)

    @property
    def settings(self) -> dict[str, Any]:
        """What a finished run must agree with."""
        named = {} if self.form == self.verb else {"task": self.form}
        return self.task.model_dump(exclude_defaults=True, exclude={"task"}) | named

    @cached_property
    def hashes(self) -> list[str]:
        """Of the corpus's files that are there."""
        paths = [self.file] if self.file else [self.data / it for it in choose(_FILES, self.task.corpus, "corpus")]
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
        return plain.rewrites(pairs[:limit]) if self.form == plain.TASK else rewrites(pairs[:limit], self.form)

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
        if self.file and self.form == plain.TASK:
            return plain.pairs(self.file, split, self.task.columns)
        if self.file:
            pairs = own.pairs(self.file, split, self.form, self.task.columns)
            if unrelated := [pair.line for pair in pairs if _is_unrelated(pair)]:
                logger.warning(_UNRELATED, self.file, unrelated[0], len(unrelated), split, self.form)
            return pairs
        if self.task.corpus == "magpie":
            return magpie_pairs(self.data, split, literal_too)
        return mermaid_pairs(self.data, split)


def _is_unrelated(pair: Pair) -> bool:
    return not any(map(str.isalnum, pair.context.left + pair.context.right))


def _name(pair: Pair) -> str:
    return (pair.idiom or pair.context.phrase).lower()

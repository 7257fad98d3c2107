"""PIE or a user's pairs, divided and laid out for each direction."""

import random
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.baselines.task import Case, Direction, Task
from idiomsmith.lab.corpora import pie, splits
from idiomsmith.lab.corpora.parallel import read_tokenised
from idiomsmith.lab.corpora.records import SIDES, Pair, Split
from idiomsmith.lab.experiments.pie import paper, synthetic
from idiomsmith.lab.experiments.pie.settings import PieSettings
from idiomsmith.lab.training.folder import digest

# Results hold a digest of the `repr` of these rows, so the name and the fields must stay as they are.
_Hashed = namedtuple("Twin", ["line", "words", "labels", "idiom", "sense", "split"])  # type: ignore[name-match]


@dataclass(frozen=True)
class Corpus:
    name: str
    split: str
    parts: dict[Split, list[Pair]]
    seed: int

    @cached_property
    def facts(self) -> dict[str, object]:
        sizes: dict[str, int] = {part: len(pairs) for part, pairs in self.parts.items()}
        rows = {part: [_hashed(pair) for pair in pairs] for part, pairs in self.parts.items()}
        return {"name": self.name, "split": self.split, **sizes, "sha256": digest([rows, self.seed])}

    @property
    def has_dictionary(self) -> bool:
        return all(pair.headword and pair.sense for pairs in self.parts.values() for pair in pairs)

    @cached_property
    def shown(self) -> list[int]:
        """The test lines that the report prints: those of the idioms that the paper prints, and then seeded ones."""
        idioms, wanted = [pair.headword for pair in self.parts["test"]], paper.printed()["shown"]
        found = [idioms.index(idiom) for idiom in wanted if idiom in idioms]
        return list(dict.fromkeys([*found, *self._shuffled(range(len(idioms)))]))[: len(wanted)]

    def sample(self, size: int) -> list[int]:
        """The shown lines come first, so that every system has an output for them."""
        return list(dict.fromkeys([*self.shown, *self._shuffled(range(len(self.parts["test"])))]))[:size]

    def task(self, direction: Direction) -> Task:
        known = sorted(
            {(pair.headword, pair.sense) for pairs in self.parts.values() for pair in pairs if pair.headword}
        )
        senses: dict[str, list[str]] = {}
        for idiom, sense in known:
            senses.setdefault(idiom, []).append(sense)
        train, dev = (self._shuffled(self.cases(part, direction)) for part in splits.PARTS[:2])
        return Task(direction, train, dev, senses)

    def cases(self, part: Split, direction: Direction) -> list[Case]:
        return [Case.of(pair, direction) for pair in self.parts[part]]

    def _shuffled(self, items: Sequence) -> list:
        return random.Random(self.seed).sample(items, len(items))


def _hashed(pair: Pair) -> _Hashed:
    words = {side: pair.words(side) for side in SIDES}
    labels = {side: pair.labels.get(side, ()) for side in SIDES}
    return _Hashed(pair.line, words, labels, pair.headword, pair.sense, pair.split)


def load(settings: PieSettings, data: Path | None) -> Corpus:
    name, pairs, divisions = _read(settings, data)
    divisions["random"] = _at_random(len(pairs), settings.split_seed)
    split = settings.split or next(it for it in ("own", "authors", "random") if it in divisions)
    if split == "unseen":
        if not (unseen := splits.unseen(pairs, settings.split_seed)):
            raise InputError("the unseen split needs an idiom in every row, and three unrelated idioms; add them")
        divisions[split] = unseen
    if split not in divisions:
        raise InputError(f"{name} has no split {split!r}; choose from {', '.join([*divisions, 'unseen'])}")
    parts = {part: splits.select(pairs, divisions[split], part) for part in splits.PARTS}
    if empty := [part for part in parts if not parts[part]]:
        raise InputError(f"the {split} split of {name} has no {empty[0]} pairs; add some, or choose another split")
    return Corpus(name, split, parts, settings.split_seed)


def _read(settings: PieSettings, data: Path | None) -> tuple[str, list[Pair], dict[str, splits.Division]]:
    if path := settings.pairs:
        if not path.is_file():
            raise InputError(f"{path} is not a file; set pairs to a table of pairs in CSV, TSV or JSON Lines")
        pairs = read_tokenised(path, settings.columns, settings.tokenised)
        return path.name, pairs, splits.of_column(pairs, path)
    if data is None and settings.synthetic:
        return "a synthetic corpus", synthetic.pairs(), {}
    data = data or Path("data")
    pairs = read_tokenised(pie.locate(data), tokenised=True)
    return "PIE", pairs, pie.divisions(data, len(pairs))


def _at_random(size: int, seed: int) -> splits.Division:
    held_out = max(1, round(splits.HELD_OUT_SHARE * size))
    parts = [*splits.HELD_OUT * held_out, *splits.PARTS[:1] * size][:size]
    return random.Random(seed).sample(parts, size)

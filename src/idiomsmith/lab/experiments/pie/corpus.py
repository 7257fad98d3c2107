"""PIE or a user's pairs, divided and laid out for each direction."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.baselines.task import Case, Direction, Task
from idiomsmith.lab.corpora import pie, splits
from idiomsmith.lab.corpora.parallel import Twin, read_twins
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lab.experiments.pie import paper, synthetic
from idiomsmith.lab.experiments.pie.settings import Settings
from idiomsmith.lab.training.folder import digest


@dataclass(frozen=True)
class Corpus:
    name: str
    split: str
    parts: dict[Split, list[Twin]]
    seed: int

    @cached_property
    def facts(self) -> dict[str, object]:
        sizes: dict[str, int] = {part: len(twins) for part, twins in self.parts.items()}
        return {"name": self.name, "split": self.split, **sizes, "sha256": digest([self.parts, self.seed])}

    @property
    def has_dictionary(self) -> bool:
        return all(twin.idiom and twin.sense for twins in self.parts.values() for twin in twins)

    @cached_property
    def shown(self) -> list[int]:
        """The test lines that the report prints: those of the idioms that the paper prints, and then seeded ones."""
        idioms, wanted = [twin.idiom for twin in self.parts["test"]], paper.printed()["shown"]
        found = [idioms.index(idiom) for idiom in wanted if idiom in idioms]
        return list(dict.fromkeys([*found, *self._shuffled(range(len(idioms)))]))[: len(wanted)]

    def sample(self, size: int) -> list[int]:
        """The shown lines come first, so that every system has an output for them."""
        return list(dict.fromkeys([*self.shown, *self._shuffled(range(len(self.parts["test"])))]))[:size]

    def task(self, direction: Direction) -> Task:
        known = sorted({(twin.idiom, twin.sense) for twins in self.parts.values() for twin in twins if twin.idiom})
        senses: dict[str, list[str]] = {}
        for idiom, sense in known:
            senses.setdefault(idiom, []).append(sense)
        train, dev = (self._shuffled(self.cases(part, direction)) for part in splits.PARTS[:2])
        return Task(direction, train, dev, senses)

    def cases(self, part: Split, direction: Direction) -> list[Case]:
        return [Case.of(twin, direction) for twin in self.parts[part]]

    def _shuffled(self, items: Sequence) -> list:
        return random.Random(self.seed).sample(items, len(items))


def load(settings: Settings, data: Path | None) -> Corpus:
    name, twins, divisions = _read(settings, data)
    divisions["random"] = _at_random(len(twins), settings.split_seed)
    split = settings.split or next(it for it in ("own", "authors", "random") if it in divisions)
    if split == "unseen":
        if not (unseen := splits.unseen(twins, settings.split_seed)):
            raise InputError("the unseen split needs an idiom in every row, and three unrelated idioms; add them")
        divisions[split] = unseen
    if split not in divisions:
        raise InputError(f"{name} has no split {split!r}; choose from {', '.join([*divisions, 'unseen'])}")
    parts = {
        part: [it for it, own in zip(twins, divisions[split], strict=True) if own == part] for part in splits.PARTS
    }
    if empty := [part for part in parts if not parts[part]]:
        raise InputError(f"the {split} split of {name} has no {empty[0]} pairs; add some, or choose another split")
    return Corpus(name, split, parts, settings.split_seed)


def _read(settings: Settings, data: Path | None) -> tuple[str, list[Twin], dict[str, splits.Division]]:
    if path := settings.pairs:
        if not path.is_file():
            raise InputError(f"{path} is not a file; set pairs to a table of pairs in CSV, TSV or JSON Lines")
        twins = read_twins(path, settings.columns, settings.tokenised)
        return path.name, twins, splits.of_column(twins, path)
    if data is None and settings.synthetic:
        return "a synthetic corpus", synthetic.twins(), {}
    data = data or Path("data")
    if not (path := data / pie.FILE).is_file():
        raise InputError(f"there is no {path}; run `idiomsmith data fetch pie`, or give --data the folder with pie/")
    twins = read_twins(path, tokenised=True)
    return "PIE", twins, splits.of_pie(data, len(twins))


def _at_random(size: int, seed: int) -> splits.Division:
    held_out = max(1, round(splits.HELD_OUT_SHARE * size))
    parts = [*splits.HELD_OUT * held_out, *splits.PARTS[:1] * size][:size]
    return random.Random(seed).sample(parts, size)

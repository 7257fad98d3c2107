"""The retriever learns which sense a phrase means, which phrase an idiom could replace, and which word is the verb."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from idiomsmith.lab.corpora import edits, examples, mermaid, pie, verdicts
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.lab.objectives.encoder import Encoder, mean
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.models.prototypes import write_prototypes
from idiomsmith.models.readings import END, START, TEMPERATURE, VERB, Reading, about_sense
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentence_of

_TAGGING_WEIGHT = 0.5
_AT_ONCE = 64
_FEWEST_USES = 3  # for a prototype; the mean of fewer says more about their sentences than about the sense


@dataclass(frozen=True, slots=True)
class Record:
    context: Context
    senses: tuple[str, ...] = ()  # the right one, then the same idiom's others
    tags: tuple[int, ...] = ()  # which of the token scores should point at the phrase
    idiom: str = ""  # the headword; the phrase is plain words for it where there are tags, else the idiom itself
    sense_id: str = ""


@dataclass(frozen=True, slots=True)
class Example:
    reading: Reading
    senses: tuple[tuple[int, ...], ...]
    tags: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.reading)


def _senses(entry: Entry, right: Sense) -> tuple[str, ...]:
    ordered = sorted(entry.senses, key=lambda sense: sense is not right)
    return tuple(about_sense(entry.headword, sense.definition, sense.plain_words) for sense in ordered)


def _plain(linked: list[examples.Linked]) -> list[Record]:
    usable = [(it.pair, it.match.entry, it.sense) for it in linked if it.pair.plain.strip()]
    return [
        Record(pair.plain_context, _senses(entry, sense), (START, END), entry.headword, sense.id)
        for pair, entry, sense in usable
    ]


def _ambiguous(linked: list[examples.Linked]) -> list[Record]:
    usable = [it for it in linked if len(it.match.entry.senses) > 1]
    return [
        Record(it.pair.context, _senses(it.match.entry, it.sense), (), it.match.entry.headword, it.sense.id)
        for it in usable
    ]


def _rewritten(data: Path, split: Split) -> list[Record]:
    return [
        Record(context, _senses(entry, sense), (START, END), entry.headword, sense.id)
        for change, entry, sense in edits.rewritten_senses(data, split)
        for context in [sentence_of(replace(change.context, phrase=change.new))]
    ]


def _judged(data: Path, split: Split) -> list[Record]:
    return [
        Record(sentence_of(it.context), _senses(it.entry, it.sense), (), it.entry.headword, it.sense.id)
        for it in verdicts.read(data, split)
        if it.sense and len(it.entry.senses) > 1
    ]


class Retriever(Encoder):
    outputs = 3
    sources: ClassVar[dict[str, Reader]] = {
        "pie/idiomize": lambda data, split: _plain(pie.linked(data, split)),
        "lexicon/idiomize": lambda _, split: _plain(examples.linked(split)),
        "rewrites/idiomize": _rewritten,
        "verdicts/explain": _judged,
        "pie/explain": lambda data, split: _ambiguous(pie.linked(data, split)),
        "lexicon/explain": lambda _, split: _ambiguous(examples.linked(split)),
        "mermaid/metaphor": lambda data, split: [Record(it.context, tags=(VERB,)) for it in mermaid.verbs(data, split)],
        "lexicon/metaphor": lambda _, split: [
            Record(it.plain_context, tags=(VERB,)) for it in examples.metaphors(split)
        ],
    }

    def encode(self, record: Record) -> Example:
        senses = tuple(tuple(self.codec.whole(text).ids) for text in record.senses)
        return Example(self.codec.unmarked(record.context), senses, record.tags)

    def notes(self, records: Sequence[Record]) -> dict[str, Any]:
        """Training against a batch's other senses cancels how common each idiom is, so the tool adds that back."""
        plain = [record for record in records if record.idiom and record.tags]
        figurative = [record for record in records if record.idiom and not record.tags]
        usage = Counter(record.idiom for record in plain)
        return write_prototypes(usage, {"plain": self._means(plain), "figurative": self._means(figurative)})

    @torch.no_grad()
    def _means(self, records: Sequence[Record]) -> dict[str, np.ndarray]:
        """By the id of a sense, the mean vector of the phrases that had it."""
        self.eval()
        uses = defaultdict(list)
        for record in dict.fromkeys(records):
            uses[record.sense_id].append(self.codec.unmarked(record.context))
        kept = [(name, it) for name, readings in uses.items() if len(readings) >= _FEWEST_USES for it in readings]
        kept.sort(key=lambda pair: len(pair[1]))  # so that a batch needs no padding
        sums: dict[str, Tensor] = {}
        for at in range(0, len(kept), _AT_ONCE):
            names, readings = zip(*kept[at : at + _AT_ONCE], strict=True)
            for name, vector in zip(names, self._vectors(readings)[2], strict=True):
                sums[name] = sums.get(name, 0) + vector
        return {name: normalize(total, dim=0).cpu().numpy() for name, total in sums.items()}

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """Each phrase is drawn to its sense and away from the batch's other senses."""
        states, mask, vectors = self._vectors([example.reading for example in batch])
        loss = states.new_zeros(())
        logits = self.head(states).float().masked_fill(~mask[..., None], -1e9)
        for tag in (START, END, VERB):
            if rows := [row for row, example in enumerate(batch) if tag in example.tags]:
                places = [batch[row].reading.stop - 1 if tag == END else batch[row].reading.start for row in rows]
                loss = loss + _TAGGING_WEIGHT * _loss(logits[rows, :, tag], places)
        if rows := [row for row, example in enumerate(batch) if example.senses]:
            senses = list(dict.fromkeys(sense for example in batch for sense in example.senses))
            targets = self._vectors([Reading(list(ids), 0, len(ids)) for ids in senses])[2]
            with torch.autocast(states.device.type, enabled=False):
                similarities = vectors[rows] @ targets.T / TEMPERATURE
            loss = loss + _loss(similarities, [senses.index(batch[row].senses[0]) for row in rows])
        return loss / len(batch)

    def _vectors(self, readings: Sequence[Reading]) -> tuple[Tensor, Tensor, Tensor]:
        states, mask, phrases = self.read(readings)
        return states, mask, normalize(phrases + mean(states, mask))


def _loss(logits: Tensor, right: list[int]) -> Tensor:
    return cross_entropy(logits, torch.tensor(right, device=logits.device), reduction="sum")

"""The detector learns whether a marked idiom or verb is meant figuratively, and in which sense."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity

from idiomsmith.lab.corpora import contrasts, examples, incidental, magpie, marks, mermaid, pie, verdicts
from idiomsmith.lab.corpora.records import Split, Use
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.lab.objectives.encoder import Encoder
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import built_in
from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.readings import ABOUT_VERB, SENSE_TEMPERATURE, About, Reading
from idiomsmith.text.context import Context


@dataclass(frozen=True, slots=True)
class Record:
    context: Context
    about: About
    figurative: bool
    sense: int | None = None  # its place among the entry's, where it is known


@dataclass(frozen=True, slots=True)
class Example:
    reading: Reading
    figurative: bool

    def __len__(self) -> int:
        return len(self.reading)


@dataclass(frozen=True, slots=True)
class SenseExample(Example):
    definitions: list[tuple[int, int]]  # their ranges in the reading
    sense: int | None


def _record(context: Context, entry: Entry, figurative: bool, sense: Sense | None = None) -> Record:
    about = About(entry.headword, entry.definitions, bool(entry.literal))
    return Record(context, about, figurative, entry.senses.index(sense) if sense else None)


def _at(text: str, match: Match, figurative: bool, sense: Sense | None = None) -> Record:
    return _record(Context.around(text, match.start, match.end), match.entry, figurative, sense)


def _matched(uses: Iterable[Use]) -> list[Record]:
    """With the spans that the matcher gives, since those are what the detector will be shown."""
    return [_at(use.context.text, match, use.figurative) for use in uses if (match := examples.locate(use.context))]


def _lexicon(_: Path, split: Split) -> list[Record]:
    linked = [_at(it.pair.context.text, it.match, not it.sense.term, it.sense) for it in examples.linked(split)]
    return linked + _matched(examples.literal_uses(split))


def _marked(data: Path, split: Split) -> list[Record]:
    """Matches in marked text. An unmarked one counts as literal only if it is one word: phrases get overlooked."""
    records = []
    for stretch in marks.stretches(data, split):
        text = stretch.passage[stretch.start : stretch.end]
        for match in built_in().matcher.find(text):
            labels = stretch.labels(stretch.start + match.start, stretch.start + match.end)
            if match.entry.level == "opaque" and (labels or match.entry.kind == "word"):
                records.append(_at(text, match, not labels.isdisjoint(marks.FIGURATIVE)))
    return records


def _lexicon_metaphors(_: Path, split: Split) -> list[Record]:
    pairs = examples.metaphors(split)
    figurative = [Record(it.context, ABOUT_VERB, True) for it in pairs]
    return figurative + [Record(it.plain_context, ABOUT_VERB, False) for it in pairs]


class Detector(Encoder):
    """Reads a phrase with its entry's first sense."""

    outputs = 1
    sources: ClassVar[dict[str, Reader]] = {
        "magpie/find": lambda data, split: _matched(magpie.uses(data, split)),
        "incidental/find": lambda data, split: _matched(incidental.uses(data, split)),
        "pie/find": lambda data, split: [_at(it.pair.context.text, it.match, True) for it in pie.linked(data, split)],
        "verdicts/find": lambda data, split: [
            _record(it.context, it.entry, it.figurative, it.sense) for it in verdicts.read(data, split)
        ],
        "marks/find": _marked,
        "contrasts/find": lambda _, split: _matched(contrasts.uses(split)),
        "lexicon/find": _lexicon,
        "literal/find": lambda _, split: _matched(examples.literal_uses(split)),
        "mermaid/metaphor": lambda data, split: [
            Record(it.context, ABOUT_VERB, it.figurative) for it in mermaid.verbs(data, split)
        ],
        "lexicon/metaphor": _lexicon_metaphors,
    }

    def encode(self, record: Record) -> Example:
        return Example(self.codec.marked(record.context, record.about.first_sense), record.figurative)

    def forward(self, batch: Sequence[Any]) -> Tensor:
        return self._verdict_loss(self.read([example.reading for example in batch])[2], batch)

    def _verdict_loss(self, phrases: Tensor, batch: Sequence[Example]) -> Tensor:
        labels = torch.tensor([float(example.figurative) for example in batch], device=phrases.device)
        return binary_cross_entropy_with_logits(self.head(phrases).float()[:, 0], labels)


class SenseDetector(Detector):
    """Reads a phrase with all its entry's senses, and draws it towards the definition that is meant."""

    def encode(self, record: Record) -> SenseExample:
        reading, definitions = self.codec.with_senses(record.context, record.about)
        return SenseExample(reading, record.figurative, definitions, record.sense)

    def forward(self, batch: Sequence[SenseExample]) -> Tensor:
        states, _, phrases = self.read([example.reading for example in batch])
        loss = self._verdict_loss(phrases, batch)
        for example, tokens, phrase in zip(batch, states.unbind(), phrases.unbind(), strict=True):
            if example.sense is not None and len(example.definitions) > 1:
                definitions = torch.stack([tokens[start:stop].mean(0) for start, stop in example.definitions])
                logits = cosine_similarity(definitions, phrase[None]) / SENSE_TEMPERATURE
                loss = loss - logits.log_softmax(0)[example.sense] / len(batch)
        return loss

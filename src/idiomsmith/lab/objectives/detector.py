"""The detector learns whether a marked idiom or verb is meant figuratively."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from idiomsmith.lab.corpora import examples, incidental, magpie, mermaid, pie
from idiomsmith.lab.corpora.records import Split, Use
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.lab.objectives.encoder import Encoder
from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.readings import ABOUT_VERB, Reading, about_idiom
from idiomsmith.text.context import Context

Labelled = tuple[Context, str, bool]  # the phrase, what is known of it, and whether it is figurative


@dataclass(frozen=True, slots=True)
class Example:
    reading: Reading
    figurative: bool

    def __len__(self) -> int:
        return len(self.reading)


def _labelled(text: str, match: Match, figurative: bool) -> Labelled:
    entry = match.entry
    about = about_idiom(entry.headword, entry.senses[0].definition, bool(entry.literal))
    return Context.around(text, match.start, match.end), about, figurative


def _matched(uses: Iterable[Use]) -> list[Labelled]:
    """With the spans that the matcher gives, since those are what the detector will be shown."""
    return [
        _labelled(use.context.text, match, use.figurative) for use in uses if (match := examples.locate(use.context))
    ]


def _figurative(linked: list[examples.Linked]) -> list[Labelled]:
    return [_labelled(it.pair.context.text, it.match, True) for it in linked]


def _lexicon_metaphors(_: Path, split: Split) -> list[Labelled]:
    pairs = examples.metaphors(split)
    return [(it.context, ABOUT_VERB, True) for it in pairs] + [(it.plain_context, ABOUT_VERB, False) for it in pairs]


class Detector(Encoder):
    outputs = 1
    sources: ClassVar[dict[str, Reader]] = {
        "magpie/find": lambda data, split: _matched(magpie.uses(data, split)),
        "incidental/find": lambda data, split: _matched(incidental.uses(data, split)),
        "pie/find": lambda data, split: _figurative(pie.linked(data, split)),
        "lexicon/find": lambda _, split: _figurative(examples.linked(split)) + _matched(examples.literal_uses(split)),
        "mermaid/metaphor": lambda data, split: [
            (it.context, ABOUT_VERB, it.figurative) for it in mermaid.verbs(data, split)
        ],
        "lexicon/metaphor": _lexicon_metaphors,
    }

    def encode(self, record: Labelled) -> Example:
        return Example(self.codec.marked(*record[:2]), record[2])

    def forward(self, batch: Sequence[Example]) -> Tensor:
        log_odds = self.head(self.read([example.reading for example in batch])[2]).float()[:, 0]
        labels = torch.tensor([float(example.figurative) for example in batch], device=log_odds.device)
        return binary_cross_entropy_with_logits(log_odds, labels)

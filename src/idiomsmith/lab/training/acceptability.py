"""GRUEN's classifier: is a sentence acceptable English? It learns from CoLA (Warstadt, Singh and Bowman 2019)."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerFast

from idiomsmith.errors import TrainingError
from idiomsmith.files import staged
from idiomsmith.lab.corpora.records import Split, read_text
from idiomsmith.lab.metrics.bootstrap import estimate
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.matthews import Matthews
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.objectives.base import LOADING, Objective, Reader
from idiomsmith.lab.training.adapters import merge_lora
from idiomsmith.lab.training.folder import write_json, writing

logger = logging.getLogger("idiomsmith")
Judged = tuple[str, int]  # a sentence, and 1 if it is acceptable
# The labels of CoLA's test sets are not public, so its dev set from other sources stands in.
_FILES = {"train": "in_domain_train", "dev": "in_domain_dev", "test": "out_of_domain_dev"}
_LABELS = {0: "unacceptable", 1: "acceptable"}


def cola(data: Path, split: Split) -> list[Judged]:
    """A row is a source, a label, the author's own mark and a sentence."""
    name, found = f"cola/{_FILES[split]}.tsv", []
    for number, line in enumerate(read_text(data, name).splitlines(), 1):
        fields = line.split("\t")
        if len(fields) == 4 and fields[1] in ("0", "1"):
            found.append((fields[3], int(fields[1])))
        elif line.strip():
            raise TrainingError(f"{data / name}:{number} is not a row of CoLA; copy the file from its raw folder again")
    return found


@dataclass(frozen=True, slots=True)
class Example:
    ids: list[int]
    label: int

    def __len__(self) -> int:
        return len(self.ids)


class Acceptability(Objective):
    """A Transformers sequence classifier on a BERT or RoBERTa."""

    sources: ClassVar[Mapping[str, Reader]] = {"cola/gruen": cola}

    def __init__(self, folder: Path, dropout: float) -> None:
        super().__init__()
        self.backbone = AutoModelForSequenceClassification.from_pretrained(
            folder, id2label=_LABELS, hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout, **LOADING
        )
        self.longest = self.backbone.config.max_position_embeddings - 2  # RoBERTa keeps two positions for itself
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.longest)

    def encode(self, record: Judged) -> Example:
        return Example(self.tokenizer.encode(record[0]).ids, record[1])

    def forward(self, batch: Sequence[Example]) -> Tensor:
        logits = self._logits(batch)
        return cross_entropy(logits, torch.tensor([example.label for example in batch], device=logits.device))

    @torch.no_grad()
    def judge(self, records: Sequence[Judged], batch_size: int) -> list[int]:
        """The label that it gives each sentence."""
        examples = [self.encode(record) for record in records]
        batches = (examples[at : at + batch_size] for at in range(0, len(examples), batch_size))
        return [label for batch in batches for label in self._logits(batch).argmax(1).tolist()]

    def export(self, target: Path) -> None:
        """Write the folder that `--cola-model` takes."""
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=self.tokenizer, model_max_length=self.longest)
        with writing(target), staged(target) as folder:
            merge_lora(self).save_pretrained(folder)
            tokenizer.save_pretrained(folder)

    def _logits(self, batch: Sequence[Example]) -> Tensor:
        ids, mask = self.padded([example.ids for example in batch])
        return self.backbone(input_ids=ids, attention_mask=mask).logits.float()


def report(objective: Acceptability, held_out: Mapping[str, Sequence[Judged]], batch_size: int, out: Path) -> None:
    """Write each split's Matthews correlation, with its 95% interval, to `scores.json`."""
    metric, scores = Matthews(MetricSettings()), {}
    for split, records in held_out.items():
        if not records:
            continue
        judged = zip(records, objective.judge(records, batch_size), strict=True)
        items = [Item(sentence, str(given), (str(label),)) for (sentence, label), given in judged]
        (found,) = estimate(metric, [[metric.statistics(items)]])
        interval = [round(end, 4) for end in found.interval]
        scores[split] = {"lines": len(records), "matthews": round(found.score, 4), "interval": interval}
        logger.info("%s: Matthews correlation %.1f [%.1f, %.1f]", split, found.score, *interval)
    write_json(out / "scores.json", {"format": 1, **scores})

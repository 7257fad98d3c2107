"""A Transformers trainer's model, collator and loss, as an objective that the lab's methods can question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import shared_ends
from idiomsmith.lab.objectives.base import Objective

IGNORED = -100  # Transformers' label for a token that has no loss
Inputs = dict[str, Any]


@dataclass(frozen=True)
class Example:
    source: list[int]
    target: list[int]
    phrase: tuple[int, int]  # the target's tokens that differ from the source
    row: Mapping[str, Any] = field(repr=False)  # as the data set gave it

    def __len__(self) -> int:
        return len(self.source)


class Tokenised(Objective):
    """A record is a data set's row, with `input_ids` and `labels`. The loss is the mean over the labelled tokens."""

    def __init__(
        self, model: Any, collate: Callable[[list[Inputs]], Inputs], loss: Callable[[Inputs], Tensor], tokenizer: Any
    ) -> None:
        super().__init__()
        self.backbone, self.collate, self.loss, self.tokenizer = model, collate, loss, tokenizer

    def encode(self, record: Mapping[str, Any]) -> Example:
        if missing := [key for key in ("input_ids", "labels") if key not in record]:
            raise TrainingError(f"a row of train_dataset has no {missing[0]}; tokenise it with text_target first")
        source, target = _ids(record["input_ids"]), _ids(record["labels"])
        if "attention_mask" in record:
            source = [token for token, kept in zip(source, _ids(record["attention_mask"]), strict=True) if kept]
        while target and target[-1] == IGNORED:
            target.pop()
        if not target:
            raise TrainingError("a row of train_dataset has no labelled token; remove it")
        start, stop = _ids(record["phrase"]) if "phrase" in record else _changed(source, target)
        if not 0 <= start < stop <= len(target):
            raise TrainingError(f"the phrase ({start}, {stop}) is not a span of {len(target)} labels; correct that row")
        return Example(source, target, (start, stop), {key: it for key, it in record.items() if key != "phrase"})

    def units(self, batch: Sequence[Example]) -> int:
        return sum(token != IGNORED for example in batch for token in example.target)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return self.loss(self._inputs(batch))

    def losses(self, batch: Sequence[Example]) -> Tensor:
        return self._run(batch)[0]

    def measure(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        losses, labels, output = self._run(batch, output_hidden_states=True)
        embedded = self.backbone.get_decoder().get_input_embeddings()(labels.clamp(min=0))
        # The decoder reads each label at the next place.
        gaps = output.decoder_hidden_states[-1][:, 1:].float() - embedded[:, :-1].float()
        spans = [(start, min(stop, len(it.target) - 1)) for it in batch for start, stop in [it.phrase]]
        means = [gap[start:stop].sum(0) / max(1, stop - start) for gap, (start, stop) in zip(gaps, spans, strict=True)]
        return losses / (labels != IGNORED).sum(1), torch.stack(means).norm(dim=1)

    def source(self, example: Example) -> tuple[str, Sequence[int]]:
        if self.tokenizer is None:
            raise TrainingError("this difficulty reads the source's words; give the tokenizer as processing_class")
        return self.tokenizer.decode(example.source, skip_special_tokens=True), example.source

    def _run(self, batch: Sequence[Example], **options: bool) -> tuple[Tensor, Tensor, Any]:
        """Each example's summed cross-entropy, the padded labels, and the model's output."""
        inputs = self._inputs(batch)
        output, labels = self.backbone(**inputs, **options), inputs["labels"]
        losses = cross_entropy(output.logits.flatten(0, 1).float(), labels.flatten(), reduction="none")
        return losses.view_as(labels).sum(1), labels, output

    def _inputs(self, batch: Sequence[Example]) -> Inputs:
        """The labels come from `target`, which a difficulty may have shortened."""
        padded = ([*it.target, *[IGNORED] * (len(it.row["labels"]) - len(it.target))] for it in batch)
        return self.collate([{**it.row, "labels": labels} for it, labels in zip(batch, padded, strict=True)])


def _ids(values: Any) -> list[int]:
    return torch.as_tensor(values).tolist()


def _changed(source: list[int], target: list[int]) -> tuple[int, int]:
    """The whole target, where it adds nothing to the source."""
    head, tail = shared_ends(list(map(str, source)), list(map(str, target)))
    return (head, len(target) - tail) if head + tail < len(target) else (0, len(target))

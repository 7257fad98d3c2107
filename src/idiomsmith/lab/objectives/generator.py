"""The generator learns to write the phrase that a prompt's mask stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives import answers
from idiomsmith.lab.objectives.base import LOADING, Objective, with_dropout
from idiomsmith.models.prompts import CONVENTIONS, Prompt, PromptCodec, load_tokenizer


@dataclass(frozen=True, slots=True)
class Example:
    source: list[int]
    answer: list[int]

    def __len__(self) -> int:
        return len(self.source)


class Generator(Objective):
    sources = answers.SOURCES
    own_sources = answers.OWN_SOURCES

    def __init__(self, folder: Path, dropout: float) -> None:
        super().__init__()
        config = with_dropout(AutoConfig.from_pretrained(folder), dropout)
        if config.model_type not in CONVENTIONS:
            raise TrainingError(
                f"a generator cannot be a {config.model_type} model; use one of {', '.join(CONVENTIONS)}"
            )
        self.backbone = AutoModelForSeq2SeqLM.from_pretrained(folder, config=config, **LOADING)
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        self.codec = PromptCodec(self.tokenizer, config.model_type)

    def encode(self, record: tuple[Prompt, str]) -> Example:
        return Example(self.codec.source(record[0]), self.codec.answer(record[1]))

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The mean over examples of the answer's negative log-probability."""
        return self.answer_losses(batch).mean()

    def answer_losses(self, batch: Sequence[Example]) -> Tensor:
        return self._run(batch)[0].sum(1)

    def losses(self, batch: Sequence[Example]) -> Tensor:
        return self.answer_losses(batch)

    def source(self, example: Example) -> tuple[str, Sequence[int]]:
        return self.tokenizer.decode(example.source), example.source

    def measure(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        losses, states, inputs, live = self._run(batch)
        own = live.clone()  # the positions whose input is one of the phrase's own tokens
        own[:, 0] = False
        gap = (states.float() - self.backbone.get_input_embeddings()(inputs).float()) * own[..., None]
        return losses.sum(1) / live.sum(1), (gap.sum(1) / own.sum(1, keepdim=True).clamp(min=1)).norm(dim=1)

    def _run(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Token losses, last states, decoder inputs and the mask, from the position that predicts the first token."""
        opening = self.codec.answer_opening
        source, source_mask = self.padded([example.source for example in batch])
        inputs, _ = self.padded([opening + example.answer[:-1] for example in batch])
        labels, live = self.padded([example.answer for example in batch])
        output = self.backbone(
            input_ids=source,
            attention_mask=source_mask,
            decoder_input_ids=inputs,
            output_hidden_states=True,
            use_cache=False,
        )
        first = len(opening) - 1
        losses = torch.zeros(live.shape, device=live.device)
        losses[live] = cross_entropy(output.logits[:, first:][live].float(), labels[live], reduction="none")
        return losses, output.decoder_hidden_states[-1][:, first:], inputs[:, first:], live

"""What the encoders share: a backbone and a linear head."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives.base import LOADING, Objective
from idiomsmith.models.prompts import load_tokenizer
from idiomsmith.models.readings import Reading, ReadingCodec


class Encoder(Objective):
    outputs: ClassVar[int]
    families: ClassVar[tuple[str, ...]] = ("bert",)  # MiniLM is one

    def __init__(self, folder: Path, dropout: float) -> None:
        super().__init__()
        config = AutoConfig.from_pretrained(folder, hidden_dropout_prob=dropout, attention_probs_dropout_prob=0.0)
        if config.model_type not in self.families:
            raise TrainingError(
                f"this part cannot be a {config.model_type} model; use a {' or '.join(self.families)} backbone"
            )
        self.backbone = AutoModel.from_pretrained(folder, config=config, add_pooling_layer=False, **LOADING)
        self.head = nn.Linear(config.hidden_size, self.outputs)
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")

    @cached_property
    def codec(self) -> ReadingCodec:
        """The input format of the detector and the retriever."""
        return ReadingCodec(self.tokenizer)

    def read(self, readings: Sequence[Reading]) -> tuple[Tensor, Tensor, Tensor]:
        """The states [batch, tokens, width], their mask, and the mean state of each phrase."""
        ids, mask = self.padded([reading.ids for reading in readings])
        states = self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        places = torch.arange(ids.shape[1], device=ids.device)
        starts, stops = torch.tensor([(it.start, it.stop) for it in readings], device=ids.device).T[..., None]
        return states, mask, mean(states, (starts <= places) & (places < stops))


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

"""What the training loop needs from any part of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import Pair, Split

Reader = Callable[[Path, Split], Sequence[Any]]
OwnReader = Callable[[list[Pair]], Sequence[Any]]
# On sequences this short, fused attention's backward pass on a CPU costs as much as the rest of the step.
LOADING = {"dtype": torch.float32, "attn_implementation": "eager"}
_NO_DIFFICULTY = 'this difficulty is defined for generators and whole-sentence models only; set schedule = "random"'


class Objective(nn.Module, ABC):
    """A backbone and its heads, with a loss. Examples are whatever `encode` returns; `len` gives their tokens."""

    sources: ClassVar[Mapping[str, Reader]]  # by "corpus/task", where the task is the verb that the part then serves
    own_sources: ClassVar[Mapping[str, OwnReader]] = {}  # by task; these make records of a user's pairs
    backbone: Any

    @abstractmethod
    def encode(self, record: Any) -> Any:
        """One of a reader's records as an example."""

    @abstractmethod
    def forward(self, batch: Sequence[Any]) -> Tensor:
        """The batch's mean loss."""

    def notes(self, records: Sequence[Any]) -> dict[str, Any]:
        """What the run time should know about the training records. It is stored beside the weights as JSON."""
        return {}

    def units(self, batch: Sequence[Any]) -> int:
        """What `forward` averages over: examples, or target tokens."""
        return len(batch)

    def losses(self, batch: Sequence[Any]) -> Tensor:
        """Each example's loss, summed over its units."""
        return torch.stack([self([example]) * self.units([example]) for example in batch])

    def measure(self, batch: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """Per example: the mean token loss, and the distance between the phrase's last state and its embedding."""
        raise TrainingError(_NO_DIFFICULTY)

    def source(self, example: Any) -> tuple[str, Sequence[int]]:
        """The example's input, as text and as ids."""
        raise TrainingError(_NO_DIFFICULTY)

    def recovery(self, batch: Sequence[Any]) -> Tensor:
        """The sentence BLEU, from 0 to 1, of what the model writes for each example."""
        raise TrainingError('recovery is defined for part = "sentence" only; choose another difficulty and schedule')

    def static_inputs(self, batch: Sequence[Any], weights: Sequence[float] | None) -> Sequence[Tensor] | None:
        """The batch as CPU tensors in one of a few shapes, for a CUDA graph. None where there is no such form."""
        return None

    def static_loss(self, inputs: Sequence[Tensor]) -> Tensor:
        """The mean loss of `static_inputs`, computed without waiting on the device."""
        raise NotImplementedError

    def padded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Ids and their mask, both [batch, longest], on the model's device."""
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=-1)
        ids = ids.to(self.backbone.device)
        return ids.clamp(min=0), ids >= 0


def with_dropout(config: Any, dropout: float) -> Any:
    """An encoder-decoder's configuration, with every kind of dropout set."""
    for name in ("dropout_rate", "dropout", "attention_dropout", "activation_dropout"):
        if hasattr(config, name):
            setattr(config, name, dropout)
    return config

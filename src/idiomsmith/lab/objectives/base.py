"""What the training loop needs from any part of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import Split

Reader = Callable[[Path, Split], Sequence[Any]]
# On sequences this short, fused attention's backward pass on a CPU costs as much as the rest of the step.
LOADING = {"dtype": torch.float32, "attn_implementation": "eager"}


class Objective(nn.Module, ABC):
    """A backbone and its heads, with a loss. Examples are whatever `encode` returns; `len` gives their tokens."""

    sources: ClassVar[Mapping[str, Reader]]  # by "corpus/task", where the task is the verb that the part then serves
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

    def measure(self, batch: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """Per example: the mean token loss, and the distance between the phrase's last state and its embedding."""
        raise TrainingError('curriculum difficulty is defined for the generator only; set schedule = "random"')

    def padded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Ids and their mask, both [batch, longest], on the model's device."""
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=-1)
        ids = ids.to(self.backbone.device)
        return ids.clamp(min=0), ids >= 0

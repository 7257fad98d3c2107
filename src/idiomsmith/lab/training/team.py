"""The processes that train one model together, as `accelerate launch` or `torchrun` starts them."""

import os
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import Tensor

from idiomsmith.errors import TrainingError

_PATIENCE = timedelta(hours=2)  # the others wait while the first process decodes or saves


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one process that writes files."""
        return self.rank == 0

    def add_up(self, values: Tensor) -> Tensor:
        """The sum over processes, in place."""
        if self.size > 1:
            torch.distributed.all_reduce(values)
        return values


def join(device: str) -> Team:
    """This process's place, on the device named `auto`, `cpu` or `cuda`."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device != "cpu" and not (device.startswith("cuda") and torch.cuda.is_available()):
        raise TrainingError(f"device {device!r} is not available; use --device cpu")
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        return Team(torch.device(device))
    from accelerate import PartialState

    state = PartialState(cpu=device == "cpu", timeout=_PATIENCE)
    return Team(torch.device("cpu") if device == "cpu" else state.device, state.process_index, state.num_processes)

"""Checkpoints: everything that a run needs to go on exactly where it stopped."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from torch import nn

from idiomsmith.errors import TrainingError
from idiomsmith.files import staged

FORMAT = 1


@dataclass
class Position:
    """Where a run stands. `batches` is None between epochs."""

    epoch: int = 0
    step: int = 0  # within the epoch
    batches: list[list[int]] | None = None
    memory: list[list[int]] = field(default_factory=list)
    scores: list[float] | None = None
    log: list[dict[str, Any]] = field(default_factory=list)


def trained_weights(model: nn.Module) -> dict[str, torch.Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def save(path: Path, identity: str, position: Position, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    state = {
        "format": FORMAT,
        "identity": identity,
        "position": asdict(position),
        "weights": trained_weights(model),
        "optimizer": optimizer.state_dict(),
    }
    try:
        with staged(path) as draft:
            torch.save(state, draft)
    except (OSError, RuntimeError) as error:  # PyTorch reports a full disk as a RuntimeError
        raise TrainingError(f"cannot write {path}; free some disk space and run again to resume") from error


def restore(path: Path, identity: str, model: nn.Module, optimizer: torch.optim.Optimizer) -> Position:
    """Load the checkpoint into the model and optimiser. With no checkpoint, the run starts afresh."""
    if not path.exists():
        return Position()
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        if state["format"] != FORMAT:
            raise TrainingError(
                f"{path} has format {state['format']}, and this release reads {FORMAT}; upgrade idiomsmith"
            )
        if state["identity"] != identity:
            raise TrainingError(f"{path} was made with another recipe or other data; choose a new --out folder")
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        return Position(**state["position"])
    except (OSError, RuntimeError, EOFError, UnpicklingError, LookupError, TypeError, ValueError) as error:
        raise TrainingError(f"{path} is damaged ({type(error).__name__}); delete it to start the run again") from error

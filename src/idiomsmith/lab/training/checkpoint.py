"""Checkpoints: everything that a run needs to go on exactly where it stopped."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from torch import nn

from idiomsmith.errors import TrainingError
from idiomsmith.files import staged
from idiomsmith.lab.training.folder import agrees

FORMAT = 2
CHECKPOINT, WEIGHTS = "checkpoint.pt", "weights.pt"
State = dict[str, torch.Tensor]


@dataclass
class Position:
    """Where a run stands. `batches` is None between epochs."""

    epoch: int = 0
    step: int = 0  # within the epoch
    batches: list[list[int]] | None = None
    memory: list[list[int]] = field(default_factory=list)  # for each step, as `slots` of earlier batches
    scores: list[float] | None = None
    log: list[dict[str, Any]] = field(default_factory=list)
    steps: int = 0  # in all epochs
    losses: list[float] = field(default_factory=list)  # of every step
    evaluated: int = 0  # examples whose gradient was computed
    state: dict[str, Any] = field(default_factory=dict)  # whatever a schedule or a probe must remember
    best_epoch: int | None = None
    best_loss: float | None = None


def slots(batches: list[list[int]]) -> list[list[int]]:
    """A number for each place in the epoch. The memory holds these, since a schedule may yet change the examples."""
    stride = len(batches)
    return [[place * stride + step for place in range(len(batch))] for step, batch in enumerate(batches)]


def in_slots(batches: list[list[int]], numbers: list[int]) -> list[int]:
    return [batches[number % len(batches)][number // len(batches)] for number in numbers]


def trained_weights(model: nn.Module) -> State:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def copy_weights(model: nn.Module) -> State:
    return {name: weight.to("cpu", copy=True) for name, weight in trained_weights(model).items()}


def save(
    path: Path, identity: str, position: Position, model: nn.Module, optimizer: torch.optim.Optimizer, best: State
) -> None:
    weights = {"weights": trained_weights(model), "best": best, "optimizer": optimizer.state_dict()}
    _write(path, {"identity": identity, "position": vars(position), **weights})


def restore(path: Path, identity: str, model: nn.Module, optimizer: torch.optim.Optimizer) -> tuple[Position, State]:
    """Load the checkpoint into the model and optimiser, and return the position and the best weights so far."""
    if not path.exists():
        return Position(), {}
    with _reading(path) as state:
        if not agrees(json.loads(state["identity"]), json.loads(identity)):
            raise TrainingError(f"{path} was made with another recipe or other data; choose a new --out folder")
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        position = Position(**state["position"])
        return _from_format_1(position) if state["format"] == 1 else position, state.get("best", {})


def save_position(path: Path, identity: str, position: Position) -> None:
    """For a trainer that stores the weights and the optimiser itself."""
    _write(path, {"identity": identity, "position": vars(position)})


def restore_position(path: Path, identity: str) -> Position:
    """What `save_position` wrote."""
    if not path.exists():
        raise TrainingError(f"{path.parent} has no {path.name}; resume from a checkpoint that this trainer wrote")
    with _reading(path) as state:
        if state["identity"] != identity:
            raise TrainingError(f"{path} was made with another method, batch size, seed or data; train without it")
        return Position(**state["position"])


def keep_weights_only(run: Path) -> None:
    """Store a finished run's weights apart from its checkpoint, at a third of the size."""
    with _reading(run / CHECKPOINT) as state:
        _write(run / WEIGHTS, {"weights": state.get("best") or state["weights"]})


def weights_file(run: Path) -> Path | None:
    return next((run / name for name in (WEIGHTS, CHECKPOINT) if (run / name).is_file()), None)


def load_weights(path: Path, model: nn.Module) -> None:
    with _reading(path) as state:
        stored, own = state.get("best") or state["weights"], trained_weights(model)
        if {name: it.shape for name, it in stored.items()} != {name: it.shape for name, it in own.items()}:
            raise TrainingError(f"{path} does not fit this recipe; use a run with the same backbone and [lora] section")
        model.load_state_dict(stored, strict=False)


def _from_format_1(position: Position) -> Position:
    """Its memory held examples, and it counted no steps across epochs."""
    batches = position.batches or []
    numbered = zip(batches, slots(batches), strict=True)
    slot_of = {index: slot for pair in numbered for index, slot in zip(*pair, strict=True)}
    position.memory = [[slot_of[index] for index in drawn] for drawn in position.memory] if batches else []
    position.steps = position.step + sum(it.get("steps", 0) for it in position.log if it["epoch"] <= position.epoch)
    return position


def _write(path: Path, state: dict[str, Any]) -> None:
    try:
        with staged(path) as draft:
            torch.save({"format": FORMAT, **state}, draft)
    except (OSError, RuntimeError) as error:  # PyTorch reports a full disk as a RuntimeError
        raise TrainingError(f"cannot write {path}; free some disk space and run again to resume") from error


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        if state["format"] > FORMAT:
            raise TrainingError(
                f"{path} has format {state['format']}, and this release reads up to {FORMAT}; upgrade idiomsmith"
            )
        yield state
    except (OSError, RuntimeError, EOFError, UnpicklingError, LookupError, TypeError, ValueError) as error:
        raise TrainingError(f"{path} is damaged ({type(error).__name__}); delete it to start the run again") from error

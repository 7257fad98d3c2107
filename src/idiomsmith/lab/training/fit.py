"""Training any objective into a run folder."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Method, Training
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.folder import digest, locked, write_json
from idiomsmith.lab.training.learner import Learner, uses_bf16
from idiomsmith.lab.training.loop import AfterEpoch, Hooks, OnStep, Probe, Trainer
from idiomsmith.lab.training.team import Team, join

logger = logging.getLogger("idiomsmith")
FORMAT = 1
# These may change when a run is resumed.
HARMLESS: dict[str, Any] = {
    "training": {"checkpoint_every", "dev_limit", "cuda_graphs", "scoring_batch_size"},
    "method": {"vanilla"},
    "decoding": True,
}


def fit(
    objective: Objective,
    examples: Sequence[Any],
    out: Path,
    training: Training,
    method: Method | None = None,
    *,
    dev: Mapping[str, Sequence[Any]] | None = None,
    about: Mapping[str, Any] | None = None,
    identity: Mapping[str, Any] | None = None,
    device: str = "auto",
    on_step: OnStep | None = None,
    after_epoch: AfterEpoch | None = None,
    probe: Probe | None = None,
) -> Position:
    """Train, or resume the run in `out`. The objective ends on the device, in evaluation mode, with its last weights,
    or under `training.patience` with those of `best_epoch`.

    Seed PyTorch before building the objective. An example needs a `len`, and a `repr` that shows all of it. `about`
    describes the model in `run.json`. A checkpoint is refused unless its examples and `identity` are the same; by
    default that is `about` and the settings.
    """
    method, dev, about, team = method or Method(), dev or {}, about or {}, join(device)
    if not examples:
        raise TrainingError("there are no training examples; check the data")
    if training.patience and not any(dev.values()):
        raise TrainingError("patience needs dev examples; add a dev split, raise dev_limit, or remove patience")
    sections = {"training": training, "method": method}
    if identity is None:
        changed = {name: it.model_dump(exclude_defaults=True, exclude=HARMLESS[name]) for name, it in sections.items()}
        identity = {**about, **changed}
    data_hash = digest(examples)
    facts = {
        "format": FORMAT,
        "recipe": {**about, **{name: section.model_dump(mode="json") for name, section in sections.items()}},
        "examples": len(examples),
        "data_sha256": data_hash,
        "versions": {name: version(name) for name in ("idiomsmith", "torch", "transformers", "peft")},
        "hardware": _hardware(team, training),
    }
    with locked(out) if team.leads else nullcontext():
        learner = Learner(objective.to(team.device), examples, training, team)
        key = json.dumps([identity, data_hash], sort_keys=True)
        trainer = Trainer(learner, method, out, key, Hooks(on_step, after_epoch, probe))
        position = trainer.position
        if team.leads:
            start = (len(examples), team.device, position.epoch + 1, position.step)
            logger.info("%d examples on %s, from epoch %d, step %d", *start)
            write_json(out / "run.json", facts | _history(position))
        trainer.run(dev)
        if team.leads:
            write_json(out / "run.json", facts | _history(position))
    objective.eval().zero_grad()
    return position


def _history(position: Position) -> dict[str, Any]:
    return {"log": position.log, "best_epoch": position.best_epoch, "losses": [round(it, 5) for it in position.losses]}


def _hardware(team: Team, training: Training) -> dict[str, Any]:
    device = torch.cuda.get_device_name(team.device) if team.device.type == "cuda" else "cpu"
    precision = "bf16" if uses_bf16(training, team.device) else "fp32"
    return {"device": device, "processes": team.size, "threads": torch.get_num_threads(), "precision": precision}

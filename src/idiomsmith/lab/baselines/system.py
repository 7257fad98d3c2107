"""What `reproduce pie` asks of a system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import torch

from idiomsmith.lab.baselines.settings import Baselines, Pretrained, Trained
from idiomsmith.lab.baselines.task import Case, Query, Task
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.training.adapters import add_lora
from idiomsmith.lab.training.backbones import locate
from idiomsmith.lab.training.fit import fit

Model = TypeVar("Model", bound=Objective)
Records = Callable[[Sequence[Case]], Sequence[Any]]


@dataclass
class System(ABC):
    """One is built for each direction and seed, after PyTorch has been seeded."""

    sections: ClassVar[tuple[str, ...]] = ()  # of the settings; a finished run is refused if these have changed

    task: Task
    settings: Baselines
    seed: int
    device: str

    def train(self, folder: Path) -> int:
        """Train, or resume, in the run's folder. Returns the epoch whose weights it ends with."""
        return 0

    @abstractmethod
    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        """One sentence for each query."""

    def diagnose(self, cases: Sequence[Case]) -> dict[str, float]:
        """Further figures for `results.json`. It is called after `rewrite`, with the same queries' answers."""
        return {}

    def load(self, build: Callable[[Path, float, int], Model], section: Pretrained) -> Model:
        """`build` takes the backbone's folder, the dropout and the greatest length."""
        torch.manual_seed(self.seed)
        model = build(locate(section.backbone, section.revision), section.training.dropout, section.max_length)
        if section.lora:
            add_lora(model, section.lora, bf16=False)  # only training runs under autocast
        return model

    def fit(self, model: Objective, records: Records, section: Trained, folder: Path) -> int:
        """Train with the lab's loop, on what `records` makes of the task's cases."""
        training = section.training.model_copy(update={"seed": self.seed})
        train, dev = (
            [model.encode(record) for record in records(cases)]
            for cases in (self.task.train[: section.train_limit], self.task.dev[: training.dev_limit])
        )
        about = {"model": type(model).__name__, **section.model_dump(mode="json", exclude={"training", "decoding"})}
        dev.sort(key=len)
        position = fit(model, train, folder, training, dev={"dev": dev}, about=about, device=self.device)
        return position.best_epoch or position.epoch

"""A recipe: the TOML file that says what to train, on what, and how."""

from pathlib import Path
from typing import Literal

import tomli
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from idiomsmith.errors import TrainingError


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(Section):
    corpus: str
    task: str
    skip: int = Field(
        default=0, ge=0
    )  # of the shuffled training split, so that a later stage can go on where one stopped
    limit: int | None = Field(default=None, gt=0)
    repeat: int = Field(default=1, gt=0)


class Lora(Section):
    rank: int = Field(default=16, gt=0)
    alpha: float = Field(default=32, gt=0)


class Training(Section):
    epochs: int = Field(default=1, gt=0)
    batch_size: int = Field(default=32, gt=0)
    learning_rate: float = Field(default=5e-4, gt=0)
    warmup: float = Field(default=0.05, ge=0, lt=1)
    final_rate: float = Field(default=0.0, ge=0, le=1)  # share of the learning rate left at the last step
    weight_decay: float = Field(default=0.01, ge=0)
    clip_norm: float = Field(default=1.0, gt=0)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    precision: Literal["fp32", "bf16"] = "fp32"
    seed: int = 0
    checkpoint_every: int = Field(default=100, gt=0)
    dev_limit: int = Field(default=200, ge=0)  # examples per source


class Method(Section):
    difficulty: str = "combined"
    schedule: str = "random"
    replay: str = "none"
    tolerance: float = Field(default=0.0, ge=0)
    segments: int = Field(default=10, gt=0)
    memory_share: float = Field(default=0.1, gt=0, le=1)
    memory_weight: float = Field(default=1.0, ge=0)


class Recipe(Section):
    format: Literal[1] = 1
    part: Literal["generator", "detector", "retriever"] = "generator"
    backbone: str
    revision: str = "main"
    start_from: Path | None = None
    data: list[Source] = Field(min_length=1)
    lora: Lora | None = None  # absent: train all weights
    training: Training = Training()
    method: Method = Method()


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomli.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise TrainingError(f"cannot read {path} ({error.strerror}); give the path of a recipe file") from error
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors())
        raise TrainingError(f"{path}: {faults}; docs/training.md lists a recipe's keys") from error
    except ValueError as error:
        raise TrainingError(f"{path} is not UTF-8 TOML ({error}); correct it") from error

"""A recipe: the TOML file that says what to train, on what, and how."""

from pathlib import Path
from typing import Any, Literal, TypeVar

import tomli
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from idiomsmith.errors import TrainingError


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(Section):
    corpus: str  # a public corpus's name, or a file of pairs
    task: str
    skip: int = Field(
        default=0, ge=0
    )  # of the shuffled training split, so that a later stage can go on where one stopped
    limit: int | None = Field(default=None, gt=0)
    repeat: int = Field(default=1, gt=0)
    columns: dict[str, str] = {}  # a file's own names for its columns


class Lora(Section):
    rank: int = Field(default=16, gt=0)
    alpha: float = Field(default=32, gt=0)
    last_layers: int | None = Field(default=None, gt=0)  # of a BERT or RoBERTa; the rest need no backward pass


class Training(Section):
    epochs: int = Field(default=1, gt=0)
    batch_size: int = Field(default=32, gt=0)
    learning_rate: float = Field(default=5e-4, gt=0)
    warmup: float = Field(default=0.05, ge=0, lt=1)
    final_rate: float = Field(default=0.0, ge=0, le=1)  # share of the learning rate left at the last step
    constant_rate: bool = False  # overrides warmup and final_rate
    weight_decay: float = Field(default=0.01, ge=0)
    clip_norm: float = Field(default=1.0, gt=0)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    precision: Literal["fp32", "bf16", "auto"] = "fp32"
    seed: int = 0
    checkpoint_every: int = Field(default=100, gt=0)
    dev_limit: int = Field(default=200, ge=0)  # examples per source
    patience: int | None = Field(default=None, gt=0)  # epochs without a lower dev loss, after which training stops
    group_by_length: bool = True  # under the random schedule
    cuda_graphs: bool = True
    scoring_batch_size: int | None = Field(default=None, gt=0)

    @property
    def scored_at_once(self) -> int:
        """The size of a batch that needs no gradient."""
        return self.scoring_batch_size or self.batch_size


class Method(Section):
    difficulty: str = "combined"
    schedule: str = "random"
    replay: str = "none"
    tolerance: float = Field(default=0.0, ge=0)
    rescore_every: int | None = Field(default=None, gt=0)  # steps
    ramp: float = Field(default=0.5, gt=0, le=1)  # share of the run after which a growing pool holds every example
    first_competence: float = Field(default=0.01, gt=0, le=1)
    norm_growth: float = Field(default=2.5, gt=0)
    subsets: int = Field(default=4, gt=1)
    checks: int = Field(default=4, gt=1)  # comparisons with the vanilla model in a phase of full length
    check_size: int = Field(default=64, gt=0)
    vanilla: Path | None = None  # a finished run's folder
    segments: int = Field(default=10, gt=0)
    memory_share: float = Field(default=0.1, gt=0, le=1)
    memory_weight: float = Field(default=1.0, ge=0)
    candidates: int = Field(default=4, gt=0)  # batches' worth of memory that MIR chooses from


class Decoding(Section):
    beams: int = Field(default=4, gt=0)
    length_penalty: float = 1.0
    limit: int | None = Field(default=None, ge=0)  # test lines
    batch_size: int = Field(default=32, gt=0)


class Recipe(Section):
    format: Literal[1] = 1
    part: Literal["generator", "detector", "retriever", "tagger", "verifier", "sentence", "acceptability"] = "generator"
    backbone: str
    revision: str = "main"
    start_from: Path | None = None
    senses: bool = False  # a detector reads all of an entry's senses and chooses among them: input format 2
    data: list[Source] = Field(min_length=1)
    lora: Lora | None = None  # absent: train all weights
    training: Training = Training()
    method: Method = Method()
    decoding: Decoding = Decoding()


Checked = TypeVar("Checked", bound=Section)


def read_recipe(path: Path) -> Recipe:
    return validate(Recipe, read_toml(path), str(path), "docs/training.md lists a recipe's keys")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise TrainingError(f"cannot read {path} ({error.strerror}); give the path of a TOML file") from error
    except ValueError as error:
        raise TrainingError(f"{path} is not UTF-8 TOML ({error}); correct it") from error


def validate(kind: type[Checked], values: dict[str, Any], origin: str, remedy: str) -> Checked:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors())
        raise TrainingError(f"{origin}: {faults}; {remedy}") from error

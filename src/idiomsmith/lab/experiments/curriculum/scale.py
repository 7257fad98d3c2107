"""A scale: the backbones, data and settings that all rows share."""

from collections.abc import Container
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from idiomsmith.lab.recipe import Decoding, Method, Section, Training

SCALES = Path(__file__).with_name("scales.toml")
FILTERS = ("longest", "commonest", "train_limit", "test_limit")


class Task(Section):
    corpus: str  # the public one, or a file of pairs
    columns: dict[str, str] = Field(default_factory=dict)
    task: Literal["fill", "metaphor", "plain"] | None = None  # what a file's pairs are made into
    epochs: int = Field(gt=0)
    batch_size: int = Field(gt=0)
    longest: int | None = Field(default=None, gt=0)  # words in a sentence
    commonest: int | None = Field(default=None, gt=0)  # idioms or verbs
    train_limit: int | None = Field(default=None, gt=0)
    test_limit: int | None = Field(default=None, gt=0)  # and dev's, when tuning

    def unfiltered(self, kept: Container[str]) -> Self:
        """Without any filter but those named."""
        return self.model_copy(update={name: None for name in FILTERS if name not in kept})


class Scale(Section):
    format: int = Field(default=1, ge=1, le=1)
    seeds: list[int] = Field(min_length=1)
    tables: list[str] = Field(default_factory=list)  # what runs without --table and --method; empty: everything
    first_seed_only: list[str] = Field(default_factory=list)  # methods
    backbone: str  # a key of `backbones`, a Hub name or a folder
    backbones: dict[str, str]  # those of Tables 6 and 7, by label
    rates: dict[str, float] = Field(default_factory=dict)  # the learning rate, for a label that needs its own
    probes: int = Field(ge=0)  # of forgetting, in each epoch
    probe_size: int = Field(gt=0)  # examples in each third
    resamples: int = Field(default=1000, gt=0)  # of the bootstrap
    idioms: Task
    metaphors: Task
    training: Training = Training()
    method: Method = Method()
    decoding: Decoding = Decoding()
    tuning: dict[str, list[Any]] = Field(default_factory=dict)  # values to try for keys of `method`, one at a time
    own_methods: dict[str, Method] = Field(default_factory=dict)  # more rows for Tables 2 and 3

    @model_validator(mode="after")
    def _check(self) -> Self:
        if shared := self.training.model_fields_set & {"epochs", "batch_size", "seed"}:
            raise ValueError(f"training.{shared.pop()} is not used here, but seeds, idioms.* and metaphors.* are")
        if fixed := self.method.model_fields_set & {"schedule", "replay", "vanilla"}:
            raise ValueError(f"each row has its own method.{fixed.pop()}, so add a row under own_methods")
        for key, values in self.tuning.items():
            for value in values:
                Method.model_validate({key: value})
        return self

"""The key: which system wrote each row of each sheet. Raters must not see it."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from idiomsmith.lab.metrics.items import Item, make_items
from idiomsmith.lab.rating import versioned
from idiomsmith.lab.rating.protocol import Protocol
from idiomsmith.lab.rating.versioned import Strict


class Unit(Strict):
    """One output of one line. Systems that wrote the same output share it, so that it is rated once."""

    line: int
    source: str
    references: list[str] = Field(min_length=1)
    output: str
    systems: list[str] = Field(min_length=1)
    ids: dict[str, str]  # rater -> the row's id in that rater's sheet


class Key(Strict):
    format: Literal[1]
    protocol: Protocol
    seed: int
    detokenise: bool
    systems: list[str] = Field(min_length=1)
    raters: list[str] = Field(min_length=1)
    units: list[Unit] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        ids = [row_id for unit in self.units for row_id in unit.ids.values()]
        if len(set(ids)) < len(ids) or any(unit.ids.keys() != set(self.raters) for unit in self.units):
            raise ValueError("its ids do not match its raters")
        if {system for unit in self.units for system in unit.systems} != set(self.systems):
            raise ValueError("its rows do not match its systems")
        return self

    def item(self, unit: Unit) -> Item:
        """The line as the automatic metrics see it."""
        return make_items([unit.source], [unit.output], [[line] for line in unit.references], self.detokenise)[0]


def read_key(path: Path) -> Key:
    return versioned.read(path, Key, json.loads, "give --key the file that `idiomsmith rate sample` wrote")

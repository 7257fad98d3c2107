"""What raters are asked, and on which scales."""

from pathlib import Path
from typing import Annotated, Literal, Self

import tomli
from pydantic import Field, model_validator

from idiomsmith.errors import InputError
from idiomsmith.lab.rating import versioned
from idiomsmith.lab.rating.versioned import Strict

_BUILT_IN = Path(__file__).parent / "protocols"
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*$")]


class Criterion(Strict):
    """A question that is answered with a whole number from 1, the worst, to `top`."""

    name: Name
    question: str
    top: int = Field(ge=2, le=100)
    anchors: dict[int, str] = Field(default_factory=dict)

    @property
    def column(self) -> str:
        return f"{self.name} (1-{self.top})"


class Protocol(Strict):
    format: Literal[1]
    name: str
    task: str
    criteria: list[Criterion] = Field(min_length=1)
    mean_as: Name | None = None  # a further score, which is not asked for: the mean of a row's ratings

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in self.criteria] + ([self.mean_as] if self.mean_as else [])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("two criteria have the same name")
        for criterion in self.criteria:
            if not all(1 <= score <= criterion.top for score in criterion.anchors):
                raise ValueError(f"an anchor of {criterion.name} is off its scale")
        return self


def load_protocol(name: str) -> Protocol:
    """A built-in protocol by name, or a TOML file."""
    known = {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}
    path = known.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(f"unknown protocol {name!r}; choose from {', '.join(known)}, or name a TOML file")
    return versioned.read(path, Protocol, tomli.loads, "docs/rating.md shows one")


def instructions(protocol: Protocol) -> str:
    parts = ["How to rate", protocol.task.strip(), "Give each row a whole number in each of these columns."]
    for criterion in protocol.criteria:
        anchors = [f"  {score} = {meaning}" for score, meaning in sorted(criterion.anchors.items())]
        parts.append("\n".join([f"{criterion.column}: {criterion.question}", *anchors]))
    parts.append(
        "Higher is always better. Work alone, and judge each output for itself: their order means nothing.\n"
        "Leave a cell empty if you cannot judge, and use the comment column as you like.\n"
        "You may sort whole rows. Do not change the header, the ids or the sentences.\n"
        "Save the sheet as .xlsx or CSV, and send it back."
    )
    return "\n\n".join(parts) + "\n"

"""Looking a recipe's choice up in a name table."""

from collections.abc import Mapping
from typing import TypeVar

from idiomsmith.errors import TrainingError

Choice = TypeVar("Choice")


def choose(table: Mapping[str, Choice], name: str, what: str) -> Choice:
    if name not in table:
        raise TrainingError(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]

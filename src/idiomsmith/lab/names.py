"""Looking a recipe's choice up in a name table."""

import pkgutil
from collections.abc import Mapping
from typing import Any, TypeVar

from idiomsmith.errors import TrainingError

Choice = TypeVar("Choice")


def choose(table: Mapping[str, Choice], name: str, what: str) -> Choice:
    if name not in table:
        raise TrainingError(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]


def choose_class(table: Mapping[str, Any], name: str, base: type) -> Any:
    """A class from the table, or a researcher's own subclass of `base`, named as `module:Class`."""
    what = base.__name__.lower()
    if ":" not in name:
        return choose(table, name, what)
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise TrainingError(f"cannot import the {what} {name} ({error}); put its folder on PYTHONPATH") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise TrainingError(f"{name} is not a {what}; derive it from {base.__module__}.{base.__name__}")
    return found

"""The flags that several commands share, and those that follow from a verb's options class."""

from collections.abc import Callable, Collection
from dataclasses import Field, fields
from enum import StrEnum
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from idiomsmith.errors import InputError
from idiomsmith.verbs.options import Options, Rule


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


Documents = Annotated[
    list[Path] | None, Argument(metavar="[PATH]...", help="Files and folders. By default, this folder.")
]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Use these settings, not the nearest idiomsmith.toml.")
]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The input's encoding. By default, it is detected.")
]
Models = Annotated[
    list[Path] | None, Option("--model", metavar="DIR", help="A model folder from `idiomsmith train`. Repeatable.")
]
DeviceOption = Annotated[Device, Option("--device", help="cuda needs the package onnxruntime-gpu.")]
Lexicons = Annotated[
    list[Path] | None, Option("--lexicon", metavar="FILE", help="Add or override entries. Repeatable.")
]
Data = Annotated[Path, Option(metavar="DIR", help="The folder that `idiomsmith data fetch` filled.")]


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Without the flags that were left out, so that each default is stated only in the library."""
    return {name: value for name, value in values.items() if value is not None}


def at_most_one(values: dict[str, object]) -> None:
    """Refuse flags that do not go together. Each is named with its value, which is false if it was left out."""
    if len(chosen := [flag for flag, value in values.items() if value]) > 1:
        raise InputError(f"both {chosen[0]} and {chosen[1]} were given; give one")


def with_options(command: Callable[..., None], kind: type[Options], without: Collection[str] = ()) -> Any:
    """`command` with a flag for each option in place of its `**options`, which then holds those that were given."""
    own = [it for it in signature(command).parameters.values() if it.kind is not Parameter.VAR_KEYWORD]
    parameters = [it for it in (*own, *map(_flag, fields(kind))) if it.name not in without]

    def call(**values: Any) -> None:
        command(**given(values))

    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {it.name: it.annotation for it in parameters}
    call.__doc__ = command.__doc__
    return call


def _flag(option: Field[Any]) -> Parameter:
    rule: Rule = option.metadata["rule"]
    name = option.name.replace("_", "-")
    kind: Any = Literal[tuple(rule.choices)] if rule.choices else type(rule.bounds[0]) if rule.bounds else bool
    flag = Option(
        f"--{name}/--no-{name}" if option.default is True else f"--{name}", help=rule.help, show_default=False
    )
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag])

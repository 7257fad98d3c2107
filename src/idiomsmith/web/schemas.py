"""The bodies of requests, which are also their OpenAPI descriptions. An option left out has the command's default."""

import dataclasses
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from idiomsmith.verbs import options


def _example(text: str) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [{"text": text}]})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ask(_Strict):
    """What every verb's request has. The other fields follow from the verb's options class."""

    text: str = Field(description="The text. Offsets in the answer count its code points, and `end` is exclusive.")

    def options(self) -> dict[str, Any]:
        """The options that were given."""
        return {name: value for name, value in self if name != "text" and value is not None}


def _field(rule: options.Rule) -> tuple[Any, Any]:
    if rule.bounds:
        low, high = rule.bounds
        return type(low) | None, Field(None, ge=low, le=high, description=rule.help)
    kind: Any = Literal[tuple(rule.choices)] if rule.choices else bool
    return kind | None, Field(None, description=rule.help)


def _request(kind: type[options.Options]) -> type[Ask]:
    class Shown(Ask):
        model_config = _example(kind.example)

    fields: dict[str, Any] = {it.name: _field(it.metadata["rule"]) for it in dataclasses.fields(kind)}
    return create_model(kind.verb.title(), __base__=Shown, __doc__=kind.__doc__, **fields)


VERBS = {verb: _request(kind) for verb, kind in options.VERBS.items()}


class Search(_Strict):
    """Search the lexicon's headwords, meanings and plain words."""

    model_config = _example("ice")
    text: str = Field(max_length=200, description="Words, or their beginnings.")
    top: int = Field(20, ge=1, le=100, description="How many entries to return.")


class Problem(BaseModel):
    detail: str = Field(description="One line that names the cause and the remedy.")

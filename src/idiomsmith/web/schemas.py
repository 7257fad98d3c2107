"""The bodies of requests, which are also their OpenAPI descriptions. An option left out has the command's default."""

import dataclasses
from typing import Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, create_model

from idiomsmith.study.kinds import KINDS
from idiomsmith.verbs import options

EXAMPLES = {  # each shows its verb at work, as a test with the shipped models checks
    "find": "Nobody expected the news: it came out of the blue.",
    "explain": "break the ice",
    "simplify": "The new roof cost an arm and a leg.",
    "idiomize": "The exam was [[very easy]].",
    "fill": "It was getting late, so we decided to ___.",
    "metaphor": "Grief [[filled]] the house.",
}


def _example(text: str) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [{"text": text}]})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ask(_Strict):
    """What every verb's request has. The other fields follow from the verb's options class."""

    text: str = Field(description="The text. Offsets in the answer count its code points, and `end` is exclusive.")

    def options(self) -> dict[str, Any]:
        """The options that were given."""
        return self.model_dump(exclude={"text"}, exclude_unset=True, exclude_none=True)


def _field(option: dataclasses.Field[Any]) -> tuple[Any, Any]:
    rule: options.Rule = option.metadata["rule"]
    default: Any = option.default
    if rule.bounds:
        low, high = rule.bounds
        return type(low) | None, Field(default, ge=low, le=high, description=rule.help)
    kind: Any = Literal[tuple(rule.choices)] if rule.choices else bool
    return kind | None, Field(default, description=rule.help)


def _request(kind: type[options.Options]) -> type[Ask]:
    class Shown(Ask):
        model_config = _example(EXAMPLES[kind.verb])

    fields: dict[str, Any] = {it.name: _field(it) for it in dataclasses.fields(kind)}
    return create_model(kind.verb.title(), __base__=Shown, __doc__=kind.__doc__, **fields)


VERBS = {verb: _request(kind) for verb, kind in options.VERBS.items()}


class Search(_Strict):
    """Search the lexicon's headwords, meanings and plain words."""

    model_config = _example("ice")
    text: str = Field(max_length=200, description="Words, or their beginnings.")
    top: int = Field(20, ge=1, le=100, description="How many entries to return.")


class Upload(_Strict):
    """A file from the page."""

    name: str = Field(max_length=255)
    data: Base64Bytes = Field(strict=False)


class Reviewed(Upload):
    """A file, and its text as the page now has it."""

    text: str


class Study(_Strict):
    """A text to make study material from."""

    text: str
    name: str = Field(max_length=255)
    suffix: Literal[tuple(KINDS)]  # type: ignore[valid-type]
    level: options.Level
    syntax: str | None = None


class Problem(BaseModel):
    """A refusal."""

    detail: str = Field(description="One line that names the cause and the remedy.")

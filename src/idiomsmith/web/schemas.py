"""The bodies of requests, which are also their OpenAPI descriptions. An option left out has the command's default."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from idiomsmith.api import MOST_ALTERNATIVES, Level

_Top = Annotated[
    int | None, Field(ge=1, le=MOST_ALTERNATIVES, description="How many candidates to offer, the best included.")
]


def _example(text: str) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [{"text": text}]})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ask(_Strict):
    text: str = Field(description="Plain text. Offsets in the answer count its code points, and `end` is exclusive.")
    min_score: float | None = Field(None, ge=0, le=1, description="Leave out what scores lower.")

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "text" and value is not None}


class _Levelled(Ask):
    level: Level | None = Field(None, description="Opaque idioms only, or everyday phrases too.")


class _Rewriting(Ask):
    top: _Top = None
    always: bool | None = Field(None, description="Make a sentence's best edit even where none is good enough.")


class Find(_Levelled):
    """List the idioms in a text that are meant figuratively."""

    model_config = _example("After three tries, she threw in the towel.")
    all: bool | None = Field(None, description="Also list the idioms that are meant literally.")


class Explain(Find):
    """Say what an idiom means, or what each idiom of a sentence means there."""

    model_config = _example("break the ice")
    meaning: bool | None = Field(None, description="The text is a meaning: list the idioms for it.")
    top: _Top = None


class Simplify(_Levelled, _Rewriting):
    """Rewrite idioms in plain words."""

    model_config = _example("After three tries, she threw in the towel.")
    gloss: bool | None = Field(None, description="Keep each idiom, and add its meaning in brackets.")


class Idiomize(_Rewriting):
    """Put an idiom in place of a plain phrase. `[[phrase]]` chooses the phrase."""

    model_config = _example("The exam was [[very easy]].")


class Fill(_Rewriting):
    """Fill each `[MASK]`, `<mask>` or `___` with an idiom."""

    model_config = _example("I meant to keep it secret, but my brother ___.")


class Metaphor(_Rewriting):
    """Turn a literal verb into a metaphor. `<V>verb</V>`, `[[verb]]` or a blank chooses the verb."""

    model_config = _example("The wind [[blew]] through the trees.")


VERBS: dict[str, type[Ask]] = {
    kind.__name__.lower(): kind for kind in (Find, Explain, Simplify, Idiomize, Fill, Metaphor)
}


class Search(_Strict):
    """Search the lexicon's headwords, meanings and plain words."""

    model_config = _example("ice")
    text: str = Field(max_length=200, description="Words, or their beginnings.")
    top: int = Field(20, ge=1, le=100, description="How many entries to return.")


class Problem(BaseModel):
    detail: str = Field(description="One line that names the cause and the remedy.")

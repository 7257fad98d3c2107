"""Each verb's options. Keywords, flags, request fields and their validation all follow from these classes.

A class's docstring is its verb's help. Importing this module loads no model library.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, get_args

from idiomsmith.errors import InputError
from idiomsmith.formats.registry import FORMATS

Level = Literal["opaque", "all"]
MOST_ALTERNATIVES = 50


@dataclass(frozen=True)
class Rule:
    """What an option is for, and which values it takes."""

    help: str
    choices: Collection[str] = ()
    bounds: tuple[int, int] | tuple[float, float] | None = None  # whole numbers admit only whole numbers

    def check(self, name: str, value: object) -> None:
        """Refuse a value that breaks the rule."""
        if self.choices and value not in list(self.choices):
            raise InputError(f"{name} is {value!r}; choose from {', '.join(self.choices)}")
        if self.bounds:
            low, high = self.bounds
            whole = isinstance(low, int)
            if not (isinstance(value, int if whole else (int, float)) and low <= value <= high):
                kind = "a whole number" if whole else "a number"
                raise InputError(f"{name} is {value!r}; use {kind} from {low:g} to {high:g}")


def _option(default: object, rule: Rule) -> Any:
    return field(default=default, metadata={"rule": rule})


_LEVEL = Rule("Opaque idioms only, or everyday phrases too.", choices=get_args(Level))
_ALL = Rule("Also list the idioms that are meant literally.")
_TOP = Rule("How many candidates to offer, the best included.", bounds=(1, MOST_ALTERNATIVES))
_USUAL_TOP = 3


@dataclass(frozen=True, kw_only=True)
class Options:
    """What every verb takes."""

    verb: ClassVar[str]

    min_score: float | None = _option(None, Rule("Leave out what scores lower (0 to 1).", bounds=(0.0, 1.0)))
    syntax: str | None = _option(None, Rule("The markup to protect. A file's is known by its suffix.", FORMATS))

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None or option.default is not None:
                option.metadata["rule"].check(option.name, value)


@dataclass(frozen=True, kw_only=True)
class FindOptions(Options):
    """List the idioms in a text that are meant figuratively."""

    verb = "find"

    all: bool = _option(False, _ALL)
    level: Level = _option("all", _LEVEL)
    top: int | None = _option(None, Rule("List at most this many idioms, the likeliest.", bounds=_TOP.bounds))
    discover: bool = _option(False, Rule("Also list possibly figurative words that are in no lexicon."))


@dataclass(frozen=True, kw_only=True)
class ExplainOptions(Options):
    """Say what an idiom means, or what each idiom of a sentence means there."""

    verb = "explain"

    meaning: bool = _option(False, Rule("The text is a meaning: list the idioms for it."))
    all: bool = _option(False, _ALL)
    level: Level = _option("all", _LEVEL)
    top: int = _option(_USUAL_TOP, _TOP)


@dataclass(frozen=True, kw_only=True)
class RewriteOptions(Options):
    """What the four rewriting verbs take."""

    top: int = _option(_USUAL_TOP, _TOP)
    always: bool = _option(False, Rule("Make a sentence's best edit even where none is good enough."))
    quotes: bool = _option(True, Rule("Rewrite quoted words too. They are kept under --diff, --output and --write."))


@dataclass(frozen=True, kw_only=True)
class SimplifyOptions(RewriteOptions):
    """Rewrite idioms in plain words."""

    verb = "simplify"

    level: Level = _option("opaque", _LEVEL)
    gloss: bool = _option(False, Rule("Keep each idiom, and add its meaning in brackets."))


@dataclass(frozen=True, kw_only=True)
class IdiomizeOptions(RewriteOptions):
    """Put an idiom in place of a plain phrase. [[phrase]] chooses the phrase."""

    verb = "idiomize"


@dataclass(frozen=True, kw_only=True)
class FillOptions(RewriteOptions):
    """Fill each [MASK], <mask> or ___ with an idiom."""

    verb = "fill"


@dataclass(frozen=True, kw_only=True)
class MetaphorOptions(RewriteOptions):
    """Turn a literal verb into a metaphor. <V>verb</V>, [[verb]] or a blank chooses the verb."""

    verb = "metaphor"


VERBS: dict[str, type[Options]] = {
    kind.verb: kind
    for kind in (FindOptions, ExplainOptions, SimplifyOptions, IdiomizeOptions, FillOptions, MetaphorOptions)
}


def options_of(verb: str) -> type[Options]:
    """The options class of a verb that a user named."""
    if verb not in VERBS:
        raise InputError(f"unknown verb {verb!r}; choose from {', '.join(VERBS)}")
    return VERBS[verb]

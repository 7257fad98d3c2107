"""What the verbs return. Offsets count code points of `text` as given, and `end` is exclusive."""

from dataclasses import asdict, dataclass
from typing import Any

NO_REWRITE = "it has no good rewrite"  # why an idiom is among a rewrite's `kept`


class _Result:
    def to_dict(self: Any) -> dict[str, Any]:
        """The fields as the command prints them under `--json`."""
        return asdict(self)


@dataclass(frozen=True)
class Occurrence:
    """An idiom in a text."""

    start: int
    end: int
    text: str
    idiom: str | None  # the headword; None for words that `discover` found
    figurative: bool
    score: float  # the probability that it is meant figuratively
    definition: str
    level: str = "opaque"
    register: str = "neutral"
    substitutes: tuple[str, ...] = ()
    example: str = ""
    fitted: tuple[str, ...] = ()  # those of the substitutes that can stand at this place, in the form that it needs


@dataclass(frozen=True)
class Suggestion:
    """A lexicon entry that is near to what was asked for."""

    idiom: str
    definition: str
    score: float


@dataclass(frozen=True)
class Findings(_Result):
    """The answer of `find` and `explain`."""

    text: str
    idioms: tuple[Occurrence, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


@dataclass(frozen=True)
class Alternative:
    """Other words that could take the place of an edit's `old`."""

    new: str
    idiom: str | None
    score: float
    definition: str | None = None  # of its own sense, which differs from the edit's only where that is in doubt


@dataclass(frozen=True)
class Edit:
    """`new` takes the place of `old`, which is `text[start:end]`. A repair beside an edit (`a` to `an`) has score 0."""

    start: int
    end: int
    old: str
    new: str
    idiom: str | None
    score: float
    alternatives: tuple[Alternative, ...] = ()
    definition: str | None = None  # of the idiom that was taken out or put in

    @classmethod
    def repair(cls, start: int, end: int, old: str, new: str) -> "Edit":
        """An edit that only tidies up: it mends an article, or takes a user's marks off."""
        return cls(start, end, old, new, None, 0.0)

    @property
    def is_repair(self) -> bool:
        """Whether the edit only tidies up. Any other scores above 0."""
        return self.score == 0


@dataclass(frozen=True)
class Unanswered:
    """A user's mark for which there was no offer good enough."""

    start: int
    end: int
    words: str  # inside the marks; empty for a blank


@dataclass(frozen=True)
class Rewrite(_Result):
    """The answer of `simplify`, `idiomize`, `fill` and `metaphor`. The edits are in order and never overlap."""

    text: str
    output: str
    edits: tuple[Edit, ...] = ()
    kept: tuple[Occurrence, ...] = ()  # idioms for which `simplify` had no rewrite good enough
    unanswered: tuple[Unanswered, ...] = ()


@dataclass(frozen=True)
class Finding:
    """An idiom in a document. Its offsets and its `text` are the source's, with any markup inside."""

    idiom: Occurrence
    line: int
    column: int
    end_line: int
    end_column: int  # exclusive
    quoted: bool
    words: str  # as a reader sees them
    key: str | None = None  # of a string for translation

    def to_dict(self) -> dict[str, Any]:
        """The fields as `check --json` prints them."""
        fields = asdict(self)
        idiom = fields.pop("idiom")
        if self.key is None:
            del fields["key"]
        return fields | idiom


@dataclass(frozen=True)
class Revision:
    """A rewritten document."""

    rewrite: Rewrite  # of the document's source
    left: tuple[tuple[Finding, str], ...]  # the idioms that stay, each with the reason

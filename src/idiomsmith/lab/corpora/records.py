"""What the corpus readers yield, and what they share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from idiomsmith.errors import TrainingError
from idiomsmith.text.context import Context

Split = Literal["train", "dev", "test"]
Words = tuple[str, ...]
SIDES = ("idiomatic", "literal")

# Only spaces are removed, so the two sides of a pair stay aligned.
_ADDED_SPACE = re.compile(
    r" (?=[.,;:!?)%’”]|n't\b|'(?:s|d|m|re|ve|ll)\b)|(?<=[(‘“$]) |(?<=\w) (?=- \w)|(?<=\w -) (?=\w)"
)


@dataclass(frozen=True, slots=True)
class Use:
    """A phrase in a sentence, and whether it is meant figuratively."""

    context: Context
    idiom: str | None  # None for a verb
    figurative: bool


@dataclass(frozen=True, slots=True)
class Pair:
    """One sentence in two forms: with a figurative phrase, and with the plain words for it.

    The fields after `idiom` are those of a table's row. What the table does not give is empty.
    """

    context: Context
    plain: str
    idiom: str | None  # as it was written
    sense: str = ""  # in lower case, like the split
    split: str = ""
    line: int = 0
    labels: Mapping[str, Words] = field(default_factory=dict, hash=False)  # by side, as released

    @property
    def plain_context(self) -> Context:
        """The literal sentence, split at its plain words."""
        return Context(self.context.left, self.plain, self.context.right)

    @property
    def headword(self) -> str:
        """The idiom in lower case and with single spaces, or nothing."""
        return folded(self.idiom or "")

    def words(self, side: str) -> Words:
        """What stands between spaces in the sentence of one of `SIDES`."""
        contexts = {"idiomatic": self.context, "literal": self.plain_context}
        return tuple(contexts[side].text.split())

    def rewritten(self, change: Callable[[str], str]) -> "Pair":
        """The pair with both its sentences changed, and aligned again."""
        context, plain = align(change(self.context.text), change(self.plain_context.text))
        return replace(self, context=context, plain=plain)


def folded(text: str) -> str:
    """In lower case, with single spaces."""
    return " ".join(text.lower().split())


def detokenise(text: str, start: int = 0, end: int = 0) -> Context:
    """Undo a corpus's tokenisation (`do n't`, `word ,`), and split the result at the given offsets."""
    text = re.sub(r"\s", " ", text)
    gone = [match.start() for match in _ADDED_SPACE.finditer(text)]
    start, end = (at - sum(space < at for space in gone) for at in (start, end))
    text = _ADDED_SPACE.sub("", text)
    return Context(text[:start], text[start:end], text[end:])


def align(figurative: str, plain: str) -> tuple[Context, str]:
    """Where two sentences differ, in whole words: the first's part in its context, and the second's part."""
    first, second = (re.findall(r"\w+(?:['’-]\w+)*|\s+|.", text) for text in (figurative, plain))
    head, tail = shared_ends(first, second)
    stop = len(first) - tail
    context = Context("".join(first[:head]), "".join(first[head:stop]), "".join(first[stop:]))
    return context, "".join(second[head : len(second) - tail])


def shared_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """How many items two sequences share at their start, and how many of the rest at their end."""
    shortest = min(len(first), len(second))
    head = next((i for i in range(shortest) if first[i] != second[i]), shortest)
    tail = next((i for i in range(shortest - head) if first[-1 - i] != second[-1 - i]), shortest - head)
    return head, tail


def read_text(data: Path, name: str) -> str:
    path = data / name
    try:
        return path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise TrainingError(
            f"cannot read {path} ({type(error).__name__}); give --data a folder that holds {name}"
        ) from error

"""What the corpus readers yield, and what they share."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from idiomsmith.errors import TrainingError
from idiomsmith.text.context import Context

Split = Literal["train", "dev", "test"]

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
    """A figurative phrase in a sentence, and the plain words for it."""

    context: Context
    plain: str
    idiom: str | None

    @property
    def plain_context(self) -> Context:
        return Context(self.context.left, self.plain, self.context.right)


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
    shortest = min(len(first), len(second))
    head = next((i for i in range(shortest) if first[i] != second[i]), shortest)
    tail = next((i for i in range(shortest - head) if first[-1 - i] != second[-1 - i]), shortest - head)
    stop = len(first) - tail
    context = Context("".join(first[:head]), "".join(first[head:stop]), "".join(first[stop:]))
    return context, "".join(second[head : len(second) - tail])


def read_text(data: Path, name: str) -> str:
    path = data / name
    try:
        return path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise TrainingError(
            f"cannot read {path} ({type(error).__name__}); give --data a folder that holds {name}"
        ) from error

"""A span with the words around it, cleaned for a model to read."""

import re
from dataclasses import dataclass

_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "[": "(", "]": ")", "<": "", ">": ""})
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?)]|n't\b|'(?:s|d|m|re|ve|ll)\b)")
_BLANK_LINE = re.compile(r"\n\s*\n")
_CHARACTERS_PER_WORD = 20  # bounds the work on text with no spaces


def tidy(text: str) -> str:
    """Single spaces, straight quotes, and none of the brackets that the input formats reserve."""
    text = " ".join(_UNREADABLE.sub(" ", text).translate(_PLAIN_MARKS).split())
    return _SPACE_BEFORE_MARK.sub("", text)


@dataclass(frozen=True, slots=True)
class Context:
    left: str
    phrase: str
    right: str

    @classmethod
    def around(cls, text: str, start: int, end: int, reach: int = 600) -> "Context":
        """`text[start:end]` and at most `reach` characters of its paragraph on each side."""
        left, right = text[max(0, start - reach) : start], text[end : end + reach]
        return cls(_BLANK_LINE.split(left)[-1], text[start:end], _BLANK_LINE.split(right)[0])

    @property
    def text(self) -> str:
        return self.left + self.phrase + self.right

    def window(self, before: int, after: int) -> "Context":
        """Tidied, with at most that many words on each side."""
        left = " ".join(tidy(self.left).split()[-before:])[-before * _CHARACTERS_PER_WORD :]
        right = " ".join(tidy(self.right).split()[:after])[: after * _CHARACTERS_PER_WORD]
        return Context(left, tidy(self.phrase)[:200], right)

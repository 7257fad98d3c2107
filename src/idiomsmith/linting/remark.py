"""A finding as reports and baselines know it, which needs none of its document."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from idiomsmith.results import Finding

_SHOWN_OF_A_KEY = 60  # characters
_WORDS_A_SIDE, _REACH = 3, 200  # words that count, and the characters among which they are sought
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*(?:\s|\Z)")

Use = tuple[str, str, str]  # an idiom, and digests of the words before and after it


@dataclass(frozen=True, eq=False)
class Remark:
    """A finding, with digests of the words on each side of it in its sentence."""

    finding: Finding
    sides: tuple[str, str]

    @property
    def name(self) -> str:
        """The headword, or the words themselves where no lexicon has them."""
        return self.finding.idiom.idiom or " ".join(self.finding.words.split())

    @property
    def message(self) -> str:
        """The finding in one line."""
        idiom, key = self.finding.idiom, " ".join((self.finding.key or "").split())
        label = f"[{key if len(key) <= _SHOWN_OF_A_KEY else key[: _SHOWN_OF_A_KEY - 1] + '…'}] " if key else ""
        advice = "".join(f'; try "{words}"' for words in idiom.fitted[:1])
        return f"{label}{self.name}: {idiom.definition}{advice}"

    @property
    def use(self) -> Use:
        """What stays the same when the words are moved, wrapped again or emphasised."""
        return self.name, *self.sides


def sides(text: str, start: int, end: int) -> tuple[str, str]:
    """Those of a span of a passage."""
    before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + _REACH])[0]
    return digest(_words(before)[-_WORDS_A_SIDE:], 4), digest(_words(after)[:_WORDS_A_SIDE], 4)


def digest(words: Iterable[str], size: int = 6) -> str:
    """That many hexadecimal digits. Baselines store them."""
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:size]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())

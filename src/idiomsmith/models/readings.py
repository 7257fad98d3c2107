"""The input formats of the two small encoders, shared by the lab and the tool.

Changing anything here needs a new input format in `manifest.py`.
"""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from idiomsmith.models.prompts import token_id
from idiomsmith.text import grammar
from idiomsmith.text.context import Context, tidy

TEMPERATURE = 0.05  # of the retriever's cosine similarities
START, END, VERB = range(3)  # the retriever's scores for each token
_MOST_TOKENS = 400
_DEFINITION_WORDS, _SENSE_TOKENS = 11, 100  # of one definition, and of all together
SENSE_TEMPERATURE = 0.1  # of the detector's cosine similarities between a phrase and its definitions


@dataclass(frozen=True, slots=True)
class Reading:
    """Token ids, of which `start:stop` are the phrase in question."""

    ids: list[int]
    start: int
    stop: int

    def __len__(self) -> int:
        return len(self.ids)


def pooled(states: np.ndarray, start: int, stop: int) -> np.ndarray:
    """The retriever's unit vector for the tokens `start:stop` among the rest."""
    vector = states[start:stop].mean(axis=0) + states.mean(axis=0)
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


@dataclass(frozen=True)
class Tagged:
    """One sentence as the retriever read it."""

    scores: np.ndarray  # [words, 3]: log-probabilities that a word is the START, the END, the VERB
    states: np.ndarray  # [tokens, width]
    ranges: list[tuple[int, int]]  # each word's tokens

    def vector(self, first: int, last: int) -> np.ndarray:
        """What the words from `first` to `last` mean here."""
        return pooled(self.states, self.ranges[first][0], self.ranges[last][1])


@dataclass(frozen=True, slots=True)
class About:
    """What the detector is told of an expression, so that it can judge one that it never trained on."""

    headword: str
    definitions: tuple[str, ...] = ()  # of its senses, in order
    can_be_literal: bool = False

    @property
    def opening(self) -> str:
        """The words before the definitions."""
        return f"{self.headword} {'or' if self.can_be_literal else 'means'}" if self.definitions else self.headword

    @property
    def first_sense(self) -> str:
        """All that a detector of input format 1 reads."""
        return " ".join([self.opening, *"".join(self.definitions[:1]).split()[:8]])


@dataclass(frozen=True, slots=True)
class Judgement:
    """A detector's answer."""

    log_odds: float  # that the phrase is meant figuratively
    senses: tuple[float, ...] = ()  # a logit for each definition, if this detector tells them apart


ABOUT_VERB = About("metaphor")


def about_sense(headword: str, definition: str, substitutes: Sequence[str]) -> str:
    """The text whose vector stands for a sense."""
    return f"{headword}: {definition}; {', '.join(substitutes)}"


def pack(vector: np.ndarray) -> str:
    """A vector as text, for a part's notes."""
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpack(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f2").astype(np.float32)


def _capitals(context: Context) -> str:
    """A word for what an uncased backbone cannot see: the capitals of a name, or of a headline."""
    own = [word for word in re.findall(r"[^\W\d_]{3,}", context.phrase) if word.lower() not in grammar.FUNCTION_WORDS]
    if not own or not all(word[0].isupper() for word in own):
        return ""
    opens_sentence = not re.search(r"[\w,;][\s\"“‘']*\Z", context.left)
    if opens_sentence and len(own) == 1 and context.phrase.startswith(own[0]):
        return ""
    return "title" if re.search(r"\b[a-z]{5}", f"{context.left[-80:]} {context.right[:80]}") else "headline"


class ReadingCodec:
    """Turns phrases in context into token ids."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._definition = lru_cache(maxsize=4096)(self._definition_ids)
        self._first, self._last, self._open, self._close = (
            token_id(tokenizer, token) for token in ("[CLS]", "[SEP]", "[", "]")
        )

    def marked(self, context: Context, about: str) -> Reading:
        """For the detector: the phrase in brackets, then what is known about it."""
        window = context.window(14, 12)
        left, phrase, right, known = map(self._ids, (window.left, window.phrase, window.right, tidy(about)))
        head = [self._first, *left[-100:], self._open, *phrase[:100], self._close]
        return Reading([*head, *right[:100], self._last, *known[:100], self._last], len(left[-100:]) + 1, len(head))

    def with_senses(self, context: Context, about: About) -> tuple[Reading, list[tuple[int, int]]]:
        """For a detector of input format 2: the phrase in brackets, then every definition. Also the range of each."""
        reading = self.marked(context, f"{_capitals(context)} {about.opening}")
        ids, ranges = reading.ids[:-1], []
        for definition in about.definitions:
            words = self._definition(definition)[: max(1, _SENSE_TOKENS // len(about.definitions) - 1)]
            ranges.append((len(ids), len(ids) + len(words)))
            ids += [*words, self._last]
        return Reading(ids if ranges else reading.ids, reading.start, reading.stop), ranges

    def unmarked(self, context: Context) -> Reading:
        """For the retriever: the sentence as it stands. A phrase with no tokens stands for the whole."""
        window = context.window(24, 24)
        left, phrase, right = map(self._ids, (window.left, window.phrase, window.right))
        head = [self._first, *left[-100:], *phrase[:100]]
        ids = [*head, *right[:100], self._last]
        return Reading(ids, len(left[-100:]) + 1, len(head)) if phrase else Reading(ids, 0, len(ids))

    def whole(self, text: str) -> Reading:
        ids = [self._first, *self._ids(tidy(text))[:_MOST_TOKENS], self._last]
        return Reading(ids, 0, len(ids))

    def by_word(self, words: Sequence[str]) -> tuple[list[int], list[tuple[int, int]]]:
        """A sentence's ids, and each word's range in them."""
        ids, ranges = [self._first], []
        for word in words:
            pieces = self._ids(tidy(word))[: _MOST_TOKENS // len(words)] or [token_id(self._tokenizer, "[UNK]")]
            ranges.append((len(ids), len(ids) + len(pieces)))
            ids += pieces
        return [*ids, self._last], ranges

    def _definition_ids(self, definition: str) -> list[int]:
        return self._ids(tidy(" ".join(definition.split()[:_DEFINITION_WORDS]))) or [self._last]

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

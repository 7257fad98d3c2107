"""The two small encoders at run time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from idiomsmith.models.onnx.session import Session
from idiomsmith.models.prompts import load_tokenizer
from idiomsmith.models.readings import Reading, ReadingCodec, unpack
from idiomsmith.text.context import Context


class _Encoder:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.folder = folder
        self._codec = ReadingCodec(load_tokenizer(folder / "tokenizer.json"))
        self._session = Session(folder / "encoder.onnx", device)
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], head["bias"]

    def _states(self, ids: list[int]) -> np.ndarray:
        return self._session.encode(ids)["states"]

    def _head(self, states: np.ndarray) -> np.ndarray:
        return states @ self._weight.T + self._bias


class Detector(_Encoder):
    def log_odds(self, context: Context, about: str) -> float:
        """That the phrase is meant figuratively."""
        reading = self._codec.marked(context, about)
        return float(self._head(self._states(reading.ids)[reading.start : reading.stop].mean(axis=0))[0])


def _pooled(states: np.ndarray, start: int, stop: int) -> np.ndarray:
    vector = states[start:stop].mean(axis=0) + states.mean(axis=0)
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


@dataclass(frozen=True)
class Tagged:
    """One sentence as the retriever read it."""

    scores: np.ndarray  # [words, 3]: log-probabilities that a word is the START, the END, the VERB
    _states: np.ndarray
    _ranges: list[tuple[int, int]]

    def vector(self, first: int, last: int) -> np.ndarray:
        return _pooled(self._states, self._ranges[first][0], self._ranges[last][1])


class Retriever(_Encoder):
    """Unit vectors for phrases in context and for senses, and scores for where in a sentence to make an edit."""

    @cached_property
    def _notes(self) -> dict[str, Any]:
        path = self.folder / "notes.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def usage(self) -> dict[str, int]:
        """How often each headword was the answer in training."""
        return self._notes.get("usage", {})

    def prototype(self, side: Literal["plain", "figurative"], headword: str, definition: str) -> np.ndarray | None:
        """The mean vector of a sense's uses in training: of plain words for it, or of the idiom itself."""
        packed = self._notes.get(side, {}).get(headword, {}).get(definition)
        return unpack(packed) if packed else None

    def phrase_vector(self, context: Context) -> np.ndarray:
        return self._vector(self._codec.unmarked(context))

    def text_vector(self, text: str) -> np.ndarray:
        return self._vector(self._codec.whole(text))

    def tag(self, words: Sequence[str]) -> Tagged:
        ids, ranges = self._codec.by_word(words)
        states = self._states(ids)
        logits = self._head(states)
        scores = np.array([(logits[start, 0], logits[stop - 1, 1], logits[start, 2]) for start, stop in ranges])
        return Tagged(scores - np.logaddexp.reduce(scores, axis=0), states, ranges)

    def _vector(self, reading: Reading) -> np.ndarray:
        return _pooled(self._states(reading.ids), reading.start, reading.stop)

"""The encoders at run time."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise, starmap
from pathlib import Path

import numpy as np

from idiomsmith.models.onnx.session import Session
from idiomsmith.models.prompts import load_tokenizer
from idiomsmith.models.prototypes import Prototypes
from idiomsmith.models.readings import SENSE_TEMPERATURE, About, Judgement, Reading, ReadingCodec, Tagged, pooled
from idiomsmith.models.tagging import Span, TaggingCodec
from idiomsmith.models.verifying import Change, VerifyingCodec
from idiomsmith.text.context import Context


class _Encoder:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._folder = folder
        self._tokenizer = load_tokenizer(folder / "tokenizer.json")
        self._session = Session(folder / "encoder.onnx", device)
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], head["bias"]

    @cached_property
    def _codec(self) -> ReadingCodec:
        return ReadingCodec(self._tokenizer)

    def _states(self, ids: list[int], places: Sequence[int]) -> np.ndarray:
        return self._session.states([(ids, places)])[0]

    def _phrase_state(self, reading: Reading) -> np.ndarray:
        return self._states(reading.ids, range(reading.start, reading.stop)).mean(axis=0)

    def _head(self, states: np.ndarray) -> np.ndarray:
        return states @ self._weight.T + self._bias


class OnnxDetector(_Encoder):
    """A `Detector` on the engine, which reads only an entry's first sense."""

    def judge(self, context: Context, about: About) -> Judgement:
        reading = self._codec.marked(context, about.first_sense)
        return Judgement(float(self._head(self._phrase_state(reading))[0]))


class OnnxSenseDetector(_Encoder):
    """A `Detector` on the engine, which reads all the senses in the same pass and tells them apart."""

    def judge(self, context: Context, about: About) -> Judgement:
        return self.judge_each([(context, about)])[0]

    def judge_each(self, asked: Sequence[tuple[Context, About]]) -> list[Judgement]:
        readings = [self._codec.with_senses(*it) for it in asked]
        spans = [[range(it.start, it.stop), *starmap(range, ranges)] for it, ranges in readings]
        states = self._session.states([(it.ids, [*chain(*own)]) for (it, _), own in zip(readings, spans, strict=True)])
        return list(map(self._judgement, states, spans))

    def _judgement(self, states: np.ndarray, spans: list[range]) -> Judgement:
        """`states` are those of the phrase's tokens, and then of each definition's."""
        bounds = pairwise(accumulate(map(len, spans), initial=0))
        means = np.stack([states[start:stop].mean(axis=0) for start, stop in bounds])
        units = means / np.linalg.norm(means, axis=1, keepdims=True)
        return Judgement(float(self._head(means[0])[0]), tuple((units[1:] @ units[0] / SENSE_TEMPERATURE).tolist()))


class OnnxRetriever(_Encoder):
    """A `Retriever` on the engine."""

    @property
    def store(self) -> Path | None:
        return self._folder

    @cached_property
    def prototypes(self) -> Prototypes:
        path = self._folder / "notes.json"
        return Prototypes(json.loads(path.read_bytes()) if path.exists() else None)

    def phrase_vector(self, context: Context) -> np.ndarray:
        return self.vector_of_each([context])[0]

    def text_vector(self, text: str) -> np.ndarray:
        return self.vector_of_each([text])[0]

    def vector_of_each(self, asked: Sequence[Context | str]) -> list[np.ndarray]:
        readings = [self._codec.whole(it) if isinstance(it, str) else self._codec.unmarked(it) for it in asked]
        states = self._session.states([(it.ids, range(len(it))) for it in readings])
        return [pooled(own, it.start, it.stop) for it, own in zip(readings, states, strict=True)]

    def tag(self, words: Sequence[str]) -> Tagged:
        ids, ranges = self._codec.by_word(words)
        states = self._states(ids, range(len(ids)))
        logits = self._head(states)
        scores = np.array([(logits[start, 0], logits[stop - 1, 1], logits[start, 2]) for start, stop in ranges])
        return Tagged(scores - np.logaddexp.reduce(scores, axis=0), states, ranges)


class OnnxTagger(_Encoder):
    """A `Tagger` on the engine."""

    @cached_property
    def _tagging(self) -> TaggingCodec:
        return TaggingCodec(self._tokenizer)

    def chances(self, text: str, words: Sequence[Span]) -> np.ndarray:
        ids, firsts = self._tagging.encode(text, words)
        return _softmax(self._head(self._states(ids, firsts)))


class OnnxVerifier(_Encoder):
    """A `Verifier` on the engine."""

    @cached_property
    def _verifying(self) -> VerifyingCodec:
        return VerifyingCodec(self._tokenizer)

    def grade(self, change: Change) -> np.ndarray:
        return self.grade_each([change])[0]

    def grade_each(self, changes: Sequence[Change]) -> list[np.ndarray]:
        readings = map(self._verifying.encode, changes)
        states = self._session.states([(it.ids, range(it.start, it.stop)) for it in readings])
        return [_softmax(self._head(own.mean(axis=0))) for own in states]


def _softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))

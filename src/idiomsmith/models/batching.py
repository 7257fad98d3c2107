"""Several questions to a network at once. One that cannot take them together, as a caller's own may not, gets each."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from idiomsmith.models.protocols import Detector, Retriever, Verifier
from idiomsmith.models.readings import About, Judgement
from idiomsmith.models.verifying import Change
from idiomsmith.text.context import Context


@runtime_checkable
class _BatchingDetector(Protocol):
    def judge_each(self, asked: Sequence[tuple[Context, About]]) -> list[Judgement]: ...


@runtime_checkable
class _BatchingRetriever(Protocol):
    def vector_of_each(self, asked: Sequence[Context | str]) -> list[np.ndarray]: ...


@runtime_checkable
class _BatchingVerifier(Protocol):
    def grade_each(self, changes: Sequence[Change]) -> list[np.ndarray]: ...


def judgements(detector: Detector, asked: Sequence[tuple[Context, About]]) -> list[Judgement]:
    """What `judge` gives for each."""
    if isinstance(detector, _BatchingDetector):
        return detector.judge_each(asked)
    return [detector.judge(*it) for it in asked]


def vectors(retriever: Retriever, asked: Sequence[Context | str]) -> list[np.ndarray]:
    """What `text_vector` gives for each description, and `phrase_vector` for each phrase."""
    if isinstance(retriever, _BatchingRetriever):
        return retriever.vector_of_each(asked)
    return [retriever.text_vector(it) if isinstance(it, str) else retriever.phrase_vector(it) for it in asked]


def grades(verifier: Verifier, changes: Sequence[Change]) -> list[np.ndarray]:
    """What `grade` gives for each."""
    if isinstance(verifier, _BatchingVerifier):
        return verifier.grade_each(changes)
    return [verifier.grade(it) for it in changes]

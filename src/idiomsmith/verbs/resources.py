"""What the verbs work with: a lexicon, the models, and the things derived from both."""

import contextlib
import hashlib
import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from idiomsmith.files import staged
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.readings import about_sense

logger = logging.getLogger("idiomsmith")
Value = TypeVar("Value")


def describe(entry: Entry, sense: Sense) -> str:
    """The text whose vector stands for a sense."""
    return about_sense(entry.headword, sense.definition, sense.plain_words)


@dataclass(frozen=True)
class SenseIndex:
    """Every sense of the lexicon, with its vector."""

    senses: list[tuple[Entry, Sense]]
    vectors: np.ndarray  # [senses, width]


class Resources:
    """One lexicon and one set of models."""

    def __init__(self, lexicon: Lexicon, models: Bundle) -> None:
        self.lexicon, self.models = lexicon, models
        self._derived: dict[Hashable, Any] = {}
        self._building: dict[Hashable, threading.Lock] = {}

    def derived(self, name: Hashable, build: Callable[[], Value]) -> Value:
        """Build something once. `name` must come from a bounded set, never from a user's text."""
        if name not in self._derived:
            with self._building.setdefault(name, threading.Lock()):
                if name not in self._derived:
                    self._derived[name] = build()
        return self._derived[name]

    @cached_property
    def index(self) -> SenseIndex:
        """Every sense's vector. They are kept on disk by the hash of their text, so an edit costs one sense."""
        senses = [(entry, sense) for entry in self.lexicon.entries for sense in entry.senses]
        keys = [hashlib.sha256(describe(*pair).encode()).hexdigest()[:16] for pair in senses]
        retriever = self.models.retriever()
        path = retriever.store and retriever.store / "senses.npz"
        known = _stored(path) if path else {}
        if missing := {key: pair for key, pair in zip(keys, senses, strict=True) if key not in known}:
            if len(missing) > 200:
                logger.info("Indexing %d senses, once", len(missing))
            known |= {key: retriever.text_vector(describe(*pair)) for key, pair in missing.items()}
            if path:
                _store(path, known)
        return SenseIndex(senses, np.stack([known[key] for key in keys]))


def _stored(path: Path) -> dict[str, np.ndarray]:
    with contextlib.suppress(Exception), np.load(path) as stored:  # a missing or damaged file is built again
        return dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    return {}


def _store(path: Path, vectors: dict[str, np.ndarray]) -> None:
    with contextlib.suppress(OSError), staged(path) as draft:  # the cache may be read-only
        np.savez(draft, keys=list(vectors), vectors=np.stack(list(vectors.values())))

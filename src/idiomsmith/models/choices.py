"""A large set of phrases, arranged by their tokens for a search."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

Path = tuple[int, ...]


class Choices:
    def __init__(self, answers: Iterable[tuple[str, Sequence[int]]]) -> None:
        self.phrases: dict[Path, str] = {}
        for phrase, tokens in answers:
            self.phrases.setdefault(tuple(tokens), phrase)
        self._paths = sorted(self.phrases)  # so the phrases that share a beginning stand together
        self.listed = [self.phrases[path] for path in self._paths]
        self._forks: dict[Path, tuple[list[int], np.ndarray]] = {}

    def after(self, path: Path, values: np.ndarray) -> tuple[list[int], np.ndarray]:
        """The tokens that may follow, and for each the highest of its phrases' values, which are in `listed` order."""
        if path not in self._forks:
            self._forks[path] = self._fork(path)
        tokens, bounds = self._forks[path]
        return tokens, np.maximum.reduceat(values[: bounds[-1]], bounds[:-1])

    def _fork(self, path: Path) -> tuple[list[int], np.ndarray]:
        paths, tokens, bounds = self._paths, [], [bisect_left(self._paths, path)]
        while bounds[-1] < len(paths) and paths[bounds[-1]][: len(path)] == path:
            tokens.append(paths[bounds[-1]][len(path)])
            bounds.append(bisect_left(paths, (*path, tokens[-1] + 1)))
        return tokens, np.array(bounds)

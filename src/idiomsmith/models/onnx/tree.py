"""Decoding many continuations of one source at once, as the branches of a tree.

All branches share one sequence of keys and values, and a mask lets each token see only its ancestors. So the source is
encoded once, a shared prefix is computed once, and a beam search never reorders its cache.
"""

from collections.abc import Sequence

import numpy as np

from idiomsmith.models.onnx.session import Session

Path = tuple[int, ...]


class Tree:
    def __init__(self, decoder: Session, encoded: dict[str, np.ndarray]) -> None:
        self._decoder = decoder
        self._state = encoded | {name.replace("source", "past"): value[:, :0] for name, value in encoded.items()}
        self._lineages: dict[Path, list[int]] = {(): []}  # a path's tokens, as places in the sequence
        self._positions: list[int] = []
        self.states = np.empty((0, 0), np.float32)  # the decoder's last states, for the paths last added

    def grow(self, paths: Sequence[Path]) -> np.ndarray:
        """Add paths, each after its parent; return their next tokens' log-probabilities: [paths, vocabulary]."""
        mask = np.full((len(paths), len(self._positions) + len(paths)), -1e9, np.float32)
        for row, path in enumerate(paths):
            self._lineages[path] = [*self._lineages[path[:-1]], len(self._positions)]
            self._positions.append(len(path) - 1)
            mask[row, self._lineages[path]] = 0
        positions = np.array(self._positions, np.int64)
        ids = np.array([path[-1] for path in paths], np.int64)
        inputs: dict[str, np.ndarray] = {
            "ids": ids,
            "positions": positions[-len(paths) :],
            "all_positions": positions,
            "mask": mask,
        }
        results = self._decoder.run(self._state | inputs)
        log_probabilities, self.states = results.pop("log_probabilities"), results.pop("states")
        self._state |= {name.replace("present", "past"): value for name, value in results.items()}
        return log_probabilities

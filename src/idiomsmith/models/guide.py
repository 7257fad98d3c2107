"""A linear classifier on the generator's state at a blank: which idiom or verb did training put in places like it?

The generator spells an answer token by token, and needs many passes over a corpus to learn thousands of answers. A
guide is fitted in one. The lab and the tool share this format.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from idiomsmith.models.readings import pack, unpack


def write_guide(centre: np.ndarray, rows: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """A row is an answer's weights on the centred state, and then its bias."""
    return {"centre": pack(centre), "answers": {answer: pack(row) for answer, row in rows.items()}}


class Guide:
    """For a list of answers, each given by its names. One that training never saw has a logit of 0."""

    def __init__(self, notes: Mapping[str, Any], answers: Sequence[Sequence[str]]) -> None:
        rows = notes.get("answers", {})
        self._size = len(answers)
        found = {at: rows[name] for at, names in enumerate(answers) for name in reversed(names) if name in rows}
        self.known = np.array(list(found), np.intp)
        if len(self.known):
            self._centre = unpack(notes["centre"])
            self._rows = np.stack([unpack(row) for row in found.values()])

    def logits(self, state: np.ndarray) -> np.ndarray:
        """One for each answer."""
        logits = np.zeros(self._size)
        if len(self.known):  # einsum, because a BLAS product would start threads beside the engine's
            logits[self.known] = np.einsum("ij,j->i", self._rows, np.append(state - self._centre, np.float32(1)))
        return logits

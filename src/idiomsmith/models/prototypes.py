"""What a retriever's training showed of each idiom and sense. The lab and the tool share this format."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from idiomsmith.models.readings import pack, unpack
from idiomsmith.text.checksums import first_sense_id

Side = Literal["plain", "figurative"]
SIDES: tuple[Side, ...] = ("plain", "figurative")


def write_prototypes(usage: Mapping[str, int], vectors: Mapping[Side, Mapping[str, np.ndarray]]) -> dict[str, Any]:
    """A retriever's notes. `usage` is by headword, and each side's vectors are by the id of a sense."""
    packed: dict[str, Any] = {
        side: {name: pack(vector) for name, vector in sorted(vectors[side].items())} for side in SIDES
    }
    return {"usage": dict(sorted(usage.items())), **packed}


class Prototypes:
    """Reads a retriever's notes. With none, it knows of no idiom."""

    def __init__(self, notes: Mapping[str, Any] | None = None) -> None:
        notes = notes or {}
        self._usage: dict[str, int] = notes.get("usage", {})
        self._packed = {side: _by_id(notes.get(side, {})) for side in SIDES}
        self.most_uses = max(self._usage.values(), default=1)

    def uses(self, headwords: Iterable[str]) -> int:
        """How often an idiom was the answer, under any of its names."""
        return sum(self._usage.get(headword, 0) for headword in headwords)

    def vector(self, side: Side, ids: Iterable[str]) -> np.ndarray | None:
        """The mean vector of a sense's uses, under any of its ids: of plain words for it, or of the idiom itself."""
        packed = next(filter(None, map(self._packed[side].get, ids)), None)
        return unpack(packed) if packed else None

    def senses(self, side: Side) -> set[str]:
        """The ids of the senses that have a vector."""
        return set(self._packed[side])


def _by_id(stored: Mapping[str, Any]) -> dict[str, str]:
    """A folder of version 1 has a table of definitions under each headword."""
    found = {}
    for name, value in stored.items():
        if isinstance(value, str):
            found[name] = value
        else:
            found |= {first_sense_id(name, definition): packed for definition, packed in value.items()}
    return found

"""Drawing the lines to rate. Every choice is a hash of the seed, so it is the same on any machine and Python."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.files import read_lines, read_systems
from idiomsmith.lab.rating.key import Key, Unit
from idiomsmith.lab.rating.protocol import Protocol
from idiomsmith.lab.rating.versioned import FORMAT

logger = logging.getLogger("idiomsmith")
_ID_LENGTH = 10
_RATER = re.compile(r"\w[\w .-]{0,60}")


def draw(
    protocol: Protocol,
    source: Path,
    outputs: Mapping[str, Path],
    references: Sequence[Path],
    raters: Sequence[str],
    size: int,
    seed: int,
    detokenise: bool = False,
) -> Key:
    """The lines depend only on the seed and the source's length, so a later study can add a system on the same ones."""
    _check_raters(raters)
    systems = dict(zip(outputs, read_systems(source, list(outputs.values()), references, detokenise), strict=True))
    sources, answers = read_lines(source), [read_lines(path) for path in references]
    filled = [at for at, line in enumerate(sources) if line]  # the lines that `read_systems` keeps
    if size > len(filled):
        logger.warning("%s has fewer than %d lines; taking all %d", source, size, len(filled))
    written = {name: read_lines(path) for name, path in outputs.items()}
    # An id from another study must match nothing here, and no id may be guessed from the seed alone.
    study = _hash(protocol.model_dump(mode="json"), seed, size, detokenise, sources, answers, written)
    units = []
    for place in sorted(sorted(range(len(filled)), key=lambda place: _hash(seed, place))[:size]):
        at = filled[place]
        writers: dict[str, list[str]] = {}
        for name, items in systems.items():
            writers.setdefault(items[place].output, []).append(name)
        units += [
            Unit(
                line=at + 1,
                source=sources[at],
                references=[lines[at] for lines in answers if lines[at]],
                output=written[names[0]][at],
                systems=names,
                ids={rater: _row_id(_hash(study, rater, at, output)) for rater in raters},
            )
            for output, names in writers.items()
        ]
    return Key(
        format=1,
        protocol=protocol,
        seed=seed,
        detokenise=detokenise,
        systems=list(outputs),
        raters=list(raters),
        units=units,
    )


def shuffled(key: Key, rater: str) -> list[Unit]:
    """A rater's own order of the lines, and of the outputs within each. A line's outputs stay together."""
    salt = key.units[0].ids[rater]
    return sorted(key.units, key=lambda unit: (_hash(salt, unit.line), unit.ids[rater]))


def _check_raters(raters: Sequence[str]) -> None:
    for rater in raters:
        if not _RATER.fullmatch(rater):
            raise InputError(f"the rater {rater!r} cannot name a file; use letters, digits and hyphens")
    if len({rater.casefold() for rater in raters}) < len(raters):
        raise InputError("two raters have the same name; give each a name of their own")


def _hash(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest())


def _row_id(number: int) -> str:
    """The sheet's version, then only letters, which no spreadsheet takes for a number or a date."""
    return f"v{FORMAT}-" + "".join(ascii_lowercase[number // 26**place % 26] for place in range(_ID_LENGTH))

"""A user's own pairs, in CSV, TSV or JSON Lines, as a corpus to train and evaluate on."""

import re
import zlib
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora.records import Pair, Split, align
from idiomsmith.tables.rows import SUFFIXES, read_rows
from idiomsmith.text import marks

_SIDES = ("idiomatic", "literal")
COLUMNS = (*_SIDES, "source", "target", "idiom", "split")
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("", "train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "validation"), "dev"),
    "test": "test",
}
_TENTHS: dict[int, Split] = {0: "dev", 1: "test"}
_MARKED = re.compile(f"{marks.PHRASE}|{marks.VERB}", re.IGNORECASE)


def locate(corpus: str, data: Path) -> Path | None:
    """The file that a recipe's `corpus` names: from the working folder, or else under `data`. None for a name."""
    path = Path(corpus)
    if path.suffix.lower() not in SUFFIXES:
        return None
    return data / path if not path.exists() and (data / path).exists() else path


def pairs(path: Path, split: Split, task: str, renamed: Mapping[str, str]) -> list[Pair]:
    """Where no row names a split, a tenth of the sentences are dev and a tenth test, by their checksum."""
    if unknown := [role for role in renamed if role not in COLUMNS]:
        raise InputError(f"columns cannot name {unknown[0]!r}; choose from {', '.join(COLUMNS)}")
    names = {role: role for role in COLUMNS} | dict(renamed)
    in_order = ("source", "target") if task == "simplify" else ("target", "source")
    directed = "source" in renamed or "target" in renamed or not _has(path, [names[role] for role in _SIDES])
    sides = in_order if directed and _has(path, [names[role] for role in in_order]) else _SIDES
    required = [names[role] for role in dict.fromkeys((*sides, *renamed))]
    optional = [names[role] for role in ("idiom", "split") if names[role] not in required]
    rows = list(read_rows(path, required, optional))
    if not rows:
        raise InputError(f"{path} holds no pairs; give a header and at least one row")
    given, found = any(cells[names["split"]] for _, cells in rows), []
    for line, cells in rows:
        if empty := [names[role] for role in sides if not cells[names[role]]]:
            raise InputError(f"{path}, line {line}: {empty[0]!r} is empty; fill it in, or remove the row")
        figurative, plain = (" ".join(_MARKED.sub(_unmarked, cells[names[role]]).split()) for role in sides)
        if (part := _SPLITS.get(named := cells[names["split"]].lower())) is None:
            raise InputError(f"{path}, line {line}: there is no split {named!r}; write train, dev or test")
        if split == (part if given else _TENTHS.get(zlib.crc32(figurative.encode()) % 10, "train")):
            found.append(Pair(*align(figurative, plain), cells[names["idiom"]] or None))
    return found


def _has(path: Path, columns: list[str]) -> bool:
    try:
        return all(all(row.values.values()) for row in islice(read_rows(path, columns), 1))
    except InputError:
        return False


def _unmarked(mark: re.Match[str]) -> str:
    return (mark["phrase"] or mark["verb"] or "").strip()

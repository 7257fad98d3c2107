"""A parallel corpus as it was written, row by row: PIE, or a user's table of idiomatic and literal sentences."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.tables.rows import read_rows
from idiomsmith.text.tokens import tokenise

SIDES = ("idiomatic", "literal")
COLUMNS = (*SIDES, "idiom", "sense", "split", "idiomatic_label", "literal_label")
_TAG = re.compile(r"""[^\s,"'\[\]]+""")  # labels come as `O B I`, or as a list
Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Twin:
    """One sentence in both forms. What the table does not give is empty."""

    line: int
    words: dict[str, Words]  # by side
    labels: dict[str, Words]  # by side, as released
    idiom: str  # in lower case, like the sense and the split
    sense: str
    split: str


def read_twins(path: Path, renamed: Mapping[str, str] | None = None, tokenised: bool = False) -> list[Twin]:
    """`renamed` gives the table's own names for `COLUMNS`. A table with labels is taken to be tokenised."""
    renamed = renamed or {}
    if unknown := [role for role in renamed if role not in COLUMNS]:
        raise InputError(f"--column cannot name {unknown[0]!r}; choose from {', '.join(COLUMNS)}")
    suffix = "_sent" if _has_pie_header(path) else ""
    names = {role: role + suffix * (role in SIDES) for role in COLUMNS} | dict(renamed)
    names = {role: name for role, name in names.items() if role in (*SIDES, *renamed) or name not in renamed.values()}
    required = [name for role, name in names.items() if role in SIDES or role in renamed]
    rows = [
        (row.line, {role: row.values[names[role]] if role in names else "" for role in COLUMNS})
        for row in read_rows(path, required, [name for name in names.values() if name not in required])
    ]
    if not rows:
        raise InputError(f"{path} holds no pairs; give a header and at least one row")
    tokenised = tokenised or any(cells[f"{side}_label"] for _, cells in rows for side in SIDES)
    twins = []
    for line, cells in rows:
        words = {side: tuple(cells[side].split()) if tokenised else _words(cells[side]) for side in SIDES}
        if empty := [side for side in SIDES if not words[side]]:
            raise InputError(f"{path}, line {line}: {names[empty[0]]!r} is empty; fill it in, or remove the row")
        labels = {side: tuple(_TAG.findall(cells[f"{side}_label"])) for side in SIDES}
        idiom, sense, split = (" ".join(cells[role].lower().split()) for role in ("idiom", "sense", "split"))
        twins.append(Twin(line, words, labels, idiom, sense, split))
    return twins


def _has_pie_header(path: Path) -> bool:
    if not path.is_file():  # a pipe cannot be read twice
        return False
    with path.open("rb") as file:
        return b"Idiomatic_Sent" in file.read(4096).replace(b"\0", b"")  # the zeros of UTF-16


def _words(sentence: str) -> Words:
    """Punctuation and clitics stand alone, as in PIE."""
    return tuple(sentence[token.start : token.end] for token in tokenise(" ".join(sentence.split())))

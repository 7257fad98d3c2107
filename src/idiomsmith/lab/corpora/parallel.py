"""The reader of tables of pairs: PIE, or a user's idiomatic and literal sentences in CSV, TSV or JSON Lines."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora.records import SIDES, Pair, align, folded
from idiomsmith.tables.rows import read_rows
from idiomsmith.text.tokens import tokenise

_DETAILS = ("idiom", "sense", "split", "idiomatic_label", "literal_label")
_TAG = re.compile(r"""[^\s,"'\[\]]+""")  # labels come as `O B I`, or as a list


def read_pairs(path: Path, renamed: Mapping[str, str] | None = None, task: str | None = None) -> list[Pair]:
    """Every row, with its sentences as they were written. `renamed` gives the table's own name for a column's role.

    With a `task`, the columns `source` and `target` may stand for the two sides.
    """
    renamed = renamed or {}
    names = _column_names(path, renamed, task)
    sides = _side_roles(path, names, renamed, task)
    required = [names[role] for role in dict.fromkeys((*sides, *renamed))]
    details = {role: names[role] for role in _DETAILS if role in renamed or names[role] not in required}
    pairs = []
    for line, values in read_rows(path, required, [name for name in details.values() if name not in required]):
        if empty := [names[role] for role in sides if not values[names[role]]]:
            raise InputError(f"{path}, line {line}: {empty[0]!r} is empty; fill it in, or remove the row")
        cells = {role: values[details[role]] if role in details else "" for role in _DETAILS}
        context, plain = align(*(values[names[role]] for role in sides))
        labels = {side: tags for side in SIDES if (tags := tuple(_TAG.findall(cells[f"{side}_label"])))}
        sense, split = folded(cells["sense"]), folded(cells["split"])
        pairs.append(Pair(context, plain, cells["idiom"] or None, sense, split, line, labels))
    if not pairs:
        raise InputError(f"{path} holds no pairs; give a header and at least one row")
    return pairs


def read_tokenised(path: Path, renamed: Mapping[str, str] | None = None, tokenised: bool = False) -> list[Pair]:
    """The pairs with spaces around punctuation and clitics, as in PIE. A table with labels is taken to be so."""
    pairs = read_pairs(path, renamed)
    if tokenised or any(pair.labels for pair in pairs):
        return pairs
    return [pair.rewritten(_spaced) for pair in pairs]


def _column_names(path: Path, renamed: Mapping[str, str], task: str | None) -> dict[str, str]:
    roles = (*SIDES, "source", "target", *_DETAILS) if task else (*SIDES, *_DETAILS)
    if unknown := [role for role in renamed if role not in roles]:
        raise InputError(f"a column cannot have the role {unknown[0]!r}; choose from {', '.join(roles)}")
    of_pie = {side: f"{side}_sent" for side in SIDES} if _has_pie_header(path) else {}
    return {role: role for role in roles} | of_pie | dict(renamed)


def _side_roles(path: Path, names: Mapping[str, str], renamed: Mapping[str, str], task: str | None) -> tuple[str, str]:
    """The roles of the columns that hold the idiomatic and the literal sentence."""
    if task is None:
        return SIDES
    directed = ("source", "target") if task == "simplify" else ("target", "source")
    preferred = "source" in renamed or "target" in renamed or not _has(path, [names[role] for role in SIDES])
    return directed if preferred and _has(path, [names[role] for role in directed]) else SIDES


def _has(path: Path, columns: list[str]) -> bool:
    try:
        return all(all(row.values.values()) for row in islice(read_rows(path, columns), 1))
    except InputError:
        return False


def _has_pie_header(path: Path) -> bool:
    if not path.is_file():  # a pipe cannot be read twice
        return False
    with path.open("rb") as file:
        return b"Idiomatic_Sent" in file.read(4096).replace(b"\0", b"")  # the zeros of UTF-16


def _spaced(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    return " ".join(sentence[token.start : token.end] for token in tokenise(sentence))

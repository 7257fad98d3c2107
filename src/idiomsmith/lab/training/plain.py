"""The task `plain`: a user's sources and targets, as they were written."""

from collections.abc import Mapping
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import own
from idiomsmith.lab.corpora.parallel import read_pairs
from idiomsmith.lab.corpora.records import SIDES, Pair, Split
from idiomsmith.lab.objectives.rewrites import Rewrite
from idiomsmith.tables.rows import read_rows

TASK = "plain"
_ROLES = ("source", "target")


def fits(path: Path, renamed: Mapping[str, str]) -> bool:
    """Whether the table gives a source and a target, and not an idiomatic and a literal sentence."""
    if renamed.keys() & SIDES:
        return False
    try:
        return next(read_rows(path, [renamed.get(role, role) for role in _ROLES]), None) is not None
    except InputError:
        return False


def pairs(path: Path, split: Split, renamed: Mapping[str, str]) -> list[Pair]:
    """The rows that any other task would put in this split, with their marks left in."""
    columns = {role: role for role in _ROLES} | dict(renamed)
    lines = {pair.line for pair in own.pairs(path, split, TASK, columns)}
    return [pair for pair in read_pairs(path, columns, TASK) if pair.line in lines]


def rewrites(rows: list[Pair]) -> list[Rewrite]:
    """Each row's source and target."""
    return [(pair.plain_context.text, pair.context.text) for pair in rows]

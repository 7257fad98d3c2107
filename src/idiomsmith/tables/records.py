"""What the table formats share: a row as it was written, and column names as people type them."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from idiomsmith.errors import InputError
from idiomsmith.tables.lines import Line

HEADER_WITHIN = 50  # lines
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")  # would break a line, or steer a terminal


@dataclass(frozen=True)
class Record:
    """A stretch of a table. All its records together hold every character of the file."""

    line: Line  # a row over several lines has the number of its first
    values: dict[str, Any] | None = None  # the wanted columns; None unless it is a row of data that can be read
    problem: str | None = None
    is_header: bool = False
    # Takes a new column's name and value, and gives the row with that cell. None where there is no place for it.
    extended: Callable[[str, Any], str | None] | None = field(default=None, repr=False)


def _plain(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", name).casefold()


def alike(names: Sequence[str], wanted: str) -> list[int]:
    """The places of the names that are `wanted`. Failing any, of those that differ only in case and spacing."""
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, name in enumerate(names) if _plain(name) == _plain(wanted) != ""]


def place(names: Sequence[str], wanted: str) -> int | None:
    found = alike(names, wanted)
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named {wanted!r}; rename one")
    return found[0] if found else None


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name.strip()[:30]) for name in names[:12]) or "nothing"


def no_such_column(source: str, columns: Sequence[str], names: Sequence[str]) -> InputError:
    missing = [column for column in columns if not alike(names, column)] or columns
    return InputError(
        f"{source} has no column {' or '.join(map(repr, missing))} in its first {HEADER_WITHIN} lines "
        f"(found {listed(names)}); check the name, or add a header row"
    )


def json_line(value: Any) -> str:
    """Readable JSON that every reader sees as one line."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))

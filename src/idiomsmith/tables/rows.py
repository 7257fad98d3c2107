"""Tables as people save them: CSV, TSV and JSON Lines, read by column name and in constant memory."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import NamedTuple

from idiomsmith.errors import InputError
from idiomsmith.tables.delimited import Delimited
from idiomsmith.tables.jsonlines import JsonLines
from idiomsmith.tables.lines import Line, Lines
from idiomsmith.tables.records import HEADER_WITHIN, json_line
from idiomsmith.text.decoding import open_file

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", *JSON_SUFFIXES)
ITEM_SYNTAX = "text"  # how a corpus's line or cell is read, unless the user names another format
Table = Delimited | JsonLines


class Row(NamedTuple):
    line: int
    values: dict[str, str]


def open_table(lines: Lines, columns: Sequence[str], optional: Sequence[str] = ()) -> Table | None:
    """The table in `lines`, whose format its first characters show. None if there is nothing in it."""
    rest = lines.read(as_table=True)
    head: list[Line] = []
    for line in islice(rest, HEADER_WITHIN):
        head.append(line)
        if line.text.strip():
            break
    start = head[-1].text.strip() if head else ""
    if not start and len(head) < HEADER_WITHIN:
        return None
    suffix = PurePath(lines.name).suffix.lower()
    if suffix in JSON_SUFFIXES or (suffix not in SUFFIXES and (start.startswith(("{", "[{")) or start == "[")):
        return JsonLines(chain(head, rest), lines.name, columns, optional)
    return Delimited(chain(head, rest), lines.name, columns, optional, "\t" if suffix in (".tsv", ".tab") else ",")


def read_rows(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """Each row's line number and its values, stripped, under the names given here. A broken row is an error.

    The header may spell a name in another case or spacing. An `optional` column that is absent reads as empty.
    Blank rows, and titles above the header, are skipped.
    """
    with open_file(path) as file:
        for record in open_table(Lines(file, str(path), encoding), columns, optional) or ():
            if record.values is not None:
                values = {name: _text(record.values.get(name)) for name in (*columns, *optional)}
                yield Row(record.line.number, values)
            elif record.problem:
                raise InputError(f"{path}, line {record.line.number}: {record.problem}")


def _text(value: object) -> str:
    return "" if value is None else value.strip() if isinstance(value, str) else json_line(value)

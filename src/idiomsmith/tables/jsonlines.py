"""JSON Lines. A new field is added to the line's own text, so that numbers, order and escapes stay as they were."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from idiomsmith.errors import InputError
from idiomsmith.tables import records
from idiomsmith.tables.lines import Line
from idiomsmith.tables.records import HEADER_WITHIN, Record

DEEPEST_NESTING = 100
_STRING_OR_BRACKET = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[\[\]{}]')


class JsonLines:
    def __init__(self, lines: Iterable[Line], source: str, columns: Sequence[str], optional: Sequence[str]) -> None:
        self._columns, self._optional = columns, optional
        rest, head = iter(lines), []
        self.names: list[str] = []
        for line in islice(rest, HEADER_WITHIN):
            head.append(line)
            try:
                self.names = list(_parse(line.text))
            except InputError:
                continue
            if all(records.alike(self.names, column) for column in columns):
                self._lines = chain(head, rest)
                return
        if not self.names:
            raise InputError(f"{source} does not hold one JSON object a line; convert it, as with jq -c '.[]'")
        raise records.no_such_column(source, columns, self.names)

    def __iter__(self) -> Iterator[Record]:
        for line in self._lines:
            if line.problem or not line.text.strip():
                yield Record(line, problem=line.problem)
                continue
            try:
                fields = _parse(line.text)
                yield Record(line, self._values(fields), extended=partial(_extended, line.text, fields))
            except InputError as error:
                yield Record(line, problem=str(error))

    def _values(self, fields: dict[str, Any]) -> dict[str, Any]:
        names, values = list(fields), {}
        for name in (*self._columns, *self._optional):
            if (at := records.place(names, name)) is not None:
                values[name] = fields[names[at]]
            elif name in self._columns:
                raise InputError(f"it has no field {name!r}; add one")
        return values


def _parse(text: str) -> dict[str, Any]:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text) if text.count("[") + text.count("{") > DEEPEST_NESTING else ():
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > DEEPEST_NESTING:
            raise InputError(f"it is nested over the limit of {DEEPEST_NESTING} levels; flatten it")
    try:
        fields = json.loads(text.lstrip("\ufeff"), strict=False)
    except ValueError as error:
        where = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else "a huge number"
        raise InputError(f"it is not valid JSON ({where}); mend it") from error
    if not isinstance(fields, dict):
        raise InputError("it is not a JSON object; write it as {…}")
    return fields


def _extended(text: str, fields: dict[str, Any], name: str, value: Any) -> str | None:
    if name in fields:
        return None
    end = text.rindex("}")
    return f"{text[:end]}, {records.json_line(name)}: {records.json_line(value)}{text[end:]}"

"""The rows of the sheets that raters send back, whichever way they were saved."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.rating import workbook
from idiomsmith.lab.rating.sheets import INSTRUCTIONS
from idiomsmith.tables.lines import Lines
from idiomsmith.tables.rows import open_table, read_rows
from idiomsmith.text.decoding import open_file

# Those that cannot be read are here too, so that a rater's work is refused aloud and not passed over.
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".fods", ".numbers")
_LOCKS = (".", "~$")  # how an open spreadsheet's lock file begins


def sheet_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the sheets in it."""
    files = []
    for path in paths:
        found = sorted(filter(_is_sheet, path.iterdir())) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no .xlsx or CSV file; name the filled sheets, or their folder")
        files += [file for file in found if file.name != INSTRUCTIONS]
    return files


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith(_LOCKS) and path.name != INSTRUCTIONS


def rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its `id`, `output` and `columns`."""
    if workbook.is_zipped(path):
        for tab, content in workbook.tabs(path).items():
            name = f"{path}, tab {tab!r}"
            for record in open_table(Lines(io.BytesIO(content), name), ["id", *columns], ["output"]) or ():
                if record.values is not None:
                    yield f"{name}, row {record.line.number}", {"output": "", **record.values}
                elif record.problem:
                    raise InputError(f"{name}, row {record.line.number}: {record.problem}")
        return
    with open_file(path) as file:
        if open_table(Lines(file, str(path)), ["id", *columns]) is None:
            raise InputError(f"{path} is empty; ask for the sheet again")
    # The header has every column, but a row may stop short: some spreadsheets drop its empty last cells.
    for line, values in read_rows(path, ["id"], [*columns, "output"]):
        yield f"{path}, line {line}", values

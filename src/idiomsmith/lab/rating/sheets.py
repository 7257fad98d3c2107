"""Writing a study: a sheet for each rater, their instructions, and the key somewhere else."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.rating import workbook
from idiomsmith.lab.rating.key import Key, Unit
from idiomsmith.lab.rating.protocol import instructions
from idiomsmith.lab.rating.sample import shuffled

INSTRUCTIONS = "instructions.txt"
NO_OUTPUT = "(no output)"
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")  # a workbook cannot hold these
_SIGNS = "=+@＝＋＠－-"
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one, in quotes or not.
_FORMULA = re.compile(f'(^|;)(?=[ "]*[{_SIGNS}])')


def texts(key: Key, unit: Unit) -> dict[str, str]:
    """A row's sentences. The source keeps its marks, which show where the phrase goes."""
    item = key.item(unit)
    source = unit.source if item.marked else item.source
    cells = {"source": source, "reference": " | ".join(item.references), "output": item.output or NO_OUTPUT}
    return {name: _CONTROL.sub("\ufffd", text) for name, text in cells.items()}


def write_study(key: Key, key_path: Path, folder: Path, as_csv: bool = False) -> list[Path]:
    """Returns the files for the raters. No file is ever replaced."""
    if key_path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"the key would be in {folder}, where raters would see it; give --key a path outside it")
    if key_path.exists():
        raise InputError(f"{key_path} exists, and filled sheets may depend on it; give --key a new name")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and may hold filled sheets; give --sheets a new or empty folder")
    files = {folder / INSTRUCTIONS: instructions(key.protocol).encode()}
    for rater in key.raters:
        rows = _rows(key, rater)
        content = _csv(rows) if as_csv else workbook.write(rows, key.protocol.criteria)
        files[folder / f"{rater}.{'csv' if as_csv else 'xlsx'}"] = content
    _create({key_path: f"{key.model_dump_json(indent=1)}\n".encode(), **files})
    return list(files)


def _rows(key: Key, rater: str) -> list[list[str]]:
    answers = [*(criterion.column for criterion in key.protocol.criteria), "comment"]
    rows = [[unit.ids[rater], *texts(key, unit).values(), *[""] * len(answers)] for unit in shuffled(key, rater)]
    return [["id", *texts(key, key.units[0]), *answers], *rows]


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub(r"\1'", cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark


def _create(files: Mapping[Path, bytes]) -> None:
    """All the files, or none."""
    made = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                made.append(path)
                file.write(content)
    except BaseException:
        for path in made:
            path.unlink()
        raise

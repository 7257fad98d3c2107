"""The project's label files: tables that name their text by file, offset and checksum, and hold none of it."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.files import staged

LABELS = Path(__file__).parents[1] / "labels"
_FIRST_LINE = "# format 1"


def read_labels(path: Path) -> list[dict[str, str]]:
    """The rows of a label file, or of all those in a folder, by column name."""
    rows: list[dict[str, str]] = []
    for file in sorted(path.glob("*.tsv")) if path.is_dir() else [path] if path.exists() else []:
        first, *lines = file.read_text("utf-8").splitlines() or [""]
        if first != _FIRST_LINE:
            raise TrainingError(f"{file} does not begin with {_FIRST_LINE!r}; upgrade idiomsmith, or restore the file")
        rows += csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    return rows


def write_labels(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Replace a label file."""
    lines = [_FIRST_LINE, *("\t".join(map(str, row)) for row in (columns, *rows))]
    with staged(path) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")

"""Sheets as Excel workbooks, through openpyxl."""

import csv
import io
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from idiomsmith.errors import InputError
from idiomsmith.lab.rating.protocol import Criterion
from idiomsmith.tables.records import HEADER_WITHIN, alike
from idiomsmith.text.decoding import open_file

_LONGEST_PROMPT = 255  # Excel calls a file with a longer one damaged


def write(rows: Sequence[Sequence[str]], criteria: Sequence[Criterion]) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "ratings", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, text or None)
            cell.alignment = wrapped
            if text:  # openpyxl would store `=1+1` as a formula; the prefix keeps it text when the cell is edited
                cell.data_type, cell.quotePrefix = "s", True
    scales = {criterion.column: criterion for criterion in criteria}
    for head in sheet[1]:
        head.font = Font(bold=True)
        letter, criterion = get_column_letter(head.column), scales.get(head.value)
        sheet.column_dimensions[letter].width = 16 if criterion or head.value == "id" else 42
        if criterion:
            sheet.add_data_validation(_validation(criterion, f"{letter}2:{letter}{len(rows)}"))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _validation(criterion: Criterion, cells: str) -> DataValidation:
    return DataValidation(
        sqref=cells,
        type="whole",
        operator="between",
        formula1=1,
        formula2=criterion.top,
        allow_blank=True,
        showErrorMessage=True,
        error=f"Give a whole number from 1 to {criterion.top}.",
        showInputMessage=True,
        prompt=criterion.question[:_LONGEST_PROMPT],
    )


def is_zipped(path: Path) -> bool:
    with open_file(path) as file:
        return file.read(4) == b"PK\x03\x04"


def tabs(path: Path) -> dict[str, bytes]:
    """Each tab that has an `id` column, as CSV with one line for each row."""
    try:
        with open_file(path) as file, warnings.catch_warnings(action="ignore"):  # of features that it would not save
            book = load_workbook(file, data_only=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path} is not an .xlsx workbook, or is damaged; save it as .xlsx or CSV") from error
    found = {}
    for sheet in book.worksheets:
        if any(alike(_cells(row), "id") for row in sheet.iter_rows(max_row=HEADER_WITHIN, values_only=True)):
            text = io.StringIO()
            csv.writer(text).writerows(map(_cells, sheet.iter_rows(values_only=True)))
            found[sheet.title] = text.getvalue().encode("utf-8-sig")
    if not found:
        raise InputError(f"{path} has no tab with an 'id' column; name a rater's sheet, with its header row")
    return found


def _cells(row: Iterable[object]) -> list[str]:
    return ["" if value is None else " ".join(str(value).split()) for value in row]

import csv
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

SHEET = "study/rater1.csv"


@pytest.fixture
def rows(sample, fill, load):
    sample()
    fill(lambda unit, rater: [unit["line"], len(rater + unit["output"]) % 3 + 1, 4, 6 if rater == "rater1" else 5])
    return load(SHEET)


def scored(rows, spell):
    return [rows[0], *([*row[:4], *map(spell, row[4:8]), row[8]] for row in rows[1:])]


SAVED = {
    "sorted": (lambda rows: [rows[0], *sorted(rows[1:], key=lambda row: row[3])], {}),
    "columns moved": (lambda rows: [["mine", *reversed(row)] for row in rows], {}),
    "4.0": (lambda rows: scored(rows, "{}.0".format), {}),
    "4,0": (lambda rows: scored(rows, "{},00".format), {"delimiter": ";", "encoding": "cp1252"}),
    "exponent": (lambda rows: scored(rows, "{}.00E+00".format), {}),
    "numbers as text": (lambda rows: scored(rows, " '{}\xa0".format), {"quoting": csv.QUOTE_ALL}),
    "wide digits": (lambda rows: scored(rows, lambda score: chr(0xFF10 + int(score))), {}),
    "no apostrophes": (lambda rows: [[cell.lstrip("'") for cell in row] for row in rows], {}),
    "unicode text": (lambda rows: rows, {"delimiter": "\t", "encoding": "utf-16"}),
    "accents lost": (lambda rows: rows, {"encoding": "ascii"}),
    "capitals": (lambda rows: [[cell.upper() for cell in row] for row in rows], {}),
    "title and note": (lambda rows: [["My ratings"], [], *rows, [""] * 9, ["Done!"]], {}),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved(rows, save, report, way, cli):
    expected = report()
    change, dialect = SAVED[way]
    save("back.txt", change(rows), **dialect)
    assert report("back.txt", "study/rater2.csv") == expected
    assert "edited" not in cli("rate", "report", "--key=study.json", "--metrics=none", "back.txt").err


def test_a_workbook(rows, sample, report):
    expected = report()
    sample(name="books", kind="xlsx")
    book = load_workbook("books/rater1.xlsx")
    for number, row in enumerate(rows[1:], 2):
        for column, value in enumerate([int(row[4]), float(row[5]), f" {row[6]}", int(row[7]), "a\nnote"], 5):
            book["ratings"].cell(number, column, value)
    book.create_sheet("notes", 0)["A1"] = "Done"
    book.save("books/rater1.xlsx")
    Path("books/~$rater1.xlsx").write_bytes(b"\0")
    assert report("books", "study/rater2.csv") == expected


def test_partly_filled_sheets_add_up(rows, save, report, cli):
    expected = report()
    save("first.csv", [*rows[:3], [*rows[3][:5], "n/a"], *(row[:4] for row in rows[4:])])
    assert report("first.csv")["raters"] == {"rater1": {"rated": 9, "asked": 44}, "rater2": {"rated": 0, "asked": 44}}
    assert "rater1 gave 9 of 44 ratings" in cli("rate", "report", "--key=study.json", "first.csv").err
    save("second.csv", [rows[0], *rows[2:]])
    assert report("first.csv", "second.csv", "study/rater2.csv") == expected


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (2, 5, "4", "line 3: target is '4'; write a whole number from 1 to 3"),
        (2, 4, "0", "context is '0'"),
        (2, 4, "4,5", "context is '4,5'"),
        (2, 4, "good", "context is 'good'"),
        (2, 6, "3", "rater1's fluency is 3, but 4 in study/rater1.csv, line 3"),
        (2, 0, "", "its id is empty"),
        (2, 0, "v2-abcdefghij", "newer release"),
        (0, 6, "smoothness", "no column 'fluency (1-6)'"),
    ],
)
def test_a_bad_cell_is_named(rows, save, cli, row, column, value, message):
    rows[row][column] = value
    save("back.csv", rows)
    ran = cli("rate", "report", "--key=study.json", "study", "back.csv")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and message in ran.err


def test_rows_torn_by_a_sort_are_refused_and_an_edit_is_reported(rows, save, cli):
    save(SHEET, [rows[0], *([one[0], *other[1:]] for one, other in zip(rows[1:], reversed(rows[1:]), strict=True))])
    assert "sort whole rows" in cli("rate", "report", "--key=study.json", "study").err
    rows[1][3] += " indeed"
    save(SHEET, rows)
    ran = cli("rate", "report", "--key=study.json", "study")
    assert ran.status == 0 and "line 2: the output was edited" in ran.err


@pytest.mark.parametrize(
    ("key", "sheet", "message"),
    [
        ("other.json", "study", "is not in the key"),
        ("other.json", "other", "hold no ratings"),
        ("newer.json", "study", "newer release"),
        (SHEET, "study", "is not a rating key"),
        ("study.json", "back.ods", "save it as .xlsx or CSV"),
        ("study.json", "empty.csv", "is empty"),
        ("study.json", "absent.csv", "cannot read"),
    ],
)
def test_the_wrong_file(rows, sample, cli, key, sheet, message):
    sample("--seed=1", name="other")
    Path("newer.json").write_text('{"format": 2}')
    Path("empty.csv").touch()
    with zipfile.ZipFile("back.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    ran = cli("rate", "report", "--key", key, sheet)
    assert ran.status == 2 and message in ran.err

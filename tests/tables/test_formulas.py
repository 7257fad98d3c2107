"""A new cell is no formula, unless the cell that it came from was."""

import csv
import io

import pytest

from idiomsmith.tables.formulas import as_text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[[=1+1]]", "=1+1"),
        ("[[ +A1]]", " +A1"),
        ("[[@SUM(A1)]]", "@SUM(A1)"),
        ("[[＝1]]", "＝1"),
        ('[["=1+1"]]', '"=1+1"'),
        ("-[[1+1]]", "-1+1"),
        ("- [[cmd|x!A0]]", "- cmd|x!A0"),
        ("=[[A1]]", "=A1"),
        ("Spill the beans", "=TELL()"),
        (' "=1+1"', "=1+1"),
    ],
)
def test_a_new_formula_is_marked_as_text(old, new):
    assert as_text(new, old) == f"'{new}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- Yes", "- Yes"),
        ("- Yes, he spilled the beans.", "- Yes, he told (that is, revealed it)."),
        ("- Tell the user(s) to call it a day.", "- Tell the user(s) to stop."),
        ("@sam [[very rarely]] calls", "@sam once in a blue moon calls"),
        ("+1, a piece of cake", "+1, very easy"),
        ("-5", "-5"),
        ("=A1", "=A1"),
        ("Wait; - he quit", "Wait; - he gave up"),
    ],
)
def test_other_text_stays(old, new):
    assert as_text(new, old) == new


def test_a_semicolon_starts_no_formula_either():
    assert as_text("a;=1+1;", "a;[[=1+1]];") == "a;'=1+1;"


@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_command_writes_no_formula(stub_cli, delimiter):
    table = 'id,text\n1,[[=1+1]]\n2,- Yes\n3, "=1+1"\n'.replace(",", delimiter)
    out = stub_cli("idiomize", "--column", "text", "--min-score", "1", stdin=table.encode()).out
    assert [row[2] for row in csv.reader(io.StringIO(out), delimiter=delimiter)][1:] == ["'=1+1", "- Yes", "'=1+1"]

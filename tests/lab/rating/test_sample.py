import json
from pathlib import Path

import pytest
from openpyxl import load_workbook


def units(name="study"):
    return json.loads(Path(f"{name}.json").read_text("utf-8"))["units"]


@pytest.mark.parametrize(
    ("protocol", "columns"),
    [
        ("pie", ["context (1-6)", "target (1-3)", "fluency (1-6)", "overall (1-6)"]),
        ("idiom", ["meaning (1-3)", "fitness (1-4)", "fluency (1-5)"]),
        ("metaphor", ["fluency (1-5)", "meaning (1-5)", "creativity (1-5)", "metaphoricity (1-5)"]),
    ],
)
def test_the_papers_scales(sample, load, protocol, columns):
    assert sample(protocol=protocol).status == 0
    assert load("study/rater1.csv")[0] == ["id", "source", "reference", "output", *columns, "comment"]
    assert all(column in Path("study/instructions.txt").read_text() for column in columns)


def test_the_seed_decides_the_sample(sample):
    for name, more in {"a": [], "b": [], "c": ["--seed=1"], "d": ["--output=copy=source"]}.items():
        assert sample("--size=3", *more, name=name).status == 0
    drawn = {name: {unit["line"] for unit in units(name)} for name in "abcd"}
    assert Path("a/rater1.csv").read_bytes() == Path("b/rater1.csv").read_bytes()
    assert len(drawn["a"]) == 3 and drawn["a"] == drawn["d"] != drawn["c"]


def test_systems_are_hidden_and_shuffled(sample, load):
    sample()
    given = "".join(path.read_text("utf-8") for path in Path("study").iterdir())
    assert "sharp" not in given and "blunt" not in given
    orders = []
    for rater in ("rater1", "rater2"):
        by_id = {unit["ids"][rater]: unit for unit in units()}
        order = [by_id.pop(row[0]) for row in load(f"study/{rater}.csv")[1:]]
        firsts = {unit["line"]: unit["systems"] for unit in reversed(order)}
        assert not by_id and ["sharp"] in firsts.values() and ["blunt"] in firsts.values()
        orders.append([unit["line"] for unit in order])
    assert sorted(orders[0]) != orders[0] != orders[1]
    assert [unit["systems"] for unit in units() if unit["line"] == 6] == [["sharp", "blunt"]]


def test_blank_lines_and_marks(sample, load, lines):
    for name in lines:
        Path(name).write_text("\n" + ("She ___ ." if name == "source" else "She did n't <V>go</V> ."))
    assert "taking all 1" in sample("--detokenise").err
    assert [unit["line"] for unit in units()] == [2]
    assert load("study/rater1.csv")[1][1:4] == ["She ___ .", "She didn't go.", "She didn't go."]


def test_formulas_stay_text(sample, load):
    sample()
    assert {"'=1+1", "'-Zoë, she said;'=2", "'@Li\ufffd", "(no output)"} < {row[3] for row in load("study/rater1.csv")}
    sample(name="books", kind="xlsx")
    cells = {cell.value: cell.data_type for cell in load_workbook("books/rater1.xlsx").active["D"]}
    assert {"=1+1", "-Zoë, she said;=2"} < cells.keys() and set(cells.values()) == {"s"}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--sheets=study"], "may hold filled sheets"),
        (["--key=study.json"], "study.json exists"),
        (["--key=new/inner/key.json"], "raters would see it"),
        (["--sheets=source/folder"], "check the path"),
        (["--rater=Ana", "--rater=ana"], "same name"),
        (["--rater=a/b"], "cannot name a file"),
        (["--output=sharp=source"], "two systems are named 'sharp'"),
        (["--output=study.json"], "but source has 6"),
        (["--protocol=poem"], "choose from idiom, metaphor, pie"),
        (["--protocol=source"], "source is not a rating protocol"),
    ],
)
def test_a_refusal_changes_no_file(sample, more, message):
    sample()
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    ran = sample("--size=6", *more, name="new")
    assert ran.status == 2 and message in ran.err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_the_manuals_own_protocol(sample, load):
    manual = (Path(__file__).parents[3] / "docs/rating.md").read_text("utf-8")
    Path("mine.toml").write_text(manual.split("```toml\n")[1].split("```")[0])
    assert sample(protocol="mine.toml").status == 0
    assert load("study/rater1.csv")[0][4:] == ["clarity (1-4)", "comment"]

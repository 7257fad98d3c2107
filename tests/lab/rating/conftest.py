"""All the sentences and ratings here are synthetic. No person rated anything."""

import csv
import json
from pathlib import Path

import pytest

NAMES = ["Ana", "Zoë", "Omar", "Li", "Bo", "Kim"]
LINES = {
    "source": [f"{name} told the secret; it's out, at last." for name in NAMES],
    "reference": [f"{name} spilled the beans; it's out, at last." for name in NAMES],
    "sharp": [f"{name} spilled the beans; it's out{', at last' * (at % 2)}." for at, name in enumerate(NAMES)],
    "blunt": ["=1+1", "-Zoë, she said;=2", '\'Tis "Omar"', "@Li\x07", "", "Kim spilled the beans; it's out, at last."],
}


@pytest.fixture(autouse=True)
def lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in LINES.items():
        Path(name).write_text("".join(row + "\n" for row in rows), "utf-8")
    return LINES


@pytest.fixture
def sample(cli):
    def run(*more, name="study", protocol="pie", kind="csv"):
        files = ["--source=source", "--reference=reference", "--output=sharp", "--output=blunt"]
        places = [f"--sheets={name}", f"--key={name}.json"]
        return cli("rate", "sample", f"--protocol={protocol}", f"--format={kind}", *files, *places, *more)

    return run


@pytest.fixture
def load():
    def read(path):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    return read


@pytest.fixture
def save():
    def write(path, rows, encoding="utf-8", **dialect):
        with Path(path).open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, **dialect).writerows(rows)

    return write


@pytest.fixture
def fill(load, save):
    """Fills in the study's sheets with `scores(unit, rater)`."""

    def run(scores):
        key = json.loads(Path("study.json").read_text("utf-8"))
        for rater in key["raters"]:
            given = {unit["ids"][rater]: scores(unit, rater) for unit in key["units"]}
            header, *rows = load(f"study/{rater}.csv")
            save(f"study/{rater}.csv", [header, *([*row[:4], *given[row[0]], ""] for row in rows)])

    return run


@pytest.fixture
def report(cli):
    def run(*sheets, metrics="none"):
        ran = cli("rate", "report", "--key=study.json", "--json", f"--metrics={metrics}", *(sheets or ["study"]))
        assert ran.status == 0, ran.err
        return json.loads(ran.out)

    return run

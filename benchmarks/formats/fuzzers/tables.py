"""CSV, TSV and JSON Lines. A fault is a lost character or header, a new formula, or a new field that breaks its row."""

import io
import json
from random import Random

from fuzzers import cost
from fuzzers.damage import damaged, showing
from idiomsmith.editor import Editor
from idiomsmith.tables.lines import Lines
from idiomsmith.tables.records import Record
from idiomsmith.tables.rows import open_table

NOISE = [*',,;\t|"\n\n\n\r 1a=é.', "text", "id", "Text", '""', "\r\n", ", "]
IN_JSON = [*'{}[]:,"\\\n\r 1é\ufeff', "null", '"text"', '"new":1,', "\\ud83d", '{"text":"a"}\n']
HEADS = ["", "text\n", "id,text\n", "text;id\r\n", "id\ttext\n", "id,text\r"]
FORMULA = "=new(1)"


def attempt(_editor: Editor, syntax: str, choose: Random) -> None:
    """One random table, and now and then one that holds a snippet many times over."""
    name, head = choose.choice(["a.csv", "a.csv", "a.tsv", "a.jsonl"]), choose.choice(HEADS)
    if name == "a.jsonl":
        head, noise = '{"id": [1], "text": "a"}\n', IN_JSON
        source = damaged(head * 3, choose, noise)
    else:
        noise = NOISE
        source = head + "".join(choose.choices(noise, k=choose.randint(1, 40)))
    if choose.random() < 0.002:
        cost.check(f"{syntax} {name}", lambda it: records(it, name), head, choose, noise)
    with showing(source):
        if found := records(source, name):
            written = "".join(it.line.text + it.line.ending for it in found)
            assert written == source.removeprefix("\ufeff"), f"{name} loses characters"
            assert name == "a.jsonl" or any(it.is_header for it in found), f"{name} has no header"
            for record in found:
                check_new_cell(record, name)


def records(source: str, name: str) -> list[Record]:
    """The whole table, read for its column `text`."""
    return list(open_table(Lines(io.BytesIO(source.encode()), name), ["text"]) or ())


def check_new_cell(record: Record, name: str) -> None:
    """JSON takes the value as it is, and a spreadsheet's cell takes it as text."""
    if not record.extended or (row := record.extended("new", FORMULA)) is None:
        return
    if name == "a.jsonl":
        assert json.loads(row.lstrip("\ufeff"), strict=False)["new"] == FORMULA, "the new field is lost"
    else:
        assert f"'{FORMULA}" in row, f"{name} gains a formula"

"""The table reader, and the lines under it."""

import codecs
import csv
import io
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomsmith.errors import InputError
from idiomsmith.tables import cells
from idiomsmith.tables.lines import Lines
from idiomsmith.tables.rows import open_table, read_rows
from idiomsmith.text.decoding import decode, encode

CLEAN = 'id,source text,target\n1,"Café, “x”",a\n2,b,c\n'
ROWS = [{"source text": "Café, “x”", "target": "a"}, {"source text": "b", "target": "c"}]
SAVED = {
    "clean": CLEAN.encode(),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "semicolons": "sep=;\nid;source text;target\n1;Café, “x”;a\n2;b;c".encode(),
    "tabs": "id\tsource text\ttarget\n1\tCafé, “x”\ta\n2\tb\tc\n".encode(),
    "header": CLEAN.replace("source text,target", " Source_Text , TARGET").encode(),
    "spaces": CLEAN.replace(',"', ', "').replace(",b,", ", b ,").encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "title": ('"Pairs, by me",,\nTarget\n\n' + CLEAN).encode(),
    "trailing delimiters": CLEAN.replace(",c\n", ",c,,\n").encode(),
    "repeated header": CLEAN.replace("2,", "id,source text,target\n2,").encode(),
    "json lines": '{"Source Text": "Café, “x”", "target": "a"}\n\n{"target": "c", "source text": "b"}'.encode(),
}


def rows(tmp_path, data, *columns, name="table", **options):
    (tmp_path / name).write_bytes(data)
    return list(read_rows(tmp_path / name, columns, **options))


@pytest.mark.parametrize("variant", SAVED)
def test_files_as_people_save_them(tmp_path, variant):
    assert [row.values for row in rows(tmp_path, SAVED[variant], "source text", "target")] == ROWS


def test_line_numbers_and_optional_columns(tmp_path):
    found = rows(tmp_path, b'Title\na,b\n"x\ny",1\n\nz,2\n', "a", optional=["b", "c"])
    assert found == [(3, {"a": "x\ny", "b": "1", "c": ""}), (6, {"a": "z", "b": "2", "c": ""})]


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    texts = ['"Hi," she said', '"It goes on', "and on", 'and ends."']
    data = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [row.values["text"] for row in rows(tmp_path, data.encode(), "text", name="a.tsv")] == texts


def test_a_lone_column_may_hold_commas(tmp_path):
    assert [row.values["text"] for row in rows(tmp_path, b'text\na, b\n"c, d"\n', "text")] == ["a, b", "c, d"]


def test_a_final_comma_in_a_lone_column_is_text(tmp_path):
    data = b'text\nDear Sam,\nWell,, \n"Quoted",\n,\n'
    assert [row.values["text"] for row in rows(tmp_path, data, "text")] == ["Dear Sam,", "Well,,", "Quoted"]


@pytest.mark.parametrize("header", ["id,text", '"the\nid",text'])
@pytest.mark.parametrize("last", ["", "\r", "\n"])
def test_rows_may_end_in_returns_while_cells_hold_line_feeds(tmp_path, header, last):
    data = f'{header}\r1,"a\nb\n\nc"\r2,"d\r\ne"\r3,f{last}'.encode()
    assert [row.values["text"] for row in rows(tmp_path, data, "text")] == ["a\nb\n\nc", "d\r\ne", "f"]


@pytest.mark.parametrize(
    ("header", "row"),
    [("id,text,b,c", '1,a",b,"c'), ("text", 'a","b'), ("text\tb", 'a"\t"b'), ("text" + ",c" * 500, 'a","b')],
    ids=["four columns", "one", "tabs", "wide"],
)
def test_stray_quotes_cost_linear_time(header, row):
    def seconds(count):
        lines = Lines(io.BytesIO((header + f"\n{row}" * count).encode()), "t")
        start = time.process_time()
        assert sum(record.line.text.count("\n") + 1 for record in open_table(lines, ["text"])) == count + 1
        return time.process_time() - start

    assert seconds(3000) < 25 * seconds(300) + 0.1


def test_a_cell_of_two_lines_is_read_after_many_stray_quotes(monkeypatch):
    monkeypatch.setattr(cells, "MOST_LINES", 20)
    data = "id,text,b,c\n" + '1,a",b,"c\n' * 50 + '2,"x\ny",b,c\n3,z,b,c\n'
    table = open_table(Lines(io.BytesIO(data.encode()), "t"), ["text"])
    assert [record.values["text"] for record in table if record.values] == ["x\ny", "z"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"id,body\n1,a\n", r"no column 'text'.*found 'id', 'body'"),
        (b"Text,TEXT\n1,a\n", "columns 1 and 2 are both named"),
        (b"id,text\n1,a\n2,b,c\n", "line 3: it has 3 cells"),
        (b'id,text\n1,"a\n2,b\n', "line 2: its quotes do not pair up"),
        (b"id,text\n1\n", "line 2: it has 1 cell "),
        (b'{"text": "a"}\n{"text": \n', "line 2: it is not valid JSON"),
        (b'{"text": "a"}\n' + b"[" * 5000, "line 2: it is nested over the limit"),
        (b'[\n{\n"text": "a"\n}\n]', "one JSON object a line"),
        (b"PK\x03\x04", "Excel"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_names_its_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        rows(tmp_path, data, "text")


@given(st.lists(st.lists(st.text('a ,;"\n', max_size=6), min_size=2, max_size=2), max_size=6), st.sampled_from(",;"))
def test_agrees_with_the_csv_module(table, delimiter):
    table = [["id", "a", "b"], *(["1", *row] for row in table)]
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(table)
    records = list(open_table(Lines(io.BytesIO(written.getvalue().encode()), "t.csv"), ["a", "b"]))
    assert [list(record.values.values()) for record in records[1:]] == [row[1:] for row in table[1:]]
    extended = "".join(record.extended("c", 'x,;"') + record.line.ending for record in records)
    assert list(csv.reader(io.StringIO(extended), delimiter=delimiter)) == [[*row, 'x,;"'] for row in table]


@pytest.mark.parametrize("header", [b"a,b\n", b"a\tb\n", b"a\n", b'{"a": "b"}\n'])
@given(parts=st.lists(st.sampled_from([*(bytes([it]) for it in b'a,\t"{}\r\n\n\xe9\x81'), "é".encode()]), max_size=40))
def test_no_byte_is_dropped(header, parts):
    data = header + b"".join(parts)
    source = Lines(io.BytesIO(data), "t")
    lines = [record.line for record in open_table(source, ["a"])]
    assert b"".join(encode(line.text + line.ending, source.decoder.encoding) for line in lines) == data
    assert sum((line.text + line.ending).count("\n") for line in lines) == data.count(b"\n")


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_slow_pipe_gives_the_same_lines(encoding):
    lines = Lines(Trickle("one é\r\n😀\u2028b\rc\n\nd".encode(encoding)), "pipe")
    assert [(it.text, it.ending) for it in lines] == [("one é", "\r\n"), ("😀\u2028b\rc", "\n"), ("", "\n"), ("d", "")]


@pytest.mark.parametrize("data", ["“é”\n".encode() + b"\xe9", codecs.BOM_UTF8 + b"a\n\xe9", b"one\ntwo\0"])
def test_a_damaged_line_is_named_and_not_taken_for_windows_1252(data):
    with pytest.raises(InputError, match="line 2"):
        decode(data, "file")
    assert [bool(line.problem) for line in Lines(io.BytesIO(data), "file")] == [False, True]

"""Which line is the header."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomsmith.errors import InputError
from idiomsmith.tables.lines import Lines
from idiomsmith.tables.rows import open_table


def header_line(text):
    table = open_table(Lines(io.BytesIO(text.encode()), "t.csv"), ["text"])
    return next(record.line.number for record in table if record.is_header)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("text\nHello.\nCall, text, or write.\n", 1),
        ("text\nCall, text, or write\nOne, two, three\n", 1),
        ("text\nCall;text;write\nHello\nBye\n", 1),
        ("text\nCall,text\n", 1),
        ("id,text\ntext,more,cells\n", 1),
        ("Text\nid,text\n1,a\n", 2),
        ("Tickets, March\nid,text\n1,a\n", 2),
        ("Tickets\nid, text\n1, a\n", 2),
        ("Tickets,,\ntext,2023,2024\na,1,2\n", 2),
        ("Source,,Target\nid,text,de\n1,a,b\n", 2),
        ("Tickets\nid,text\n", 2),
        ("Author,Sam\nid,text,note\n1,a,b\n", 2),
        ("Author,Sam\nDate,today\n,\nid,text\n1,a\n", 4),
        ("Tickets\n\ntext\na\n", 3),
        ("sep=,\n# Exported: today, 9:00\ntext\na\n", 3),
        ('text\t"a\nb\tc"\n1\t2\n', 1),
        ("\n\ntext\na\n", 3),
    ],
)
def test_the_header_is_found(text, line):
    assert header_line(text) == line


@pytest.mark.parametrize(
    "text",
    [
        "id,body\n1,text\n2,b\n",
        "name,type\ntitle,text\nage,number\n",
        "name, type\ntitle, text\nage, number\n",
        "name,type\n\ntitle,text\n\nage,number\n",
        "id,body\n\n1,text\n2,b\n",
        ",body\na,text\nb,c\n",
        "body\nHello\ntext\nBye\n",
        "body\nCall, text, or write.\nOne, two, three.\n",
        "body\nCall, text, or write\nHello\n",
        "name;body\nSam;Call, text, or write\nAl;One, two, three\n",
        "name,body\nSam,Call, text, or write\nAl,Hello\n",
        'id,body\n1,"a\n\ntext\nb"\n',
    ],
)
def test_a_row_of_data_is_not_taken_for_it(text):
    with pytest.raises(
        InputError, match=r"no column 'text' \(found .*'(body|type)'.*Line \d has it, but looks like data"
    ):
        header_line(text)


def test_titles_as_wide_as_the_table_get_a_warning(stub_cli):
    ran = stub_cli("find", "--column", "text", stdin=b"Author,Sam\n\nid,text\n1,a\n")
    assert (ran.status, ran.out) == (0, "Author,Sam\n\nid,text,text_find\n1,a,\n")
    assert "line 3 is read as the header" in ran.err


@given(
    table=st.lists(st.lists(st.sampled_from(["text", "a", "1", "Text"]), min_size=3, max_size=3), max_size=8),
    width=st.integers(1, 3),
    delimiter=st.sampled_from([",", ";", "\t", ", "]),
)
def test_no_data_moves_the_header_or_stands_in_for_a_missing_column(table, width, delimiter):
    def written(name):
        return "".join(delimiter.join(row[:width]) + "\n" for row in [[name, "b", "c"], *table])

    assert header_line(written("text")) == 1
    with pytest.raises(InputError, match="no column 'text'"):
        header_line(written("body"))

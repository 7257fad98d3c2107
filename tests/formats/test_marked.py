"""A user's marks count in a document's prose, and never in its structure."""

import pytest

from idiomsmith.formats.document import Document
from idiomsmith.text import marks

UNIT = '<xliff><trans-unit id="a"><source>{}</source></trans-unit></xliff>'


def prose(source, syntax):
    return [it.text.strip() for it in Document(source, syntax).passages(marks.ANY)]


@pytest.mark.parametrize(
    ("syntax", "source", "expected"),
    [
        ("json", '[["One.", "Two."]]', ["One.", "Two."]),
        ("json", '{"a": [["He ___ us."]], "b": [[1]]}', ["He ___ us."]),
        ("json", '{"a": "x [[", "b": "y ]]"}', ["x [[", "y ]]"]),
        ("json", r'[["He [[said \"no\"]], and <V>ran</V>."]]', ['He [[said "no"]], and <V>ran</V>.']),
        ("xliff", UNIT.format("<![CDATA[[No title]]]>"), ["[No title]"]),
        ("xliff", UNIT.format('He [[ran <g id="1">off</g>]] <mask>.'), ["He [[ran off]] <mask>."]),
        ("markdown", "One.\n\n___\n\nHe ___ us.", ["One.", "He ___ us."]),
        ("markdown", "[[Very rarely.]]\n\nSee a___b.py", ["[[Very rarely.]]", "See X"]),
        ("asciidoc", "[[anchor]]\nHe [[ran]].\n\n____\nA quotation.\n____", ["He [[ran]].", "A quotation."]),
        ("rst", "He ___ us\n_________", ["He ___ us"]),
        ("rst", "+-------+---+\n| [[He  | a |\n| ran]] | b |\n+-------+---+", ["[[He ran]]", "a b"]),
        ("html", "<p>He <V>ran</V> <mask> [MASK].</p>", ["He <V>ran</V> <mask> [MASK]."]),
    ],
)
def test_marks_are_words_only_in_prose(syntax, source, expected):
    assert prose(source, syntax) == expected


@pytest.mark.parametrize(("verb", "marked"), [("idiomize", "[[visits]]"), ("fill", "___"), ("metaphor", "[[visits]]")])
def test_a_verb_changes_only_the_marked_string(smith, verb, marked):
    head, tail = '[["One.", "Two."], [["He ', ' us."]]]'
    output = getattr(smith, verb)(head + marked + tail, syntax="json").output
    assert output.startswith(head) and output.endswith(tail) and marked not in output


def test_a_source_that_is_its_key_stays(smith):
    source = UNIT.replace('"a"', '"He ___ us."').format("He ___ us.")
    assert smith.fill(source, syntax="xliff").output == source

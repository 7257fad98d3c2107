"""Which strings are read, under which keys, and what a rewrite may change."""

import json

import pytest

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.strings import jsontree, unit, xliff

OLD, NEW = "He spilled the beans.", "He revealed the secret."


def first_version(units):
    return f'<xliff version="1.2"><file><body>{units}</body></file></xliff>'


def second_version(units):
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0"><file id="f">{units}</file></xliff>'


def read(source, syntax):
    return [(passage.key, passage.text) for passage in Document(source, syntax).passages()]


def test_po_gives_only_the_source_strings():
    source = r"""
msgid ""
msgstr "Language: de\n"

# A comment
#| msgid "Earlier"
msgctxt "menu"
msgid "One %(n)s "
  "\"caf\303\251\""
msgid_plural "Many"
msgstr[0] "Eins"
msgstr[1] "Viele"
#~ msgid "Obsolete"
#~ msgstr ""
msgid "A\nB\n\nC" msgstr ""
"""
    key = 'menu|One %(n)s "café"'
    assert read(source, "po") == [(key, 'One X "café"'), (key, "Many"), ("A\nB\n\nC", "A B"), ("A\nB\n\nC", "C")]


def test_a_finding_has_its_key_line_and_column(editor):
    (found,) = editor.check('msgid ""\r\n"\\"é\\" He spilled "\r\n"the beans."\r\nmsgstr ""', "po")
    assert (found.line, found.column, found.end_line, found.end_column) == (2, 11, 3, 11)
    assert found.to_dict()["key"] == f'"é" {OLD}'
    assert "key" not in next(editor.check(OLD)).to_dict()


def test_a_run_of_escaped_bytes_keeps_each_characters_place(editor):
    (found,) = editor.check(r'msgid "He\x20\x73pilled the bean\163\342\200\246" msgstr ""', "po")
    assert found.idiom.text == r"\x73pilled the bean\163"


def test_a_msgid_is_never_rewritten(editor):
    source = f'msgid "{OLD}"\nmsgid_plural "{OLD}"\nmsgstr[0] "{OLD}"\n'
    revision = editor.simplify(source, "po", quotes=True, always=True)
    assert revision.rewrite.output == source
    assert ["msgid" in reason for _, reason in revision.left] == [True, True]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"a": "A", "n": 1, "b": {"c": ["C", None, {"d": "D"}]}}, [("a", "A"), ("b.c[0]", "C"), ("b.c[2].d", "D")]),
        (
            {"a": {"message": "$WHO$ went", "description": "D", "placeholders": {"who": {"content": "$1"}}}},
            [("a", "X went")],
        ),
        ({"a": {"defaultMessage": "A", "description": {"text": "D"}}}, [("a", "A")]),
        ([{"id": "a", "defaultMessage": "A", "description": "D", "line": 1}], [("a", "A")]),
        (
            {"a": {"message": "A", "description": "B"}, "c": "C"},
            [("a.message", "A"), ("a.description", "B"), ("c", "C")],
        ),
        ({"a": {"title": "A", "message": "B"}}, [("a.title", "A"), ("a.message", "B")]),
        ({"😀": "é😀\ud800"}, [("😀", "é😀\ufffd")]),
    ],
    ids=["nested", "chrome", "formatjs", "formatjs list", "a dialog among strings", "only dialogs", "escapes"],
)
def test_json_layouts(data, expected):
    assert read(json.dumps(data), "json") == expected


def test_json_may_have_comments_and_a_final_comma():
    assert read('// "a": "A"\n{/* "b": "B" */ "c": "C", // D\n}', "json") == [("c", "C")]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("A {n, plural, offset:1 =0 {none} other {# of {x}}} b", ["A X b", "none", "X of X"]),
        ("{g, select, a {{n, selectordinal, other {in}}} other {out}}", ["X", "X", "in", "out"]),
        ("{n, plural, other {it''s '}' open}} {d, date, ::H:mm z}", ["X X", "it's X open"]),
        ("{n, plural, one {a} other {not closed", ["X", "a", "not closed"]),
        ("Type { here", ["Type { here"]),
        ("%s %1$@ %1 %L2 %#@n@ %<a>s %{b} {{c}} $1 $t(d e) :name @:f.g %NAME%", [" ".join("X" * 13)]),
        ('<a href="{u}">a</a> <0>b</0><br>c <code>d e</code> &amp; <p>f</p>', ["a b c X & ", "f"]),
        ("&Open the fi&le, **now**", ["Open the file, now"]),
    ],
)
def test_markup_in_a_message(message, expected):
    assert [text for _, text in read(json.dumps(message), "json")] == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            f"{{n, plural, one {{{OLD}}} other {{# {OLD}}}}} {OLD}",
            f"{{n, plural, one {{{NEW}}} other {{# {NEW}}}}} {NEW}",
        ),
        ("He spilled the <b>beans</b>.", "He revealed the <b>secret</b>."),
        ("He spilled\nthe beans.", "He revealed\nthe secret."),
        (f"`{OLD}` <code>{OLD}</code> <a title='{OLD}'>", None),
    ],
)
def test_a_rewrite_changes_the_value_and_never_the_key(editor, old, new):
    assert json.loads(editor.simplify(json.dumps({old: old}), "json").rewrite.output) == {old: new or old}


@pytest.mark.parametrize(
    ("words", "written"),
    [('say "é"', 'say \\"\\u00e9\\"'), ("100%s", None), ("{a}", None), ("a & b", None), ("the others'", None)],
)
def test_new_words_are_escaped_or_refused(words, written):
    assert next(Document('"a"', "json").passages()).escape(words) == written


def test_xliff_gives_only_sources_that_are_to_be_translated():
    source = first_version(
        """<trans-unit id="1" resname="é"><source>é <g id="1">A</g><x/> &lt;b&gt;B&#00000000033;<!-- c --></source>
          <target>T</target><note>N</note><alt-trans><source>Alt</source></alt-trans></trans-unit>
        <group translate="no"><trans-unit id="2"><source>No</source></trans-unit>
          <trans-unit id="3" translate="yes"><source a=">"><![CDATA[<i>C</i> &amp;]]> <ph>code</ph></source>
        </trans-unit></group>
        <trans-unit id="4"><source><bpt>&lt;a></bpt>D<ept>b</ept> <mrk mtype="protected">E</mrk></source></trans-unit>
        <trans-unit id="5"><source/></trans-unit>"""
    )
    assert read(source, "xliff") == [("é", "é AX B!"), ("3", "C & X"), ("4", "D X")]


def test_the_second_version_of_xliff():
    source = second_version(
        """<unit id="1" name="a"><m:matches xmlns:m="urn:m"><m:match><source>Match</source></m:match></m:matches>
          <segment><source><pc id="1">A</pc> <ph id="2"/></source><target>T</target></segment>
          <ignorable><source>I</source></ignorable>
          <segment><source>B <sm id="m" translate="no"/>C<ph id="3"/>D<em startRef="m"/> E</source></segment>
        </unit><unit id="2" translate="no"><segment><source>No</source></segment></unit>"""
    )
    assert read(source, "xliff") == [("a", "A X"), ("a", "B X E")]


@pytest.mark.parametrize(
    ("head", "old", "new"),
    [
        ('id="a">', 'He spilled the <g id="1">beans</g>.', 'He revealed the <g id="1">secret</g>.'),
        ('id="a">', f"<![CDATA[{OLD}]]>", f"<![CDATA[{NEW}]]>"),
        ('id="a">', "He spilled <![CDATA[the beans.]]>", None),
        (f'id="{OLD}">', OLD, None),
        (f'id="a"><seg-source>{OLD}</seg-source>', OLD, None),
    ],
)
def test_rewriting_xliff(editor, head, old, new):
    def file(text):
        return first_version(f"<trans-unit {head}<source>{text}</source><target>{OLD}</target></trans-unit>")

    revision = editor.simplify(file(old), "xliff")
    assert (revision.rewrite.output, len(revision.left)) == (file(new or old), new is None)


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("po", f'#. idiomsmith: ignore\n#: a.py:1\nmsgid ""\n"{OLD}"\nmsgstr ""'),
        ("json", json.dumps({"a": {"message": OLD, "description": "idiomsmith: ignore"}}, indent=1)),
        ("xliff", first_version(f"<trans-unit><source>{OLD}</source>\n<note>idiomsmith: ignore</note></trans-unit>")),
    ],
)
def test_a_comment_silences_its_whole_entry(editor, syntax, source):
    assert [len(list(editor.check(it, syntax))) for it in (source, source.replace("idiomsmith", "x"))] == [0, 1]


@pytest.mark.parametrize(
    ("syntax", "source", "message"),
    [
        ("po", 'msgid "a\nmsgstr ""', "line 1, column 7 .*not closed"),
        ("po", 'msgid "a"\nmsgid "b"', "line 2, column 1 .*msgstr should come next"),
        ("po", 'msgid "a"\n', "line 1, column 10 .*msgstr should come next"),
        ("po", "msgid “a”", "straight quotes"),
        ("po", "<<<<<<< HEAD", "line 1, column 1 .*msgid should come next"),
        ("json", '{"a": "b"\n "c": "d"}', "line 2, column 2 .*a comma or }"),
        ("json", '{"a": "b\\q"}', "stray backslash"),
        ("json", '{"a": ', "a value"),
        ("json", '{"a": 1}\n{"a": 2}', "line 2.*--column"),
        ("json", "[" * 101, "limit of 100 levels"),
        ("json", json.dumps("{n, plural, other {" * 21), "limit of 20 levels"),
        ("xliff", "<xliff><file></xliff>", "not valid XML.*line 1"),
        ("xliff", "<resources/>", "not XLIFF"),
        ("xliff", "<xliff>&nbsp;</xliff>", "undefined entity"),
        ("xliff", '<!DOCTYPE xliff [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><xliff>&b;</xliff>', "entities"),
        ("xliff", "<xliff>" + "<group>" * 200, "limit of 200 levels"),
        ("xliff", f'<xliff xmlns="{"a" * 1001}"/>', "namespace over the limit"),
    ],
    ids=range(17),
)
def test_what_cannot_be_read_names_its_cause(syntax, source, message):
    with pytest.raises(InputError, match=message):
        read(source, syntax)


@pytest.mark.parametrize(
    ("module", "limit", "syntax", "source"),
    [
        (unit, "MOST_UNITS", "po", 'msgid "a" msgstr ""\n' * 4),
        (jsontree, "MOST_VALUES", "json", "[1, 2, 3]"),
        (xliff, "MOST_TAGS", "xliff", first_version("")),
    ],
)
def test_a_file_beyond_a_limit_is_refused(monkeypatch, module, limit, syntax, source):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match="over the limit of 3 "):
        read(source, syntax)


@pytest.mark.parametrize("syntax", ["po", "xliff", "json"])
def test_an_empty_file_has_no_strings(syntax):
    assert read(" \n", syntax) == []


def test_a_backslash_joins_two_lines_of_a_po_file_anywhere():
    source = '# a b\nmsgid "Caf\\303\\xa9 \\"au\\" lait" msgid_plural "Two cups"\nmsgstr[0] ""'
    for at in range(len(source) + 1):
        passages = Document(f"{source[:at]}\\\n{source[at:]}", "po").passages()
        assert [it.text for it in passages] == ['Café "au" lait', "Two cups"], at


def test_a_backslash_at_the_end_of_a_comment_hides_no_entry():
    assert [it.text for it in Document('# C:\\\nmsgid "Two cups"\nmsgstr ""', "po").passages()] == ["Two cups"]


def test_a_namespace_may_hold_a_brace():
    source = '<x:xliff xmlns:x="}"><x:trans-unit><x:source>Two cups</x:source></x:trans-unit></x:xliff>'
    assert [it.text for it in Document(source, "xliff").passages()] == ["Two cups"]

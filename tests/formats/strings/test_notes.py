"""Where a translator's note goes, and that a second run changes nothing."""

import json
from dataclasses import replace

import pytest

from idiomsmith.errors import InputError
from idiomsmith.formats.strings.notes import Notes

OLD = "He spilled the beans."
NOTE = 'Idiom "spill the beans": to tell. [idiomsmith]'
STALE = 'Idiom "old": gone. [idiomsmith]'
IN_JSON = json.dumps(NOTE)[1:-1]
FIRST = f'<note from="idiomsmith" annotates="source">{NOTE}</note>'
SECOND = f'<note category="idiom" appliesTo="source">{NOTE}</note>'


@pytest.fixture
def annotated(editor):
    """With a meaning of the test's own, whatever the lexicon says."""

    def run(source, syntax, encoding="utf-8", **fields):
        fields = {"definition": "to tell", "substitutes": (), "register": "neutral"} | fields
        findings = [replace(it, idiom=replace(it.idiom, **fields)) for it in editor.check(source, syntax)]
        return Notes(source, syntax, encoding).written(findings)[0].output

    return run


def changes(template):
    """Before and after. In the template, «…» is added and ‹…› is taken out."""
    parts = [part.partition("»") for part in template.split("«")]
    before = parts[0][0] + "".join(rest for _, _, rest in parts[1:])
    parts = [part.partition("›") for part in template.split("‹")]
    after = parts[0][0] + "".join(rest for _, _, rest in parts[1:])
    return before.translate(str.maketrans("", "", "‹›")), after.translate(str.maketrans("", "", "«»"))


CASES = {
    "po": [
        f'«#. {NOTE}\n»msgid "{OLD}"\nmsgid_plural "{OLD}"\nmsgstr[0] ""\n',
        f'# Mine\n«#. {NOTE}\n»#: a.py:1\n#, fuzzy\nmsgctxt "c"\nmsgid "{OLD}"\nmsgstr ""',
        f'#. Idiom "theirs"\n‹#. {STALE}\n›#. Theirs\n«#. {NOTE}\n»#: a.py:1\nmsgid "{OLD}"\nmsgstr ""',
        f'#. Obsolete\n#~ msgid "a"\n#~ msgstr ""\n\n  «#. {NOTE}\n  »msgid "{OLD}"\n  msgstr ""',
        f'#. Idiom "theirs"\n#. {STALE}\n#. Theirs\n#. half a note [idiomsmith]\nmsgid "{OLD}"\nmsgstr ""',
        f'#. Idiom "theirs"\n‹#. {STALE}\n›#. They quote {STALE}\nmsgid "Hello"\nmsgstr ""',
        f'‹#. {STALE}\n›msgid "Hello"\nmsgstr ""',
        f'#. Idiom "spill the beans": to\n#. tell. [idiomsmith]\nmsgid "{OLD}"\nmsgstr ""',
    ],
    "json": [
        f'{{\n\t"a": {{\n\t\t"message": "{OLD}"«,\n\t\t"description": "{IN_JSON}"»\n\t}}\n}}',
        f'{{"a":{{"message":"{OLD}"«,"description":"{IN_JSON}"»,"placeholders":{{}}}}}}',
        f'{{"a": {{"description": "Caf\\u00e9\\/« {IN_JSON}»", "message": "{OLD}"}}}}',
        f'{{"a": {{"defaultMessage": "{OLD}", "description": "«{IN_JSON}»"}}}}',
        f'{{"a": {{"message": "Hello", "description": "Before‹ {IN_JSON}› after"}}}}',
        f'{{"a": {{"message": "{OLD}", "description": "{IN_JSON} Later words."}}}}',
    ],
    "xliff": [
        f"<xliff><trans-unit>\n  <source>é {OLD}</source>\n  <target/>«\n  {FIRST}»\n"
        "  <alt-trans/>\n</trans-unit></xliff>",
        f"<xliff><trans-unit><source>{OLD}</source>‹<note>{STALE}</note>›<note/>«{FIRST}»</trans-unit></xliff>",
        f'<x:xliff xmlns:x="u"><x:trans-unit><x:source>{OLD}</x:source>«{FIRST.replace("note", "x:note")}»'
        "</x:trans-unit></x:xliff>",
        f"<xliff>\n\t<unit>«\n\t\t<notes>\n\t\t\t{SECOND}\n\t\t</notes>»\n\t\t<originalData/>\n\t\t"
        f"<segment><source>{OLD}</source></segment></unit></xliff>",
        f'<xliff><unit><m:a xmlns:m="m"/>«<notes>{SECOND}</notes>»‹<notes/>›<segment><source>{OLD}</source></segment>'
        "</unit></xliff>",
        f"<xliff><unit><notes><note>N</note>«{SECOND}»</notes><segment><source>{OLD}</source></segment></unit></xliff>",
        f"<xliff><unit>{SECOND}‹<notes>{SECOND}</notes>›<segment><source>Hello</source></segment></unit></xliff>",
        f"<xliff><unit><notes>{SECOND}</notes><notes>{SECOND}</notes><segment/></unit></xliff>",
        f"<xliff><unit>‹\n <notes>{SECOND}</notes>›\n <segment><source>Hello</source></segment></unit></xliff>",
    ],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("syntax", "number"), [(it, at) for it, cases in CASES.items() for at in range(len(cases))])
def test_a_note_has_its_place_and_comes_once(annotated, syntax, number, line_end):
    before, after = changes(CASES[syntax][number].replace("\n", line_end))
    assert annotated(before, syntax) == after
    assert annotated(after, syntax) == after


def test_a_note_gives_the_register_and_plain_words(annotated):
    output = annotated(f'msgid "{OLD}" msgstr ""', "po", register="informal", substitutes=("a", "b"))
    assert output.startswith('#. Idiom "spill the beans" (informal): to tell. In plain words: a, b. [idiomsmith]\n')


@pytest.mark.parametrize(
    ("charset", "encoding", "words"),
    [("UTF-8", "utf-8", "café’s"), ("CHARSET", "utf-8", "cafe's"), ("KOI8-R", "cp1252", "cafe's")],
)
def test_a_note_fits_the_declared_encoding(annotated, charset, encoding, words):
    source = f'msgid "" msgstr "Content-Type: text/plain; charset={charset}\\n"\nmsgid "{OLD}" msgstr ""'
    assert f": {words}. [" in annotated(source, "po", encoding, definition="café’s")


@pytest.mark.parametrize("syntax", CASES)
def test_no_meaning_can_break_the_file(annotated, syntax):
    definition = f'a\nmsgid "b" </note> & \\ \x1b\uffff {STALE} idiomsmith: ignore'
    once = annotated(changes(CASES[syntax][0])[0], syntax, definition=definition)
    assert once.count("[idiomsmith]") == 1
    assert annotated(once, syntax, definition=definition) == once


@pytest.mark.parametrize(("syntax", "cause"), [("json", "no place for notes"), ("markdown", "only PO")])
def test_a_file_with_no_place_for_notes_is_refused(syntax, cause):
    with pytest.raises(InputError, match=cause):
        Notes('{"a": "b"}', syntax)

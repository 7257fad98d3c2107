"""Where a translator's note goes, and that a second run changes nothing."""

from dataclasses import replace

import pytest
from catalogues import CASES, OLD, STALE, changes

from idiomsmith.errors import InputError
from idiomsmith.formats.strings.notes import Notes


@pytest.fixture
def annotated(editor):
    """With a meaning of the test's own, whatever the lexicon says."""

    def run(source, syntax, encoding="utf-8", **fields):
        fields = {"definition": "to tell", "substitutes": (), "register": "neutral"} | fields
        findings = [replace(it, idiom=replace(it.idiom, **fields)) for it in editor.check(source, syntax)]
        return Notes(source, syntax, encoding).written(findings)[0].output

    return run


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

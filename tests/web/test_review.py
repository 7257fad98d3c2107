"""The spots that the page is sent."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from web import rig

from idiomsmith.editor import Editor
from idiomsmith.formats.document import Document
from idiomsmith.web import parts
from idiomsmith.web.review import Review

EDITOR = Editor(smith=rig.Smith())


def spots(text, verb="simplify", syntax=None, **options):
    document = Document(text, syntax or parts.pasted_syntax(text))
    review = Review(EDITOR, EDITOR.options(verb, **options), document)
    found = [spot for batch in parts.batches(document, verb) for spot in review.of(batch).spots]
    return sorted(found, key=lambda spot: spot.start)


def spelt(text, choice, verb="simplify", **options):
    """The text with that rewrite at each spot, put in by UTF-16 offsets as the page does."""
    units = text.encode("utf-16-le")
    for spot in reversed(spots(text, verb, **options)):
        wording = spot.rewrites[choice] if spot.rewrites and choice is not None else spot.original
        new = (wording.lead + wording.phrase + wording.tail).encode("utf-16-le")
        units = units[: 2 * spot.start] + new + units[2 * spot.end :]
    return units.decode("utf-16-le")


WORDS = ["a", "A", "an", "top-notch", "“top-notch”", "*top-notch*", "broke the ice", "🎉", "So.", "\n", "\n\n", "`x`"]


@given(st.lists(st.sampled_from(WORDS)), st.sampled_from(["text", "markdown", "html"]))
def test_rejecting_all_gives_the_text_and_accepting_all_the_output(words, syntax):
    text = " ".join(words)
    assert spelt(text, None, syntax=syntax) == text
    assert spelt(text, 0, syntax=syntax) == EDITOR.smith.simplify(text, syntax=syntax).output


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        ("rst", "A top-notch day\n===============\n\n.. note:: We spilled the *beans*.\n"),
        ("rst", "+--------------------+---+\n| A top-notch day    | x |\n+--------------------+---+\n"),
        ("asciidoc", "== A top-notch day\n\n----\ntop-notch\n----\n"),
        ("mdx", "import A from 'top-notch'\n\n<A>A top-notch day</A>\n"),
        ("subtitles", "1\n00:00:01,000 --> 00:00:02,000\nWe spilled\nthe beans.\n"),
        ("json", '{"top-notch": "A \\"top-notch\\" day"}'),
        ("po", 'msgid "A top-notch day"\nmsgstr ""\n'),
        ("docx", "A top-notch \u2061day\u2062\n"),
    ],
)
def test_in_any_format_accepting_all_is_what_the_command_writes(syntax, text):
    assert spots(text, syntax=syntax)
    assert spelt(text, None, syntax=syntax) == text
    assert spelt(text, 0, syntax=syntax) == EDITOR.smith.simplify(text, syntax=syntax).output


def test_each_alternative_has_its_own_article():
    offered = [spelt("A *top-notch* fish", at) for at in range(3)]
    assert offered == ["An *excellent* fish", "A *superb* fish", "An *outstanding* fish"]


@pytest.mark.parametrize(
    ("text", "syntax", "expected"),
    [
        ("We threw in\r\nthe towel, and left.", "text", "We quit,\r\nand left."),
        ("> We threw in\n> the towel at last.", "markdown", "> We quit\n> at last."),
        ("We threw in\nthe towel - at last.", "markdown", "We quit - at last."),
    ],
)
def test_a_line_break_outlives_a_rewrite_of_one_word(text, syntax, expected):
    assert spelt(text, 1, syntax=syntax) == expected


@pytest.mark.parametrize(("min_score", "offered"), [(0, True), (1, False)])
def test_each_mark_is_a_spot_whether_or_not_there_is_a_rewrite(min_score, offered):
    text = "It [[blew]] and <V> roared <V>.\n\nThe rest blew too."
    assert [bool(spot.rewrites) for spot in spots(text, "metaphor", min_score=min_score)] == [offered] * 2
    assert spelt(text, None, "metaphor", min_score=min_score) == "It blew and roared.\n\nThe rest blew too."


def test_one_long_paragraph_is_cut_between_sentences_and_never_in_a_mark():
    text = "She [[gave up. For good]]. " * 200
    batches = parts.batches(Document(text, "text"), "idiomize")
    assert len(batches) > 4
    assert "".join(part.text for batch in batches for part in batch) == text
    assert all(part.text.startswith("She [[") for batch in batches for part in batch)


def test_a_silenced_line_has_no_spot():
    assert len(spots("It is top-notch. <!-- idiomsmith: ignore -->\n\nSo top-notch.", syntax="markdown")) == 1


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        ("\tAn indented paragraph, where a < b and c > d.", "text"),
        ("It <V>blew</V> and <mask>.", "text"),
        ("He spilled the <b>beans</b>.", "markdown"),
        ("He [spilled the beans](a.html).", "markdown"),
        ("<div>\n\n    <p>Hello.</p></div>", "html"),
        ("1\n00:00:01,000 --> 00:00:02,000\n<i>Hello.</i>", "subtitles"),
    ],
)
def test_the_format_of_a_pasted_text(text, syntax):
    assert parts.pasted_syntax(text) == syntax

import pytest


def paragraphs(lesson):
    return ["".join(f"[{run.words}]" if run.item else run.words for run in runs) for runs in lesson.texts[0].paragraphs]


def test_each_idiom_is_listed_once_with_its_first_sentence(lesson_of):
    lesson = lesson_of()
    first = lesson.items[0]
    assert (first.entry.headword, first.sentence.text) == ("over the moon", "We were over the moon about the new flat.")
    uses = [run.is_first for runs in lesson.texts[0].paragraphs for run in runs if run.item == first]
    assert uses == [True, False]
    assert [item.sentence.phrase for item in lesson.items if item not in lesson.drilled] == ["pissed me off"]
    assert lesson.texts[0].has_heading


@pytest.mark.parametrize(
    ("syntax", "source", "expected"),
    [
        (
            "markdown",
            "Run `make`, and\n*bite* the bullet.\n\n    bite the bullet\n",
            ["Run make, and [bite the bullet]."],
        ),
        (
            "html",
            "<p>R&amp;D <code>a&lt;b</code> bit <b>the</b> bullet<script>x()</script>",
            ["R&D a<b [bit the bullet]"],
        ),
        (
            "subtitles",
            "1\n00:00:01,000 --> 00:00:02,000\nWe bit the\n\n2\n00:00:02,000 --> 00:00:03,000\nbullet.\n",
            ["We [bit the bullet]."],
        ),
        ("rst", "Run ``make`` and :func:`go`; we bit the bullet.", ["Run make and go; we [bit the bullet]."]),
        ("json", '{"a": "We bit the \\"bullet\\", {name}."}', ['We [bit the "bullet"], {name}.']),
        ("text", "The night was long,\r\nwe bit the bullet.", ["The night was long,\nwe [bit the bullet]."]),
        ("text", "so " * 22 + "we bit\nthe bullet.\nThen", ["so " * 22 + "we [bit the bullet].\nThen"]),
        (
            "text",
            "🎉 \x1b[1mWe bit the bullet.\n\nSee www.example.org",
            ["🎉  [1mWe [bit the bullet].", "See www.example.org"],
        ),
    ],
)
def test_the_prose_is_shown_without_its_markup(lesson_of, syntax, source, expected):
    assert paragraphs(lesson_of(source, syntax)) == expected


def test_a_sentence_that_runs_on_is_cut_short(lesson_of):
    sentence = lesson_of("and so on " * 200 + "we bit the bullet" + " and so on" * 200).items[0].sentence.text
    assert (sentence[0], sentence[-1], len(sentence) < 700) == ("…", "…", True)

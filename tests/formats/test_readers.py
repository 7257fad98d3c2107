"""What each format rewrites, and what it must leave."""

import pytest

from idiomsmith.errors import InputError
from idiomsmith.formats.quotations import quoted

CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
NEXT_CUE = "\n\n2\n00:00:03,000 --> 00:00:04,000\n"
VTT = "WEBVTT\n\n00:01.000 --> 00:02.000 line:0\n"


@pytest.mark.parametrize(
    ("syntax", "source", "expected"),
    [
        ("text", "Do not spill\r\n   the beans.", "Do not reveal\r\n   the secret."),
        ("text", "He kicked the\nbucket.", "He died."),
        ("text", "Don't pull {name}'s leg. Give %s a hand.", "Don't tease {name}. Help %s."),
        ("markdown", "Do not spill the *beans*.", "Do not reveal the *secret*."),
        ("markdown", "**Do not spill** the beans.", "**Do not reveal** the secret."),
        ("markdown", "He kicked the __bucket__.", "He __died__."),
        ("markdown", "It is a *piece of cake*.", "It is *very easy*."),
        ("markdown", "Do not spill **those** beans.", "Do not **reveal the secret**."),
        ("markdown", "He *kicked* the *bucket*.", "He *died*."),
        ("markdown", "He kicked [the](a_(b) 'c') bucket.", "He [died](a_(b) 'c')."),
        ("markdown", "[Spill the beans][r]\n\n[r]: /u", "[Reveal the secret][r]\n\n[r]: /u"),
        ("markdown", "- Do not spill\n  the beans", "- Do not reveal\n  the secret"),
        ("markdown", "> [!TIP]\n> Never spill\n> the beans", "> [!TIP]\n> Never reveal\n> the secret"),
        ("markdown", "## Spill the beans ##", "## Reveal the secret ##"),
        ("markdown", "a|b\n-|-\nx \\| y|Spill the beans", "a|b\n-|-\nx \\| y|Reveal the secret"),
        ("markdown", "[^1]: He spilled the beans[^2].", "[^1]: He revealed the secret[^2]."),
        ("markdown", "<div>\nSpill <b>the</b> beans\n</div>", "<div>\nReveal <b>the</b> secret\n</div>"),
        ("markdown", "Keep an eye on `log`.", "Monitor `log`."),
        ("html", "<p>Spill <a href='>'>the</a>&nbsp;beans", "<p>Reveal <a href='>'>the</a> secret"),
        ("html", "<LI>He kicked the\n  <I>bucket</I>", "<LI>He <I>died</I>"),
        ("html", "<svg><g/></svg>Spill the beans<sup>1</sup>", "<svg><g/></svg>Reveal the secret<sup>1</sup>"),
        ("subtitles", f"{CUE}{{\\an8}}<i>He kicked the</i>\n<i>bucket.</i>", f"{CUE}{{\\an8}}<i>He died.</i>"),
        ("subtitles", f"{CUE}He spilled{NEXT_CUE}the beans.", f"{CUE}He revealed{NEXT_CUE}the secret."),
        ("subtitles", f"{VTT}<v Al>Spill <00:01.500>the beans", f"{VTT}<v Al>Reveal <00:01.500>the secret"),
    ],
)
def test_rewrites(editor, syntax, source, expected):
    assert editor.simplify(source, syntax).rewrite.output == expected
    assert list(editor.check(source, syntax))


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("text", "spill the\n\nbeans"),
        ("text", "See https://example.com/spill-the-beans, docs/spill-the-beans.md and --spill-the-beans."),
        ("text", "Hi {spill the beans}, {{ spill the beans }} and `spill the beans`."),
        ("text", "```\nx\n\nspill the beans\n```"),
        ("markdown", "---\ntitle: spill the beans\n---\n"),
        ("markdown", "+++\r\ntitle = 'spill the beans'\r\n+++\r\n"),
        ("markdown", "- a\n\n  ~~~\n  spill the beans\n  ~~~\n\nb\n\n    spill the beans"),
        ("markdown", "``a ` spill the beans`` and $spill the beans$ and <kbd>spill the beans</kbd>"),
        ("markdown", '[a](<spill the beans> "spill the beans") ![spill the beans](a.png)'),
        ("markdown", "[r]: /spill-the-beans 'spill the beans'"),
        ("markdown", "a <!-- spill the beans --> <span title='spill the beans'>b</span>"),
        ("markdown", "<div><pre>\n\nspill the beans\n\n</pre></div>"),
        ("markdown", "- spill the\n- beans"),
        ("html", "<img alt='spill the beans'><!-- spill the beans --><?php spill the beans ?>"),
        ("html", "<script>a = '<p>'; spill the beans</script><pre><b>spill the beans</b></pre>"),
        ("html", "<code><code>a</code> spill the beans</code><td>spill the</td><td>beans</td>"),
        ("subtitles", "WEBVTT spill the beans\n\nNOTE spill the beans\n\nspill the beans\n00:01.000 --> 00:02.000\nA"),
    ],
)
def test_protected(editor, syntax, source):
    assert not list(editor.check(source, syntax))
    assert editor.simplify(source, syntax, quotes=True).rewrite.output == source


@pytest.mark.parametrize(
    ("syntax", "source", "reason"),
    [
        ("text", "She said, “Spill the beans.”", "quoted"),
        ("markdown", "> Spill the beans.", "quoted"),
        ("html", "<blockquote><p>Spill the beans.</p></blockquote>", "quoted"),
        ("html", "She said <q>spill the beans</q> and &quot;no&quot;.", "quoted"),
        ("markdown", "[Spill the beans]\n\n[spill the beans]: /u", "markup"),
        ("markdown", "He [kicked](a) the [bucket](b).", "markup"),
        ("html", "Spill {% if a %}the beans{% endif %}", "markup"),
        ("subtitles", f"{CUE}He kicked the{NEXT_CUE}bucket.", "markup"),
    ],
)
def test_reported_but_left(editor, syntax, source, reason):
    revision = editor.simplify(source, syntax)
    ((finding, why),) = revision.left
    assert revision.rewrite.output == source
    assert reason in why
    assert [(it.line, it.column) for it in editor.check(source, syntax)] == [(finding.line, finding.column)]


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ('a "b" c', '"b'),
        ("He said 'don't go' and left", "'don't go"),
        ("‘the boys’ toys,’ she said", "‘the boys’ toys,"),
        ("the boys' toys in the '90s aren't theirs'", ""),
        ('a 5" disk and a 3" one', ""),
        ("a “speech that goes on", "“speech that goes on"),
    ],
)
def test_quotation_marks(text, inside):
    assert "".join(letter for letter, flag in zip(text, quoted(text), strict=True) if flag) == inside


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("text", "Spill the beans. # idiomsmith: ignore\n"),
        ("markdown", "Spill the beans. <!-- idiomsmith: ignore -->\n"),
        ("html", "<!-- idiomsmith: ignore-next-line -->\n\n<p>Spill the beans.\n"),
        ("subtitles", "WEBVTT\n\nNOTE idiomsmith: ignore-next-line\n\nid\n0:01.0 --> 0:02.0\nA.\nSpill the beans.\n\n"),
    ],
)
def test_a_comment_silences_one_line(editor, syntax, source):
    source += (CUE if syntax == "subtitles" else "") + "He kicked the bucket."
    assert [it.idiom.idiom for it in editor.check(source, syntax)] == ["kick the bucket"]
    assert editor.simplify(source, syntax).rewrite.output == source.replace("kicked the bucket", "died")


def test_positions_count_code_points_and_every_kind_of_line_end(editor):
    (found,) = editor.check("a\r\n\rb\n😀 *Spill*\nthe beans", "markdown")
    assert (found.line, found.column, found.end_line, found.end_column) == (4, 4, 5, 10)


def test_a_gloss_keeps_the_markup(editor):
    output = editor.simplify("He *spilled*\nthe beans.", "markdown", gloss=True).rewrite.output
    assert output.startswith("He *spilled*\nthe beans (")


@pytest.mark.parametrize(
    ("syntax", "source", "message"),
    [
        ("markdown", "a\n\n" + ">" * 5000 + " b", "line 3 is nested over the limit"),
        ("markdown", "- " * 5000 + "b", "nested over the limit"),
        ("text", "a\n" + "b" * 2_000_001, "line 2 is over the limit"),
        ("subtitles", "Spill the beans.", "--syntax text"),
        ("latex", "", "choose from"),
    ],
    ids=["quotes", "lists", "line", "no cues", "syntax"],
)
def test_refusals(editor, syntax, source, message):
    with pytest.raises(InputError, match=message):
        list(editor.check(source, syntax))

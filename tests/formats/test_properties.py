"""For every format: no idiom, no change; and a rewrite changes only its edits, and leaves the markup valid."""

import codecs
import re
import time
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from idiomsmith.errors import InputError
from idiomsmith.formats import comments
from idiomsmith.formats.document import Document

SUFFIXES = {"text": ".txt", "markdown": ".md", "html": ".html", "srt": ".srt", "vtt": ".vtt"}
ENCODINGS = [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_UTF16_LE), ("cp1252", b"")]
NOISE = [*"*_`[]()<>&{}%$#|\\!\"'-\t é“”\n\r", "\n\n", "\r\n", "> ", "- ", "```", "<p>", "</p>", "<b>", "<!--", "-->"]
NOISE += ["<code>", "</code>", "](x)", "&amp;", "{n}", "%s", "zebra", "    ", "\n-|-\n", "\n===\n", "\xa0"]
HEADS = {"srt": "1\n00:00:01,000 --> 00:00:02,000\n", "vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n"}
PLAIN_WORDS = {
    "He spilled the beans today": "He revealed the secret today",
    "He kicked the bucket today": "He died today",
    "She threw in the towel again": "She gave up again",
}
TAGS = [("<i>", "</i>"), ("<b>", "</b>")]
PAIRS = {
    "text": [("*", "*")],
    "markdown": [("*", "*"), ("**", "**"), ("_", "_"), ("[", "](u)"), *TAGS],
    "html": [('<a href="u">', "</a>"), *TAGS],
    "srt": TAGS,
    "vtt": TAGS,
}
each_format = pytest.mark.parametrize("kind", SUFFIXES)
encodings = st.sampled_from(ENCODINGS)


@pytest.fixture(scope="module")
def rewritten(editor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")

    def run(kind, source, encoding=ENCODINGS[0]):
        name, mark = encoding
        path, output = folder / f"in{SUFFIXES[kind]}", folder / "out"
        path.write_bytes(mark + (HEADS.get(kind, "") + source).encode(name))
        revision = editor.simplify_file(path, output, quotes=True)
        return path.read_bytes(), output.read_bytes(), revision

    return run


@each_format
@given(parts=st.lists(st.sampled_from(NOISE), max_size=40), encoding=encodings)
def test_no_idiom_no_change(rewritten, kind, parts, encoding):
    before, after, _ = rewritten(kind, "é. " + "".join(parts), encoding)
    assert after == before


@each_format
@given(parts=st.lists(st.sampled_from(NOISE) | st.sampled_from(list(PLAIN_WORDS)), max_size=25), encoding=encodings)
def test_only_the_edits_differ(rewritten, kind, parts, encoding):
    before, after, revision = rewritten(kind, "é. He spilled the beans. " + " ".join(parts), encoding)
    (name, mark), text, expected = encoding, revision.rewrite.text, before
    limit = len(text)
    for edit in reversed(revision.rewrite.edits):
        assert edit.end <= limit
        assert text[edit.start : edit.end] == edit.old
        assert re.fullmatch("spilled the beans|kicked the bucket|threw in the towel", edit.old)
        start, end = (len(mark + text[:at].encode(name)) for at in (edit.start, edit.end))
        expected, limit = expected[:start] + edit.new.encode(name) + expected[end:], edit.start
    assert after == expected


@st.composite
def marked_up(draw, kind):
    """A sentence with markup around runs of its words, and line breaks between them."""
    sentence = draw(st.sampled_from(list(PLAIN_WORDS)))
    words = sentence.split()
    cuts = sorted(draw(st.sets(st.integers(0, len(words)), max_size=5)))
    for start, stop in pairwise(cuts):
        if draw(st.booleans()):
            opening, closing = draw(st.sampled_from(PAIRS[kind]))
            words[start] = opening + words[start]
            words[stop - 1] += closing
    first, indent = (
        draw(st.sampled_from([("", ""), ("- ", "  "), ("> 1. ", ">    ")])) if kind == "markdown" else ("", "")
    )
    spaces = st.sampled_from([" ", " ", f"\n{indent}", f"\r\n{indent}"])
    return sentence, first + words[0] + "".join(draw(spaces) + word for word in words[1:]) + "."


class Page(HTMLParser):
    """An independent reading: the words and links of some HTML, whose tags must pair up."""

    def __init__(self, html):
        super().__init__()
        self.open, self.links, self.text = [], 0, ""
        self.feed(html)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attrs):
        self.open.append(tag)
        self.links += attrs == [("href", "u")]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


@each_format
@given(data=st.data())
def test_markup_stays_valid(rewritten, kind, data):
    sentence, source = data.draw(marked_up(kind))
    revision = rewritten(kind, source)[2]
    output = revision.rewrite.output.removeprefix(HEADS.get(kind, ""))
    render = MarkdownIt().render if kind in ("markdown", "text") else str
    before, after = Page(render(source)), Page(render(output))
    assert len(revision.left) + len(revision.rewrite.edits) == 1
    assert after.text.split() == f"{sentence if revision.left else PLAIN_WORDS[sentence]}.".split()
    assert after.links == before.links


@pytest.mark.parametrize("syntax", ["text", "markdown", "html", "subtitles"])
def test_a_long_line_of_unclosed_markup_is_read_in_linear_time(syntax):
    def seconds(size):
        words = "".join(unit * size for unit in ["[a ", "](b ", "{c ", "*d ", "<e ", "$ f ", "g-h ", "  ", '"i '])
        start = time.process_time()
        assert list(Document(HEADS["srt"] + words, syntax).passages())
        return time.process_time() - start

    assert min(seconds(4000), seconds(4000)) < 8 * seconds(1000) + 0.1  # one may include a garbage collection


@pytest.mark.parametrize("cue", ["0:01 --> 0:02", "7\n0:01 --> 0:02"])
def test_a_cue_is_covered_once_however_many_comments_stand_in_it(cue):
    source = f"idiomsmith: ignore-next-line\n{cue}\n" * 100 + "idiomsmith: ignore-next-line\n\nsilent\nheard"
    assert sum(end - start for start, end in comments.ignored(source)) < len(source)
    document = Document(source, "subtitles")
    silenced = [document.is_silenced(at := source.rindex(it), at + 1) for it in ("0:02", "silent", "heard")]
    assert silenced == [True, True, False]


@pytest.mark.parametrize(("syntax", "unit"), [("mdx", ">>\nwords\n"), ("markdown", "> ```\n> a\nwords\n")])
def test_quotations_that_would_cost_quadratic_time_are_refused(syntax, unit):
    with pytest.raises(InputError, match="over 200 quotations with no blank line"):
        list(Document(unit * 210, syntax).passages())
    assert len(list(Document(f"{unit}\n" * 210, syntax).passages())) == 210
    assert len(list(Document("> words\nwords\n" * 210, syntax).passages())) == 1

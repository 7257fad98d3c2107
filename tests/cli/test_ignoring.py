"""Where the comment that silences a finding goes."""

import pytest

from idiomsmith.editor import Editor
from idiomsmith.linting.ignoring import ignoring
from idiomsmith.linting.page import Page
from idiomsmith.text.edits import apply

BEANS, COMMENT = "He spilled the beans", " <!-- idiomsmith: ignore -->"
TIMES = "00:00:01.000 --> 00:00:02.000"


@pytest.mark.parametrize(
    ("syntax", "marked"),
    [
        ("text", f"{BEANS}.[ # idiomsmith: ignore]\r\nMore."),
        ("markdown", f"# {BEANS}[{COMMENT}] #\n"),
        ("markdown", f"{BEANS},[{COMMENT}]  \nand left.\n"),
        ("markdown", f"{BEANS},[{COMMENT}]\\\nand left.\n"),
        ("markdown", f"| {BEANS}[{COMMENT}] | b |\n|---|---|\n"),
        ("markdown", f"> *{BEANS}* in[{COMMENT}] `a\n> b`\n"),
        ("markdown", f"He spilled[{COMMENT}]\nthe beans."),
        ("html", f"<p>{BEANS}.[{COMMENT}]</p><img\nsrc=a>"),
        ("subtitles", f"WEBVTT\n\n[NOTE idiomsmith: ignore-next-line\n\n]id\n{TIMES}\nWell.\n{BEANS}.\n"),
        ("subtitles", f"1\n{TIMES}\n{BEANS}.\n"),
    ],
)
def test_the_comment_goes_where_it_changes_nothing_else(smith, syntax, marked):
    parts = marked.replace("]", "[").split("[")
    source, editor = "".join(parts[::2]), Editor(smith=smith)
    page = Page(editor, source, syntax)
    (spot,) = page.spots()
    silence = ignoring(page.document, spot)
    assert apply(source, silence.edits if silence else ()) == "".join(parts)
    assert len(list(editor.check("".join(parts), syntax))) == (silence is None)

"""Where the comment that silences a finding goes."""

import pytest

from idiomsmith.editor import Editor
from idiomsmith.linting.ignoring import ignoring
from idiomsmith.linting.page import Page
from idiomsmith.text.edits import apply

BEANS, COMMENT = "He spilled the beans", " <!-- idiomsmith: ignore -->"
XLIFF = '<xliff version="1.2"><file><body><trans-unit id="a">\n{}\n</trans-unit></body></file></xliff>'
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
        ("mdx", f"<Hint>\n  {BEANS}.[ {{/* idiomsmith: ignore */}}]\n</Hint>\n"),
        ("asciidoc", f"* One,\n[// idiomsmith: ignore-next-line\n]{BEANS}.\n"),
        ("rst", f"Hi.\n\n[.. idiomsmith: off\n\n]Well.\n{BEANS}.[\n\n.. idiomsmith: on]\n\nBye.\n"),
        ("rst", f".. note::\n\n   [.. idiomsmith: off\n\n   ]{BEANS}.[\n\n   .. idiomsmith: on]\n"),
        ("rst", f"- {BEANS}.\n- No.\n"),
        ("rst", f"{BEANS}::\n\n    code\n"),
        ("po", f'msgid "Hi"\nmsgstr ""\n\n[# idiomsmith: ignore\n]msgid ""\n"{BEANS}."\nmsgstr ""\n'),
        ("xliff", XLIFF.format(f"[<!-- idiomsmith: ignore-next-line -->\n]<source>{BEANS}.</source>")),
        ("json", f'{{"a": "{BEANS}."}}'),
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

"""The constructs of documentation formats and subtitles, one by one."""

import logging
from functools import partial

import oracles
import pytest
from markdown_it import MarkdownIt
from planted import cue

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.splicing import in_source
from idiomsmith.results import Edit

OLD, NEW = "He spilled the beans.", "He revealed the secret."
VTT = "WEBVTT\n\n"


def cues(*texts, step=1):
    return "\n\n".join(cue(number + 1, number * step, text) for number, text in enumerate(texts))


@pytest.mark.parametrize(
    ("syntax", "around"),
    [
        ("markdown", '!!! tip "Before you start"\n\n    @\n'),
        ("markdown", '1. Step\n\n    === "Linux"\n\n        @\n'),
        ("markdown", ":::tip[@]\nText\n:::"),
        ("markdown", ":::note @\n    code\n:::"),
        ("markdown", "`{% highlight %}`\n\n@\n\n{% highlight c %}\nx\n{% endhighlight %}"),
        ("markdown", "{{< code file=a >}}\n\n@\n\n{{< code >}}x{{< /code >}}"),
        ("markdown", "$$ is the process.\n\n@\n\n```\necho $$\n```"),
        ("markdown", "Type { [@](a) }"),
        ("mdx", "import A from 'a'\n\n<A b={{c: '}'}}>\n\n        @\n</A>"),
        ("mdx", "We must\nimport data. @"),
        ("mdx", "Type \\{ or `{`. $\\{x$ @"),
        ("html", "<p>Type {</p>\n<p>@</p>\n<p>Then }</p>"),
        ("html", '<script src="a"/><p>@</p><script>b</script>'),
        ("markdown", "[^1]: @\n[^long]: @\n\n    @\n\n[^3]:\n    @\n\n@"),
        ("markdown", "{% note\n\n  a=1 %}\n@\n{% endnote %}\n\n{% is stray\n\n@\n\n{% if a %}"),
        ("rst", ".. versionadded:: 3.1 @"),
        ("rst", ".. deprecated-removed:: 3.1 3.3\n   @"),
        ("rst", ".. contents:: @\n   :local:"),
        ("rst", ".. py:function:: a(b)\n\n   :param b: @"),
        ("rst", ".. figure:: a.png\n   :alt: b\n\n   @"),
        ("rst", ".. tab-set::\n\n\t.. tab-item:: A\n\n\t\t@"),
        ("rst", "See :ref:`@ <label>`."),
        ("rst", "A. Smith wrote this.\n@"),
        ("asciidoc", "= Title\nAn Author\n:toc:\n\n@"),
        ("asciidoc", "See <<a,@>>."),
        ("asciidoc", "{url}/a[@^]"),
        ("asciidoc", '[cols="m,a"]\n|===\n|A |B\n\n|c\n|* @\n|==='),
        ("asciidoc", "<1> @"),
        ("subtitles", cues("Listen.\n\n@", "Yes.")),
        ("subtitles", cues("Listen.\n@", "Yes.").replace("\n", "\r\r\n")),
        ("subtitles", f"{VTT}00:01.000 --> 00:02.000\nListen.\n\n@\n\nname\n00:03.000 --> 00:04.000\nYes."),
    ],
)
def test_prose_is_read(editor, syntax, around):
    assert editor.simplify(around.replace("@", OLD), syntax).rewrite.output == around.replace("@", NEW)


@pytest.mark.parametrize(
    ("syntax", "around"),
    [
        ("markdown", "!!! note\n\n        @"),
        ("markdown", '{{< tab name="Go" codelang="go" >}}\n@\n{{< /tab >}}'),
        ("markdown", "{%- comment -%}\n\n@\n\n{%- endcomment -%}"),
        ("markdown", ":::{code-block} c\n@\n:::"),
        ("markdown", "\\[\nx\n\n@\n\\]"),
        ("markdown", "$$\nx`\n\n@\n$$"),
        ("markdown", "Type {% or `%} @`"),
        ("markdown", '{% include a.html text="<b>b</b> @" %}'),
        ("text", "Type {% or `%} @`"),
        ("mdx", "export function A() {\n  const b = /[}]/\n\n  return <p>@</p>\n}"),
        ("mdx", "Text\n      ```\n      @\n      ```"),
        ("mdx", "<CodeBlock>\n\n@\n\n</CodeBlock>"),
        ("mdx", "---\ntitle: @ {\n---"),
        ("html", "<p>Type {{</p><pre>}}\n@</pre>"),
        ("html", "{% highlight c %}<p>@</p>{% endhighlight %}"),
        ("markdown", "{% liquid\n  echo '@'\n\n  echo '@'\n%}"),
        ("markdown", '{{< figure src="a"\n\n  caption="@" >}}'),
        ("markdown", "[^1]: A note.\n\n        @"),
        ("rst", ".. unheard-of::\n   :option: @\n\n   .. code:: c\n\n      @"),
        ("rst", ".. testoutput::\n\n   @\n\n.. bokeh-plot::\n\n   @\n\n.. toctree::\n\n   @ <a>"),
        ("rst", "Example::\n    @"),
        ("rst", ":description: @\n\nText"),
        ("rst", ".. glossary::\n\n   @\n      A term."),
        ("rst", ".. py:function:: a(b)\n   @\n\n   :type b: @"),
        ("rst", "Press :guilabel:`@` or |@|."),
        ("asciidoc", "[source]\n--\n@\n--"),
        ("asciidoc", "```ruby\n\n@\n```"),
        ("asciidoc", "Text\n----\nA title.\n\nOther text\n----\n@\n----"),
        ("asciidoc", "[quote,@]\n____\nA.\n____"),
        ("asciidoc", "Press btn:[@] (((@)))"),
        ("asciidoc", '[cols="2*,l"]\n|===\n.2+|a |b |@\n|d |e\n2*|f |@\n|==='),
        ("subtitles", cues("He spilled", "The beans are ready.", step=60)),
    ],
)
def test_code_is_not_read(editor, syntax, around):
    assert not list(editor.check(around.replace("@", OLD), syntax))


@pytest.mark.parametrize(
    "content", [" @", "\n   :a: b\n\n   @", "\n\n   .. note:: @", "\n\n   .. topic:: @\n\n      A."]
)
def test_an_unknown_directive_is_reported_and_never_rewritten(editor, content):
    source = f".. unheard-of::{content}\n\n".replace("@", OLD)
    assert len(list(editor.check(source, "rst"))) == 1
    revision = editor.simplify(source + OLD, "rst")
    assert revision.rewrite.output == source + NEW
    assert ["'unheard-of' may hold code" in reason for _, reason in revision.left] == [True]


@pytest.mark.parametrize(
    ("syntax", "source", "expected"),
    [
        ("markdown", "He spilled\\\nthe beans.", "He revealed\\\nthe secret."),
        ("markdown", "# Spill the beans[[anchor]]", "# Reveal the secret[[anchor]]"),
        ("rst", "Spill the beans\n===============", "Reveal the secret\n================="),
        ("rst", "Kick the bucket\n---------------\n", "Die\n----\n"),
        ("rst", f"{'=' * 17}\n Spill the beans\n{'=' * 17}", f"{'=' * 19}\n Reveal the secret\n{'=' * 19}"),
        ("rst", f"Spill the beans\n{'~' * 30}", f"Reveal the secret\n{'~' * 30}"),
        ("rst", "He kicked the *bucket*.", "He *died*."),
        (
            "rst",
            "+------------------+-+\n| 漢 He spilled    |a|\n| the beans.       |b|\n+------------------+-+",
            "+------------------+-+\n| 漢 He revealed   |a|\n| the secret.      |b|\n+------------------+-+",
        ),
        (
            "rst",
            "===============  =\nKick the bucket  Spill the beans\n===============  =",
            "===============  =\nDie              Reveal the secret\n===============  =",
        ),
        ("asciidoc", "Kick the bucket now\n===================", "Die now\n======="),
        ("asciidoc", "He spilled\n// why\nthe [.a]#beans#.", "He revealed\n// why\nthe [.a]#secret#."),
        (
            "subtitles",
            cues("so he spilled", "so he spilled\nthe beans and", "the beans and\nleft"),
            cues("so he revealed", "so he revealed\nthe secret and", "the secret and\nleft"),
        ),
        (
            "subtitles",
            VTT
            + cues(
                " \nhe<0:00.2><c> spilled</c><c> the beans</c>", "he spilled the beans\n ", "he spilled the beans\nok"
            ),
            VTT
            + cues(
                " \nhe<0:00.2><c> revealed</c> <c>the secret</c>",
                "he revealed the secret\n ",
                "he revealed the secret\nok",
            ),
        ),
    ],
)
def test_what_depends_on_the_words_changes_with_them(editor, syntax, source, expected):
    assert editor.simplify(source, syntax).rewrite.output == expected
    assert len(list(editor.check(source, syntax))) == expected.lower().count("die") + ("eveal" in expected)


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("markdown", "He kicked the\\\nbucket."),
        ("markdown", "He kicked the  \nbucket."),
        ("asciidoc", "He kicked the +\nbucket."),
        ("asciidoc", "[%hardbreaks]\nHe kicked the\nbucket."),
        ("asciidoc", "== Spill the beans\n\nSee <<_spill_the_beans>>."),
        ("asciidoc", "Kick the bucket.\n----\ncode\n----"),
        ("rst", "A. Smith kicked the\nbucket."),
        ("rst", "| He kicked the\n| bucket."),
        ("rst", "`Spill the beans`_\n\n.. _spill the beans: a"),
        ("rst", "+-----------------+\n| Spill the beans |\n+-----------------+"),
        ("subtitles", cues("he kicked the", "he kicked the\nbucket")),
    ],
)
def test_an_idiom_stays_where_a_rewrite_would_break_something(editor, syntax, source):
    revision = editor.simplify(source, syntax)
    assert revision.rewrite.output == source
    assert ["markup" in reason for _, reason in revision.left] == [True]


def test_a_title_that_is_referred_to_stays(editor):
    source = "Spill the beans\n===============\n\nSee `this <spill the beans_>`_."
    assert editor.simplify(source, "rst").rewrite.output == source


@pytest.mark.parametrize(
    ("syntax", "source"),
    [("rst", f"Text.\n\n    {OLD}"), ("asciidoc", f"[quote]\n{OLD}"), ("mdx", f"<blockquote>\n{OLD}\n</blockquote>")],
)
def test_a_block_quotation_is_quoted(editor, syntax, source):
    assert [it.quoted for it in editor.check(f"{source}\n\n{OLD}", syntax)] == [True, False]


def test_of_two_edits_that_need_the_same_underline_the_second_waits(editor):
    first = editor.simplify(f"Spill the beans or kick the bucket\n{'=' * 34}", "rst")
    assert "run this again" in first.left[0][1]
    assert editor.simplify(first.rewrite.output, "rst").rewrite.output == f"Reveal the secret or die\n{'=' * 24}"


SUBSTITUTES = [
    "# x",
    "- x",
    "+ x",
    "1. x",
    "> x",
    "* x",
    "x | y",
    "`x`",
    "*x*",
    "_x_ y_",
    "[x](y)",
    "<b>",
    "{x}",
    "$x$",
]
SUBSTITUTES += [
    "---",
    "===",
    ".. x",
    ":x: y",
    "x::",
    "x:: y",
    "A. x",
    ".X",
    "// x",
    "NOTE: x",
    "x\n\n# y",
    "     x",
    "x +",
]


def substituted(syntax, source, new):
    (passage,) = Document(source, syntax).passages()
    start, end = passage.text.index("one"), passage.text.index("two") + 3
    (edit,) = in_source(source, passage, [Edit(start, end, "one two", new, None, 1.0)])
    return source[: edit.start] + edit.new + source[edit.end :]


@pytest.mark.parametrize("syntax", ["markdown", "rst", "asciidoc", "html"])
def test_a_substitute_never_becomes_markup(syntax):
    if syntax == "asciidoc" and not oracles.HAS_ASCIIDOCTOR:
        pytest.skip("needs Asciidoctor")
    cases = [("one two", new, new) for new in SUBSTITUTES] + [
        ("So one\ntwo", f"w {it}", f"So w {it}") for it in SUBSTITUTES
    ]
    outputs = [substituted(syntax, source, new) for source, new, _ in cases]
    plain, *readings = getattr(oracles, syntax)(["one", *outputs])
    for (_, _, words), output, reading in zip(cases, outputs, readings, strict=True):
        assert (reading.structure, reading.prose.split()) == (plain.structure, words.split()), output


def test_nor_in_other_formats():
    mdx = partial(substituted, "mdx", "one two")
    assert MarkdownIt().render(mdx("export {x}")) == "<p>export {x}</p>\n"
    assert not mdx("export {x}").startswith("export")
    assert substituted("subtitles", VTT + cues("one two"), "a\n\n<b> --> c") == VTT + cues("a &lt;b&gt; --&gt; c")
    (passage,) = Document(cues("one two"), "subtitles").passages()
    assert in_source(cues("one two"), passage, [Edit(0, 3, "one", "<i>", None, 1.0)]) is None


@pytest.mark.parametrize(
    ("syntax", "comment"),
    [
        ("markdown", "<!-- idiomsmith: @ -->"),
        ("html", "<!--idiomsmith:@--><p>"),
        ("mdx", "{/* idiomsmith: @ */}"),
        ("rst", ".. idiomsmith: @"),
        ("asciidoc", "// idiomsmith: @"),
        ("text", "# idiomsmith: @"),
    ],
)
def test_comments_turn_a_range_off(editor, syntax, comment):
    off, on = comment.replace("@", "off"), comment.replace("@", "on")
    parts = [OLD, off, OLD, off, OLD, on, OLD, off, OLD]
    assert [it.line for it in editor.check("\n\n".join(parts), syntax)] == [1, 13]
    assert editor.simplify("\n\n".join(parts), syntax).rewrite.output.count(NEW) == 2


def test_so_do_those_that_gettext_extracts(editor):
    source = "".join(f'#. idiomsmith: {order}\nmsgid "{order}: {OLD}"\nmsgstr ""\n' for order in ("off", "on"))
    assert [it.key for it in editor.check(source, "po")] == [f"on: {OLD}"]


def test_an_unknown_comment_gets_a_warning_and_a_mention_gets_none(editor, tmp_path, caplog):
    path = tmp_path / "a.md"
    path.write_text(f"# idiomsmith: a tool\n\nWrite `<!-- idiomsmith: off -->`.\n<!-- idiomsmith: of -->\n{OLD}")
    logging.getLogger("idiomsmith").addHandler(caplog.handler)
    try:
        assert len(list(editor.check_file(path))) == 1
    finally:
        logging.getLogger("idiomsmith").removeHandler(caplog.handler)
    assert set(caplog.messages) == {f"{path}:4: unknown comment 'idiomsmith: of'; did you mean 'off'?"}


@pytest.mark.parametrize(
    ("syntax", "source", "message"),
    [
        ("mdx", "A.\n\nType { now.", "line 3 opens JavaScript that never ends"),
        ("markdown", "".join(f"{'    ' * n}!!! a\n" for n in range(120)), "nested over the limit"),
        ("rst", "A.\n\n" + "- " * 5000 + "b", "line 3 is nested over the limit of 50"),
        ("asciidoc", "".join("=" * n + "\n" for n in range(4, 99)), "nested over the limit of 50"),
        ("asciidoc", "> " * 5000 + "b", "nested over the limit of 50"),
    ],
    ids=["brace", "admonitions", "lists", "blocks", "quotes"],
)
def test_refusals(editor, syntax, source, message):
    with pytest.raises(InputError, match=message):
        list(editor.check(source, syntax))

"""Random documents in each format, with one idiom planted wherever prose can be and another wherever code can be."""

from textwrap import indent

PROSE, PLAIN, CODE = "spilled the beans", "revealed the secret", "kicked the bucket"
P, C = f"He {PROSE} today.", f"He {CODE} today."
WRAPPED = "He spilled\nthe beans today."


def under(head, margin, tail=""):
    """A container whose content is indented."""
    return lambda content: head + indent(content, " " * margin) + tail


def item(marker):
    return lambda content: f"{marker}Zebra.\n\n" + indent(content, " " * len(marker))


def fenced(mark, head=""):
    """A container of AsciiDoc, whose delimiter is longer than any inside it."""

    def enclose(content):
        size = max([3, *(len(line) for line in content.split("\n") if set(line) == {mark})]) + 1
        return f"{head}{mark * size}\n{content}\n{mark * size}"

    return enclose


def grid(content):
    lines = content.split("\n")
    width = max(map(len, lines)) + 6
    rule = f"+----+{'-' * width}+"
    return "\n".join([rule, *(f"| é  | {line.ljust(width - 1)}|" for line in lines), rule])


def cue(number, start, text):
    return f"{number}\n00:{start // 60:02}:{start % 60:02},000 --> 00:{start // 60:02}:{start % 60:02},900\n{text}"


_MARKDOWN = [
    *(P, WRAPPED, f"## {P}", f"Run `{C}` now. {P}", f"[{P}](a.md '{C}')", f"![{C}](a.png)", f"**{P}**"),
    *(f"```py\n{C}\n\n{C} {{\n```", f"| a | b |\n|---|---|\n| `{C}` | {P} |", f"$$\nx\n\n{C}\n$$", f"So ${CODE}$. {P}"),
]
BLOCKS = {
    "text": [P, WRAPPED, f"Run `{C}` now. {P}", f"```\n{C}\n\n{C}\n```", f"Hi {{{CODE}}}. {P}"],
    "markdown": [
        *_MARKDOWN,
        *(f"<!-- {C} -->", f"<pre>\n{C}\n\n{C}\n</pre>", f"Pay $$ then `$$ {C}`", f"## Code\n\n    {C}"),
        *(f"{{{{< highlight go >}}}}\n~~~\n\n{C}\n{{{{< /highlight >}}}}", f'!!! note "{P}"'),
        *(
            f"See {{% highlight c %}}\n{C}\n\n{C}\n{{% endhighlight %}} {P}",
            f"\\begin{{align}}\nx\n\n{C}\n\\end{{align}}",
        ),
    ],
    "mdx": [
        *_MARKDOWN,
        *(f"{{/* {C}\n\n{C} */}}", f'<Card title="{C}" n={{"}}"}} list={{[\n\n`{C}`]}} />', f"<b>{P}</b> {{'{C}'}}"),
        *(f"<Tip a={{<i>Don't. {C}</i>}}>\n      {P}\n</Tip>", f"Use <code>{C}</code>. {P}"),
    ],
    "html": [
        *(f"<p>{P}</p>", f"<p title='{C}'>{WRAPPED}</p>", f"<pre>}}\n{C}</pre>", "<p>Type {</p>", f"<!-- {C} -->"),
        *(f"<script src=a.js />\n// {C}\n</script>", f"<p><code>{C}</code> {P}</p>", f'{{% include "<b>{C}</b>" %}}'),
    ],
    "rst": [
        *(P, WRAPPED, f"Run ``{C}``, `{C}` or :math:`{C}`. {P}", f"`{P} <https://a.example>`__", f"*{P}*"),
        *(f"{P} So::\n\n    {C}\n\n  {C}", f"::\n\n> {C}\n> {C}", f">>> {C}\n{C}", f".. {C}\n\n   {C}"),
        *(f".. code:: text\n   :class: a\n\n   {C}", f".. math::\n\n   {C}", f".. image:: a.png\n   :alt: {C}"),
        *(f"| {P}\n| {P}", f"Term\n    {P}", f"--all  {P}", f".. note:: {P}\n   :class: a\n\n   {P}"),
        *(
            f"Zebra.\n\n:param a: {P}",
            f'.. csv-table::\n\n   a, "{P}"',
            f".. list-table::\n\n   * - ``{C}``\n     - {P}",
        ),
        f"{'=' * 35}  ===\n{P:35}  {P}\n{f'``{C}``':35}  b\n{'=' * 35}  ===",
    ],
    "asciidoc": [
        *(P, WRAPPED, f"Run `{C}`, +{C}+, pass:[{C}] or stem:[{C}]. {P}", f"https://a.example[{P}]", f"_{P}_"),
        *(f"[source,ruby]\n----\n{C}\n\n{C}\n----", f"....\n{C}\n....", f"////\n{C}\n\n{C}\n////", f"++++\n{C}\n++++"),
        *(
            f"Zebra.\n\n  {C}\n{C}",
            f"[source]\n{C}",
            f"// {C}\n{P}\n// {C}",
            f":name: {C} \\\n{C}",
            f"image::a.png[{C}]",
        ),
        *(f"NOTE: {P}", f".{P}\n{P}", f"* {P}\n** {P}\n+\n----\n{C}\n----\n\nZebra.", f"Term::\n\n  {P}\n\nZebra."),
        *(f'[cols="1,1l"]\n|===\n|{P} |{C}\nm|{C} a|{P}\n\n  {C}\n|===', f",===\na,{P}\n,===", f"So.footnote:[{P}]"),
    ],
    "subtitles": [P, WRAPPED, f"Listen.\n\n{P}", f'<font face="{C}">{P}</font>', f"Yes.\n\nNOTE {C}"],
}
CONTAINERS = {
    "markdown": [
        *(item("- "), item("1. "), under('!!! tip "A"\n\n', 4), under('=== "Linux"\n', 4), under("???+ note\n", 4)),
        *(
            under(":::note\n", 0, "\n:::"),
            under("/// tab | A\n", 0, "\n///"),
            under("{{% note %}}\n\n", 0, "\n\n{{% /note %}}"),
        ),
    ],
    "mdx": [item("- "), under("<Tabs a={1}>\n", 4, "\n</Tabs>"), under(":::tip[A]\n", 0, "\n\n:::")],
    "html": [under("<div>\n", 2, "\n</div>")],
    "rst": [
        *(item("- "), item("#. "), under(".. warning::\n\n", 3), under(".. admonition:: A\n   :class: b\n\n", 3)),
        *(under(".. [#] Zebra.\n\n", 3), under(".. container:: a\n\n", 4), grid),
    ],
    "asciidoc": [fenced("=", "[NOTE]\n"), fenced("*"), fenced("_", "[quote,Somebody]\n")],
}
TOPS = {
    "mdx": [f"import A from '{C}'", f"export const a = {{\n\n  b: '{C}',\n}}"],
    "markdown": [f"import A from '{C}'"],
    "rst": [f"{P}\n{'=' * len(P)}", f"{'#' * len(P)}\n{P}\n{'#' * len(P)}"],
    "asciidoc": [f"== {P}", f"{P}\n{'-' * len(P)}"],
}


def document(syntax, random, size=4):
    """`size` blocks, of which some hold others."""

    def block(depth):
        if depth < 3 and syntax in CONTAINERS and random.random() < 0.35:
            return random.choice(CONTAINERS[syntax])("\n\n".join(block(depth + 1) for _ in range(random.randint(1, 2))))
        return random.choice(BLOCKS[syntax])

    blocks = [block(0) for _ in range(size)]
    if syntax == "subtitles":
        blocks = [cue(number + 1, number * 10 % 3600, text) for number, text in enumerate(blocks)]
    if syntax in TOPS:
        blocks.insert(0, random.choice(TOPS[syntax]))
    return ("\n\n".join(blocks) + "\n").replace("\n", random.choice(["\n", "\n", "\r\n"]))


NOISE = [
    *"*_`[]()<>&{}%$#|\\!\"'-+=:;.,/^~\t é漢“”\n\r\f\u2028\ufffc\u0301",
    *(
        "\n\n",
        "\r\n",
        "\n   ",
        "    ",
        "> ",
        "- ",
        "1. ",
        "a",
        "b c",
        "```",
        "``",
        "**",
        "::",
        "$$",
        "{{",
        "}}",
        "{%",
        "%}",
    ),
    *(
        "<p>",
        "</p>",
        "<b>",
        "</b>",
        "<code>",
        "</code>",
        "<script/>",
        "<A b={",
        "<A ",
        "/>",
        "<!--",
        "-->",
        "](x)",
        "![",
    ),
    *("&amp;", "%s", "\n-|-\n", "\n===\n", "\n----\n", "\n====\n", "\n--\n", "\n|===\n", "\n!!! a\n", "\n:::", "\n+\n"),
    *(
        "{% highlight %}",
        "{% endhighlight %}",
        "{{< code >}}",
        "\\begin{a}",
        "\\[",
        "/*",
        "import ",
        "export const a = ",
    ),
    *(
        ".. ",
        ".. note:: ",
        ":a:",
        "`_",
        "a_",
        "+--+",
        "\n+---+\n",
        "\n== ==\n",
        "| ",
        "a|",
        "2+",
        "<<",
        ">>",
        "[[",
        "]]",
        "((",
    ),
    *(
        "\n[^a]: ",
        ".. a::",
        "link:a[",
        "footnote:[",
        "http://",
        "\n0:01 --> 0:02\n",
        "idiomsmith: off",
        "idiomsmith: ignore-next-line",
    ),
]

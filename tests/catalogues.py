"""Made-up PO, XLIFF and JSON files, for the tests and the fuzzer."""

import json
import re
from xml.sax.saxutils import escape, quoteattr

OLD, NEW, DECOY = "He spilled the beans.", "He revealed the secret.", "He kicked the bucket."
KINDS = {"po": "po", "xliff 1.2": "xliff", "xliff 2.0": "xliff", "chrome": "json", "nested": "json"}
NOTE = 'Idiom "spill the beans": to tell. [idiomsmith]'
STALE = 'Idiom "old": gone. [idiomsmith]'
IN_JSON = json.dumps(NOTE)[1:-1]
FIRST = f'<note from="idiomsmith" annotates="source">{NOTE}</note>'
SECOND = f'<note category="idiom" appliesTo="source">{NOTE}</note>'


def written(kind, texts, line_end="\n"):
    """A file whose keys, comments and translations all hold an idiom."""
    keyed = {f"{DECOY} {number}": text for number, text in enumerate(texts)}
    if kind == "po":
        source = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
        for key, text in keyed.items():
            lines = "\n".join(json.dumps(it, ensure_ascii=False) for it in re.split("(?<=spilled )", f"- {text} -"))
            source += f'\n#. {DECOY}\n#: a.py:1\nmsgctxt "{key}"\nmsgid ""\n{lines}\nmsgstr "{DECOY}"\n'
    elif KINDS[kind] == "xliff":
        unit = (
            "<trans-unit id={}>\n {}\n <note>{}</note></trans-unit>"
            if "1.2" in kind
            else "<unit id={}>\n <segment>{}</segment><!-- {} --></unit>"
        )
        pairs = {key: f"<source>{escape(text)}</source><target>{DECOY}</target>" for key, text in keyed.items()}
        units = "\n".join(unit.format(quoteattr(key), pair, DECOY) for key, pair in pairs.items())
        source = f"<xliff><file>\n{units}\n</file></xliff>"
    elif kind == "chrome":
        source = json.dumps({key: {"message": text, "description": DECOY} for key, text in keyed.items()}, indent=2)
    else:
        source = json.dumps({"all": keyed}, indent="\t", ensure_ascii=False)
    return source.replace("\n", line_end)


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

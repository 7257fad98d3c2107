"""PO, XLIFF and JSON. A fault is a changed key or placeholder, a note that changes a string or comes twice, or a
disagreement with `msgfmt` or with Python's own parsers."""

import json
import re
import subprocess
from functools import partial
from itertools import pairwise
from random import Random
from xml.parsers import expat

import catalogues

from fuzzers import cost
from fuzzers.damage import damaged, showing
from idiomsmith.editor import Editor
from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.passage import Passage
from idiomsmith.formats.strings import jsontree
from idiomsmith.formats.strings.notes import Notes
from idiomsmith.text import marks

SOURCE = f"<source>{catalogues.OLD}</source>"
IN_STRINGS = [
    *"{}'<>&%$#:@`*_\\\"\n\t ,|[]()é😀",
    *("''", "'{'", "'}'", "{n, plural, one {", "} other {", "}}", "{g, select, a {", "%s", "%1", "$A$", "{x}"),
    *("<b>", "</b>", "<br>", "<0>", "</0>", "<code>", "</code>", "<p>", "&amp;", "](u)", "\n\n", "www.a.example"),
    *("He spilled the beans. ", "spilled", " the ", "beans", "He kicked the bucket. ", "kicked the ", "bucket"),
    *("pull ", "'s leg", "a piece of cake", "[idiomsmith]", 'Idiom "', "[[", "]]", "___", "[[a]]"),
]
NOISE = {
    "po": [
        *("msgid ", "msgstr ", "msgctxt ", "msgid_plural ", "msgstr[0] ", "domain ", '"', '""', '"\n"'),
        *("\\", "\\n", "\\303\\251", "\\x7b", "\\173\\175", "#", "#. ", "#~ ", "#, ", "#| ", "\n", "\r\n", "\r"),
        *(f"#. {catalogues.NOTE}\n", '#. Idiom "a\n', "#. b [idiomsmith]\n"),
    ],
    "xliff": [
        *('<g id="1">', "</g>", "<g></g>", '<g id="2"> the </g>', '<g id="3">beans</g>', "<pc>", "</pc>", "<x/>"),
        *("<ph>a</ph>", "<bx/>", "<ex/>", '<sm id="a" translate="no"/>', '<em startRef="a"/>', '<x ctype="lb"/>'),
        *("<![CDATA[", "]]>", "<![CDATA[]]>", "<![CDATA[ the ]]>", "<!--a-->", "<?a b?>", '<e:a xmlns:e="e"/>'),
        *("&lt;", "&gt;", "&amp;", "&#32;", "&#x0a;", "&#127;", "&#x80;", "\n", "\r\n", ' translate="no"'),
        *("<note/>", "<notes/>", "<notes></notes>", catalogues.FIRST, catalogues.SECOND),
        *(f"<notes>{catalogues.SECOND}</notes>", SOURCE, "<source/>", f"<segment>{SOURCE}</segment>", "<target/>"),
    ],
    "json": [
        *'{}[]:,"\\\n',
        *("\\u0020", "\\ud83d", "\\ude00", "\\n", "//", "/*", "*/", "null", "1", catalogues.IN_JSON),
        *('"message":', '"description":', '"description":"",', '"id":"a",', f'"a":{{"message":"{catalogues.OLD}"}},'),
    ],
}
MARKS = re.compile(r"[{}%$#]")


def attempt(editor: Editor, syntax: str, choose: Random) -> None:
    """One file, mostly a damaged one, and now and then a string that holds a snippet many times over."""
    kind = choose.choice([kind for kind, its_syntax in catalogues.KINDS.items() if its_syntax == syntax])
    if choose.random() < 0.01:
        cost.check(syntax, partial(read_string, kind), "", choose, IN_STRINGS)
    source = made_up(kind, choose)
    if choose.random() < 0.8:
        source = damaged(source, choose, NOISE[syntax] * 8 + IN_STRINGS, most=3, after=r"[>\n {,]")
    ask_msgfmt = syntax == "po" and not re.search("\r(?!\n)", source) and choose.random() < 0.05  # it is slow to start
    with showing(source):
        passages = check_reading(source, syntax, ask_msgfmt)
        check_rewrite(editor, source, syntax, passages)
        if kind != "nested":
            check_notes(editor, source, syntax, passages, ask_msgfmt)


def read_string(kind: str, text: str) -> None:
    """In a file that has no other."""
    cost.read_document(catalogues.KINDS[kind], catalogues.written(kind, [text]))


def made_up(kind: str, choose: Random) -> str:
    """A valid file: one of the tests' cases of notes, or one with random strings."""
    if kind != "nested" and choose.random() < 0.4:
        return choose.choice(catalogues.changes(choose.choice(catalogues.CASES[catalogues.KINDS[kind]])))
    texts = ["".join(choose.choices(IN_STRINGS, k=choose.randint(1, 12))) for _ in range(choose.randint(1, 2))]
    return catalogues.written(kind, texts, choose.choice(["\n", "\r\n", "\r"])).replace(catalogues.DECOY, "k")


def check_reading(source: str, syntax: str, ask_msgfmt: bool) -> list[Passage]:
    """The passages. What another parser accepts must be read, and JSON must have the same values."""
    is_valid_json = syntax == "json" and is_json(source)
    try:
        passages = list(Document(source, syntax).passages())
    except InputError:
        assert not is_valid_json, "valid JSON is refused"
        assert not ask_msgfmt or compiled(source) is None, "what msgfmt accepts is refused"
        raise
    if is_valid_json and "\\ud" not in source.lower():  # half a surrogate pair is read as U+FFFD
        assert value_of(jsontree.parse(source)) == json.loads(source), "the values differ"
    for passage in passages:
        assert all(one.start <= one.end <= two.start for one, two in pairwise(passage.pieces)), "pieces out of order"
    with_words = {it.key for it in passages if any(map(str.isalpha, it.text))}
    assert {it.key for it in passages_of(source, syntax, marks.ANY)} >= with_words, "a key is lost"
    return passages


def check_rewrite(editor: Editor, source: str, syntax: str, passages: list[Passage]) -> None:
    """`simplify` changes only words."""
    output = editor.simplify(source, syntax, quotes=True).rewrite.output
    if output != source:
        assert syntax != "po", "a msgid changed"
        assert [it.key for it in passages_of(output, syntax)] == [it.key for it in passages], "a key changed"
        is_spelt_out = "&#" in source  # a reference to a space may go with the idiom
        assert is_spelt_out or sorted(MARKS.findall(output)) == sorted(MARKS.findall(source)), "a placeholder changed"
        assert is_json(output) or not is_json(source), "the rewrite is not JSON"


def check_notes(editor: Editor, source: str, syntax: str, passages: list[Passage], ask_msgfmt: bool) -> None:
    """`annotate` changes only notes, and only once."""
    rewrite = Notes(source, syntax).written(editor.check(source, syntax))[0]
    if not rewrite.edits:
        return
    output = rewrite.output
    assert all(one.end <= two.start for one, two in pairwise(rewrite.edits)), "edits overlap"
    strings = [(it.key, it.text) for it in passages]
    assert [(it.key, it.text) for it in passages_of(output, syntax)] == strings, "a string changed"
    assert not Notes(output, syntax).written(editor.check(output, syntax))[0].edits, "a second run changes the file"
    assert is_json(output) or not is_json(source), "the notes are not JSON"
    if syntax == "xliff":
        expat.ParserCreate("utf-8", " ").Parse(output, True)  # ElementTree refuses a namespace with "}"
    if ask_msgfmt and (catalogue := compiled(source)) is not None:
        assert compiled(output) == catalogue, "msgfmt sees a change"


def passages_of(source: str, syntax: str, marked: re.Pattern[str] | None = None) -> list[Passage]:
    """For a file that must not be refused."""
    try:
        return list(Document(source, syntax).passages(marked))
    except InputError as error:
        raise AssertionError(f"a sound file is refused: {error}") from error


def is_json(source: str) -> bool:
    """Whether Python's parser takes it."""
    try:
        json.loads(source)
    except ValueError:
        return False
    return True


def value_of(value: jsontree.Value) -> object:
    """Our tree as Python's parser would give it."""
    if value.is_string:
        return value.text
    if value.source[value.start] == "{":
        return {name: value_of(member) for name, member in value.members().items()}
    if value.source[value.start] == "[":
        return [value_of(child) for child in value.children]
    return json.loads(value.source[value.start : value.end])


def compiled(source: str) -> bytes | None:
    """The MO file, unless `msgfmt` refuses the source."""
    result = subprocess.run(["msgfmt", "-o", "-", "-"], input=source.encode(), capture_output=True, check=False)
    return None if result.returncode else result.stdout

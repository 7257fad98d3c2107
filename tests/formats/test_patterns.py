"""The readers' regular expressions on every supported Python.

Before 3.11.5, a possessive repeat of a group, `(?:…)*+`, does not go back when its last round fails after a repeat or
a lookaround (CPython issues 100061 and 106052). An atomic group does go back, so the source has `(?>…)*+` instead.
"""

import ast
import re
from pathlib import Path
from re import _parser

import pytest

import idiomsmith

REPEATED_GROUP = re.compile(r"\)(?:[*+?]|\{[\d,]+\})\+")


def has_faulty_repeat(tree):
    """Whether a parsed pattern repeats possessively anything but one character or one atomic group."""
    match tree:
        case (_parser.POSSESSIVE_REPEAT, (_, _, body)):
            safe = (_parser.ATOMIC_GROUP, _parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY)
            return len(body) > 1 or body[0][0] not in safe or has_faulty_repeat(body)
    return isinstance(tree, _parser.SubPattern | list | tuple) and any(map(has_faulty_repeat, tree))


def strings(node):
    """Every string in a piece of source, with `x` in each field of an f-string."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


@pytest.mark.parametrize(
    ("pattern", "faulty"),
    [("(?:ab?c)*+", True), ("x|(y(?:(?!c).){0,9}+)", True), ("(?>a|(?:b+c)++)*+", True), ("(?>a++b)*+[ab]++", False)],
)
def test_the_faulty_repeat_is_recognised(pattern, faulty):
    assert has_faulty_repeat(_parser.parse(pattern)) == faulty


def test_the_source_has_no_faulty_repeat():
    sources = [ast.parse(path.read_bytes()) for path in Path(idiomsmith.__file__).parent.rglob("*.py")]
    patterns = [text for source in sources for text in strings(source) if REPEATED_GROUP.search(text)]
    assert patterns
    assert [text for text in patterns if has_faulty_repeat(_parser.parse(text, re.VERBOSE))] == []


@pytest.mark.parametrize(
    ("syntax", "markup"),
    [
        ("markdown", "<!-- He spilled the beans. -->"),
        ("markdown", "<!-- He spilled the beans -- <b>twice</b>.\n-->"),
        ("markdown", "<!---->"),
        ("html", "<!-- He spilled the beans. -->"),
        ("markdown", '{% include "He spilled the beans, 5% of them" %}'),
        ("html", '{% include "He spilled the beans, 5% of them" %}'),
        ("markdown", '[this](a(b(c)) "He spilled the beans")'),
        ("html", '<img alt = "He spilled the beans > twice">'),
    ],
)
def test_simplify_leaves_comments_and_other_markup_alone(editor, syntax, markup):
    output = editor.simplify(f"See {markup} now. She threw in the towel.", syntax).rewrite.output
    assert output == f"See {markup} now. She gave up."

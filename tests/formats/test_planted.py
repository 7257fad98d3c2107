"""For every text format: an idiom in prose is found at its place, and one in code is left. Other parsers agree."""

import re
import time
from random import Random

import oracles
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import CODE, PLAIN, PROSE

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document

each_format = pytest.mark.parametrize("syntax", planted.BLOCKS)
needs_asciidoctor = pytest.mark.skipif(not oracles.HAS_ASCIIDOCTOR, reason="needs Asciidoctor")


def head(syntax):
    return planted.cue(1, 0, "") if syntax == "subtitles" else ""


def simplified(editor, source, syntax):
    """Two edits on one line of a table's cell take two runs."""
    revision = editor.simplify(source, syntax, quotes=True)
    again = any("run this again" in reason for _, reason in revision.left)
    return simplified(editor, revision.rewrite.output, syntax) if again else revision.rewrite.output


@each_format
def test_prose_is_found_at_its_place_and_code_is_left(editor, syntax):
    for source in (planted.document(syntax, Random(seed)) for seed in range(30)):
        found = list(editor.check(source, syntax))
        found.sort(key=lambda it: it.idiom.start)
        assert [it.idiom.start for it in found] == [it.start() for it in re.finditer("spilled", source)], source
        assert all(source.splitlines()[it.line - 1].startswith("spilled", it.column - 1) for it in found)
        output = simplified(editor, source, syntax)
        assert (output.count("revealed"), output.count(CODE)) == (len(found), source.count(CODE)), source


@each_format
@given(parts=st.lists(st.sampled_from(planted.NOISE), max_size=40))
def test_a_file_with_no_idiom_comes_back_byte_for_byte(editor, tmp_path_factory, syntax, parts):
    path, data = tmp_path_factory.getbasetemp() / "noise", f"{head(syntax)}é. {''.join(parts)}".encode()
    path.write_bytes(data)
    try:
        editor.simplify_file(path, path.with_name("copy"), syntax)
    except InputError as error:
        assert syntax == "mdx" and "never ends" in str(error)
    else:
        assert path.with_name("copy").read_bytes() == data


@pytest.mark.parametrize("syntax", ["rst", pytest.param("asciidoc", marks=needs_asciidoctor)])
def test_an_independent_parser_finds_the_same_structure(editor, syntax):
    sources = [planted.document(syntax, Random(seed)) for seed in range(30)]
    outputs = [simplified(editor, source, syntax) for source in sources]
    readings = getattr(oracles, syntax)(sources + outputs)
    for source, before, after in zip(sources, readings, readings[len(sources) :], strict=False):
        assert after.structure == before.structure, source
        assert after.prose.split() == " ".join(before.prose.split()).replace(PROSE, PLAIN).split()


def seconds(source, syntax):
    start = time.process_time()
    assert list(Document(source, syntax).passages())
    return time.process_time() - start


@each_format
def test_ten_times_the_size_takes_about_ten_times_as_long(syntax):
    small, large = (planted.document(syntax, Random(0), size) for size in (100, 1000))
    assert min(seconds(large, syntax), seconds(large, syntax)) < 25 * seconds(small, syntax) + 0.1


@pytest.mark.parametrize(
    ("syntax", "unit"),
    [
        ("subtitles", "\r"),
        ("markdown", "$$ a\n"),
        ("markdown", "{% highlight %}\n\n"),
        ("mdx", "<a b `c "),
        ("rst", "*a `b |c "),
        ("rst", "a-"),
        ("asciidoc", "+a `b link:c["),
        ("asciidoc", "* a\n"),
    ],
)
def test_so_does_markup_that_never_closes(syntax, unit):
    small, large = (f"{head(syntax)}A. {unit * count} b" for count in (400, 4000))
    assert min(seconds(large, syntax), seconds(large, syntax)) < 25 * seconds(small, syntax) + 0.1

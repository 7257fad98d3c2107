"""Made-up files, with an idiom planted in source strings and in everything else. Other parsers judge the results."""

import json
import re
import shutil
import subprocess
import time
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from catalogues import DECOY, KINDS, NEW, OLD, written
from hypothesis import given
from hypothesis import strategies as st

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.strings.notes import Notes

NOISE = ["é", "😀", '"a"', "\\", "\t", "\n", "\n\n", "%s", "{n}", "<b>a</b>", "&", "&amp;", "]]>", "#", "//", "Zebra."]
CODE = [f"`{DECOY}`", f"<code>{DECOY}</code>", f'<a title="{DECOY}">', f"{{{{ {DECOY} }}}}"]
PROSE = [OLD, f"{{n, plural, one {{{OLD}}} other {{#}}}}"]
each_kind = pytest.mark.parametrize("kind", KINDS)
line_ends = st.sampled_from(["\n", "\r\n"])


def strings(*parts):
    return st.lists(st.lists(st.sampled_from(parts), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=4)


def seen_by_another_parser(kind, source):
    """All of the file but the notes of ours."""
    if kind == "po":
        if not shutil.which("msgfmt"):
            pytest.skip("needs gettext")
        return subprocess.run(["msgfmt", "-o", "-", "-"], input=source.encode(), capture_output=True, check=True).stdout
    if KINDS[kind] == "json":
        return re.sub(r" Idiom .*?\[idiomsmith\]", "", json.dumps(json.loads(source)))
    elements = [it for it in ElementTree.fromstring(source).iter() if it.tag != "notes"]
    return repr(
        [(it.tag, it.attrib, (it.text or "").strip()) for it in elements if "[idiomsmith]" not in (it.text or "")]
    )


def annotated(editor, source, syntax):
    return Notes(source, syntax).written(editor.check(source, syntax))[0]


@each_kind
@given(texts=strings(*NOISE, *CODE), line_end=line_ends, encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_with_no_idiom_in_its_prose_a_file_comes_back_byte_for_byte(
    editor, tmp_path_factory, kind, texts, line_end, encoding
):
    source, folder = written(kind, texts, line_end), tmp_path_factory.getbasetemp()
    (folder / "in").write_bytes(source.encode(encoding))
    assert not editor.simplify_file(folder / "in", folder / "out", KINDS[kind], quotes=True).left
    assert (folder / "out").read_bytes() == source.encode(encoding)
    assert kind == "nested" or annotated(editor, source, KINDS[kind]).output == source


@each_kind
@given(texts=strings(*NOISE, *CODE, *PROSE * 4), line_end=line_ends)
def test_each_planted_idiom_is_found_at_its_place_and_only_it_is_rewritten(editor, kind, texts, line_end):
    source = written(kind, texts, line_end)
    found = sorted(editor.check(source, KINDS[kind]), key=lambda it: it.idiom.start)
    places = [
        (at, it.start() + 1) for at, line in enumerate(source.split("\n"), 1) for it in re.finditer("spilled", line)
    ]
    assert [(it.line, it.column) for it in found] == places
    keys = [str(number) for number, text in enumerate(texts) for _ in range(text.count(OLD))]
    assert [re.search(r"bucket\. (\d)", it.key)[1] for it in found] == keys
    assert editor.simplify(source, KINDS[kind], quotes=True).rewrite.output == source.replace(OLD, NEW)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "nested"])
@given(texts=strings(*NOISE, *CODE, *PROSE * 4), line_end=line_ends)
def test_notes_change_nothing_else_and_come_once(editor, kind, texts, line_end):
    source = written(kind, texts, line_end)
    rewrite = annotated(editor, source, KINDS[kind])
    assert rewrite.output.count("[idiomsmith]") == sum(OLD in text for text in texts)
    assert not any(edit.old for edit in rewrite.edits)
    assert seen_by_another_parser(kind, rewrite.output) == seen_by_another_parser(kind, source)
    assert not annotated(editor, rewrite.output, KINDS[kind]).edits


@each_kind
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(editor, kind, data):
    source = written(kind, [OLD, " ".join(PROSE + NOISE)])
    for at in data.draw(st.lists(st.integers(0, len(source)), min_size=1, max_size=3)):
        source = (
            source[:at] + data.draw(st.text('"\\{}<>&,#\n', max_size=2)) + source[at + data.draw(st.integers(0, 9)) :]
        )
    with suppress(InputError):
        for passage in Document(source, KINDS[kind]).passages():
            places = [at for piece in passage.pieces for at in (piece.start, piece.end)]
            assert places == sorted(places)


@each_kind
@pytest.mark.parametrize("shape", ["many strings", "one long string"])
def test_ten_times_the_size_costs_about_ten_times_as_much(kind, shape):
    def seconds(size):
        unclosed = [
            "{a ",
            "<b ",
            '<c d=" ',
            "'{ ",
            "](e ",
            "$t( ",
            "%1 ",
            "  ",
            "*f ",
            "&g ",
            "{n, select, a {b}} ",
            "\n",
        ]
        texts = [f"{OLD} {{n}}"] * size if shape == "many strings" else ["".join(it * size for it in unclosed)]
        source, start = written(kind, texts), time.process_time()
        assert list(Document(source, KINDS[kind]).passages())
        return time.process_time() - start

    assert any(seconds(1000) < 25 * seconds(100) + 0.1 for _ in range(3))  # one may meet the garbage collector

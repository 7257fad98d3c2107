"""Word documents: what is read, and the tracked changes."""

import io
import re
import zipfile
from itertools import permutations

import pytest
import word
from hypothesis import given
from hypothesis import strategies as st
from word import paragraph, run

from idiomsmith.errors import InputError
from idiomsmith.formats.docx import package
from idiomsmith.formats.opening import open_stream

BEANS = "He spilled the beans."
BOLD, MONO = "<w:b/>", '<w:rFonts w:ascii="Consolas"/>'
THEIRS = 'w:id="7" w:author="Editor"'
STYLES = (
    '<w:style w:styleId="Quelltext"><w:name w:val="HTML Preformatted"/></w:style>'
    '<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Quelltext"/></w:style>'
    '<w:style w:styleId="Ring"><w:name w:val="Ring"/><w:basedOn w:val="Ring"/></w:style>'
    '<w:style w:styleId="Zitat"><w:name w:val="Quote"/></w:style>'
)


def field(instruction, shown):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{it}"/></w:r>' for it in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{shown}{end}"


def link(text):
    return f'<w:hyperlink w:anchor="a">{run(text)}</w:hyperlink>'


def opened(data):
    return open_stream(io.BytesIO(data), "a.docx")


def simplified(editor, data, **options):
    file = opened(data)
    revision = editor.simplify(file.text, file.syntax, **options)
    return file.rewritten(revision.rewrite.edits), revision


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (["He spil", "led the ", run("beans", BOLD), " &amp; left."], "He revealed the SECRET & left."),
        (["It is a ", run("piece of cake", BOLD), "."], "It is VERY EASY."),
        (["He spilled ", link("the beans"), "."], "He revealed the secret</a>."),
        (["He kicked ", link("the bucket"), "."], "He died</a>."),
        (["<w:r><w:t>He spilled</w:t><w:br/><w:t>the beans.</w:t><w:tab/></w:r>"], "He revealed<br>the secret.<tab>"),
        (["Don't pull ", run("root", MONO), "'s leg."], "Don't tease root."),
        ([f"<w:ins {THEIRS}>{run('He spilled the beans today.')}</w:ins>"], "He revealed the secret today."),
        (["É, he spilled the beans and kicked the bucket."], "É, he revealed the secret and died."),
        (["He spilled", '<w:bookmarkStart w:id="3" w:name="b"/>', " the beans."], "He revealed the secret."),
        ([field("HYPERLINK x", run(BEANS))], "<fldChar><instrText><fldChar>He revealed the secret.<fldChar>"),
    ],
)
def test_edits_are_tracked_and_keep_the_formatting(editor, content, expected):
    before = word.document(paragraph(*content))
    after, _ = simplified(editor, before)
    assert word.accepted(after) == f"{expected}\n"
    assert word.letters(after, "ins") == word.letters(before, "ins")
    xml = word.unpacked(after)["word/document.xml"].decode()
    ids = re.findall(r'w:id="(\d+)"', xml)
    assert len(ids) == len(set(ids))
    assert not re.search(r"<w:ins (?:(?!</w:ins>).)*<w:ins ", xml)
    assert not list(editor.check(opened(after).text, "docx"))


def test_a_gloss_only_inserts(editor):
    after, _ = simplified(editor, word.document(paragraph(BEANS)), gloss=True)
    assert word.accepted(after).startswith("He spilled the beans (")
    assert b"<w:del " not in word.unpacked(after)["word/document.xml"]


@pytest.mark.parametrize(
    "body",
    [
        paragraph(BEANS, style="Mine"),
        paragraph(run(BEANS, MONO)),
        paragraph(run(BEANS, '<w:rStyle w:val="VerbatimChar"/>')),
        paragraph(run(BEANS, "<w:vanish/>")),
        paragraph(f"<w:del {THEIRS}><w:r><w:delText>{BEANS}</w:delText></w:r></w:del>"),
        paragraph(field("TOC", "</w:p><w:p>" + field("HYPERLINK x", run(BEANS)))),
        paragraph(f'<w:fldSimple w:instr="TITLE">{run(BEANS)}</w:fldSimple>'),
        paragraph(f'<m:oMath xmlns:m="m"><m:r><m:t>{BEANS}</m:t></m:r></m:oMath>'),
        paragraph("He spilled the") + paragraph("beans."),
    ],
)
def test_code_and_what_is_not_prose_are_left(editor, body):
    comments = f'<w:comment w:id="1">{paragraph(BEANS)}</w:comment>'
    before = word.document(paragraph("A zebra.", style="Ring"), body, styles=STYLES, comments=comments)
    assert not list(editor.check(opened(before).text, "docx"))
    assert simplified(editor, before, quotes=True)[0] == before


def test_a_document_that_is_all_in_a_fixed_width_font_is_prose(editor):
    assert len(list(editor.check(opened(word.document(paragraph(run(BEANS, MONO)))).text, "docx"))) == 1


def test_a_quotation_is_reported_but_left(editor):
    before = word.document(paragraph(BEANS, style="Zitat"), styles=STYLES)
    after, revision = simplified(editor, before)
    assert after == before
    assert "quoted" in revision.left[0][1]


def test_tables_text_boxes_and_notes_are_read_and_other_parts_keep_their_bytes(editor):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph(BEANS)}</w:txbxContent></w:pict></w:r>"
    body = paragraph("Intro", box) + f"<w:tbl><w:tr><w:tc>{paragraph('So. ' + BEANS)}</w:tc></w:tr></w:tbl>"
    notes = f'<w:footnote w:id="1">{paragraph(BEANS)}</w:footnote>'
    before = word.packed(word.parts(body, footnotes=notes, header=paragraph("Draft")) | {"word/media/a.png": b"\0\xff"})
    assert [(it.line, it.column) for it in editor.check(opened(before).text, "docx")] == [(2, 4), (3, 8), (4, 4)]
    after, _ = simplified(editor, before)
    old, new = word.unpacked(before), word.unpacked(after)
    assert list(old) == list(new)
    assert [name for name in old if old[name] != new[name]] == ["word/document.xml", "word/footnotes.xml"]
    assert word.accepted(after).count("revealed the secret") == 2


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: xml.encode("utf-16"),
        lambda xml: xml.encode("utf-8-sig"),
        lambda xml: xml.replace("w:", "x:").replace("xmlns:w", "xmlns:x"),
        lambda xml: xml.replace("w:", "").replace("xmlns:w", "xmlns"),
        lambda xml: xml.replace("><w:", ">\r\n  <w:").replace("spilled", "<![CDATA[spil]]>&#108;ed"),
    ],
)
def test_any_spelling_of_the_xml_gives_the_same_result(editor, respell):
    members = word.parts(paragraph(run(BEANS, BOLD)))
    members["word/document.xml"] = respell(members["word/document.xml"])
    assert word.accepted(simplified(editor, word.packed(members))[0]) == "HE REVEALED THE SECRET.\n"


@given(cuts=st.sets(st.integers(1, 49), max_size=8), data=st.data())
def test_wherever_the_runs_part_rejecting_gives_the_old_text_and_accepting_the_new(editor, cuts, data):
    text, edges = "É, he spilled the beans, and she kicked the bucket.", [0, *sorted(cuts), None]
    runs = [run(text[a:b], data.draw(st.sampled_from(["", BOLD, "<w:i/>"]))) for a, b in zip(edges, edges[1:])]  # noqa: B905, RUF007
    before = word.document(paragraph(*runs))
    after, _ = simplified(editor, before)
    assert word.letters(after, "ins") == word.letters(before, "ins")
    assert word.accepted(after).lower() == "é, he revealed the secret, and she died.\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "damaged, or no Word document"),
        (word.document(paragraph(BEANS))[:-30], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
        (word.packed({"a.txt": "b"}), "zip file but no Word document"),
        (word.document("<w:p>"), "not valid XML"),
        (word.document("<w:sdt>" * 300 + "</w:sdt>" * 300), "nested over the limit"),
        (word.packed(word.parts("") | {"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "entities"),
    ],
    ids=["empty", "cut", "locked", "zip", "xml", "deep", "entity"],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        opened(data)


@pytest.mark.parametrize("limit", ["MOST_PARTS", "LARGEST_UNPACKED", "LARGEST_XML", "MOST_TAGS"])
def test_each_limit_is_kept(monkeypatch, limit):
    monkeypatch.setattr(package, limit, 2)
    with pytest.raises(InputError, match="over the limit"):
        opened(word.document(paragraph(BEANS)))


def test_a_part_that_is_larger_than_it_says_is_refused():
    data = bytearray(word.document(paragraph("a" * 100_000)))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = archive.getinfo("word/document.xml").file_size
    with pytest.raises(InputError, match="damaged"):
        opened(data.replace(size.to_bytes(4, "little"), (500).to_bytes(4, "little")))


def test_the_commands_read_and_write_a_word_document(stub_cli, editor, tmp_path):
    path, copy = tmp_path / "a.docx", tmp_path / "b.docx"
    path.write_bytes(word.document(paragraph("Title"), paragraph(BEANS)))
    assert [(it.line, it.column) for it in editor.check_file(path)] == [(2, 4)]
    (tmp_path / "~$a.docx").write_bytes(b"Word's lock")
    ran = stub_cli("check", tmp_path)
    assert (ran.status, ran.out.partition(": ")[0]) == (1, f"{path.as_posix()}:2:4")
    assert "spill the beans" in stub_cli("explain", "--file", path).out
    assert stub_cli("simplify", "--file", path).out == "Title\nHe revealed the secret.\n"
    assert stub_cli("simplify", "--file", path, "--output", copy).status == 0
    assert word.accepted(copy.read_bytes()) == "Title\nHe revealed the secret.\n"
    assert "no patch" in stub_cli("simplify", "--file", path, "--diff").err


@pytest.mark.parametrize("extra", ["<w:tab/>", "<w:rPr><w:i/></w:rPr>"])
def test_a_run_keeps_its_formatting_wherever_its_properties_stand(editor, extra):
    for children in permutations([f"<w:t>{BEANS} </w:t>"] * 2 + [f"<w:rPr>{BOLD}</w:rPr>", extra]):
        data = word.document(paragraph(f"<w:r>{''.join(children)}</w:r>"))
        after, _ = simplified(editor, data)
        assert word.letters(after, "ins") == word.letters(data, "ins")
        assert word.accepted(after).count("HE REVEALED THE SECRET.") == 2

"""Word documents. A fault is tracked changes that do not give the new text when accepted, or the old when rejected."""

import io
from random import Random

import planted
import word

from fuzzers.damage import damaged
from idiomsmith.editor import Editor
from idiomsmith.formats.opening import open_stream

RUNS = [word.run(it, format) for it in ("He spilled", " the ", "beans. ", planted.P) for format in ("", "<w:b/>")]
RUNS += [f"<w:r><w:{it}/></w:r>" for it in ("br", "tab", "sym", "noBreakHyphen", "footnoteReference", "t", "rPr")]
RUNS += [f'<w:r><w:fldChar w:fldCharType="{it}"/></w:r>' for it in ("begin", "separate", "end")]
RUNS += ["<w:r><w:instrText>HYPERLINK</w:instrText></w:r>", word.run("\u2061\t\ufffc"), "<!-- a -->", "<w:r/>"]
RUNS += ["<w:r><w:t>Keep an eye on </w:t><w:t>them, he kicked</w:t><w:t> the bucket</w:t></w:r>"]
RUNS += ["<w:r><w:tab/><w:t>He spilled</w:t><w:rPr><w:b/></w:rPr><w:t> the beans. </w:t></w:r>"]
PARENTS = ["p", "hyperlink", "ins", "del", "sdt", "fldSimple", "smartTag", "txbxContent", "moveTo"]


def attempt(editor: Editor, _: str, choose: Random) -> None:
    """Random nests of runs, and sometimes damage to the XML or to the zip file."""

    def content(depth: int) -> str:
        if depth < 3 and choose.random() < 0.25:
            name = choose.choice(PARENTS)
            return f"<w:{name}>{''.join(content(depth + 1) for _ in range(choose.randint(0, 4)))}</w:{name}>"
        return choose.choice(RUNS)

    parts = word.parts(word.paragraph(*(content(0) for _ in range(8))), styles="<w:style/>")
    if choose.random() < 0.3:
        name = choose.choice(list(parts))
        parts[name] = damaged(parts[name], choose, planted.NOISE)
    data = bytearray(word.packed(parts))
    for _ in range(choose.choice([0, 0, 1, 3])):
        data[choose.randrange(len(data))] = choose.randrange(256)
    file = open_stream(io.BytesIO(data), "a.docx")
    rewrite = editor.simplify(file.text, "docx", gloss=choose.random() < 0.2).rewrite
    after = file.rewritten(rewrite.edits)
    if rewrite.edits:
        assert word.letters(after, "ins") == word.letters(bytes(data), "ins"), parts
        assert open_stream(io.BytesIO(after), "a.docx").text == rewrite.output, parts

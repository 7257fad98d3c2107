"""Give the readers damaged documents, with stand-in networks, and print each kind of fault once.

    PYTHONPATH=tests python benchmarks/formats/fuzz.py [SYNTAX...] [--seconds 600] [--seed 0]

A fault is an exception other than a refusal, pieces out of place, an edit that loses markup or breaks a Word
document, or a repeated snippet whose cost grows faster than its size. The seconds are of processor time.
"""

import argparse
import gc
import io
import logging
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import planted
import stubs
import word

from idiomsmith import Idiomsmith
from idiomsmith.editor import Editor
from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.opening import open_stream
from idiomsmith.formats.passage import Kind

RUNS = [word.run(it, format) for it in ("He spilled", " the ", "beans. ", planted.P) for format in ("", "<w:b/>")]
RUNS += [f"<w:r><w:{it}/></w:r>" for it in ("br", "tab", "sym", "noBreakHyphen", "footnoteReference", "t", "rPr")]
RUNS += [f'<w:r><w:fldChar w:fldCharType="{it}"/></w:r>' for it in ("begin", "separate", "end")]
RUNS += ["<w:r><w:instrText>HYPERLINK</w:instrText></w:r>", word.run("\u2061\t\ufffc"), "<!-- a -->", "<w:r/>"]
RUNS += ["<w:r><w:t>Keep an eye on </w:t><w:t>them, he kicked</w:t><w:t> the bucket</w:t></w:r>"]
PARENTS = ["p", "hyperlink", "ins", "del", "sdt", "fldSimple", "smartTag", "txbxContent", "moveTo"]


def damaged(source: str, choose: Random) -> str:
    """With noise put in, and stretches cut or copied."""
    for _ in range(choose.randint(1, 8)):
        at, other = choose.randrange(len(source) + 1), choose.randrange(len(source) + 1)
        new = choose.choice([choose.choice(planted.NOISE)] * 3 + ["", source[other : other + 30]])
        source = source[:at] + new + source[at + choose.choice([0, 0, 1, 5]) :]
    return source


def try_text(editor: Editor, syntax: str, choose: Random) -> None:
    """One damaged document, and now and then a snippet many times over."""
    source = damaged(planted.document(syntax, choose, 2), choose)
    for passage in Document(source, syntax).passages():
        assert all(one.start <= one.end <= two.start for one, two in pairwise(passage.pieces)), source
        words = [it for it in passage.pieces if it.kind is Kind.TEXT and len(it.text) == it.end - it.start]
        assert all(source[it.start : it.end] == it.text for it in words), source
    edits = editor.simplify(source, syntax, quotes=True, gloss=choose.random() < 0.2).rewrite.edits
    assert all(one.end <= two.start for one, two in pairwise(edits)), source
    assert all(source[it.start : it.end] == it.old for it in edits), source
    if syntax not in ("html", "subtitles"):  # where a backtick is no markup
        assert all(it.old.count("`") <= it.new.count("`") for it in edits), source
    if choose.random() < 0.02:
        unit = "".join(choose.choices(planted.NOISE, k=choose.randint(1, 4)))
        head = planted.cue(1, 0, "") if syntax == "subtitles" else choose.choice(planted.NOISE)

        def is_slow(count: int) -> bool:
            large = seconds(head + unit * count * 10, syntax)
            return large > 0.03 and large > 35 * seconds(head + unit * count, syntax)

        if is_slow(300) and is_slow(600):
            print(f"{syntax}: more than linear: {head!r} + {unit!r} * n", flush=True)


def seconds(source: str, syntax: str) -> float:
    """To read a document and its comments."""
    start = time.process_time()
    document = Document(source, syntax)
    document.is_silenced(0, 1)
    sum(1 for _ in document.passages())
    return time.process_time() - start


def try_word(editor: Editor, _: str, choose: Random) -> None:
    """Random nests of runs, and sometimes damage to the XML or to the zip file."""

    def content(depth: int) -> str:
        if depth < 3 and choose.random() < 0.25:
            name = choose.choice(PARENTS)
            return f"<w:{name}>{''.join(content(depth + 1) for _ in range(choose.randint(0, 4)))}</w:{name}>"
        return choose.choice(RUNS)

    parts = word.parts(word.paragraph(*(content(0) for _ in range(8))), styles="<w:style/>")
    if choose.random() < 0.3:
        name = choose.choice(list(parts))
        parts[name] = damaged(parts[name], choose)
    data = bytearray(word.packed(parts))
    for _ in range(choose.choice([0, 0, 1, 3])):
        data[choose.randrange(len(data))] = choose.randrange(256)
    file = open_stream(io.BytesIO(data), "a.docx")
    rewrite = editor.simplify(file.text, "docx", gloss=choose.random() < 0.2).rewrite
    after = file.rewritten(rewrite.edits)
    if rewrite.edits:
        assert word.letters(after, "ins") == word.letters(bytes(data), "ins"), parts
        assert open_stream(io.BytesIO(after), "a.docx").text == rewrite.output, parts


def main() -> None:
    """Fuzz the formats by turns, until each has had its time or Ctrl-C is pressed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("syntaxes", nargs="*", default=[*planted.BLOCKS, "docx"])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.disable()
    editor = Editor(smith=Idiomsmith(networks=stubs.NETWORKS))
    editor.simplify(planted.P)
    gc.freeze()  # or collections would show as cost
    choose, faults = Random(arguments.seed), set()
    spent, tried = dict.fromkeys(arguments.syntaxes, 0.0), Counter()
    with suppress(KeyboardInterrupt):
        while spent[syntax := min(spent, key=spent.get)] < arguments.seconds:
            start = time.process_time()
            try:
                with suppress(InputError):
                    (try_word if syntax == "docx" else try_text)(editor, syntax, choose)
            except Exception as error:
                if (place := f"{syntax}: {traceback.extract_tb(error.__traceback__)[-1]}") not in faults:
                    faults.add(place)
                    print(f"{place}: {error!r}", flush=True)
            spent[syntax] += time.process_time() - start
            tried[syntax] += 1
    print(*(f"{it}: {tried[it]:,} documents in {spent[it]:.0f} s" for it in spent), sep="\n")


if __name__ == "__main__":
    main()

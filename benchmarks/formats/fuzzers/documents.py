"""Documents that are text. A fault is pieces out of place, or an edit that loses markup."""

from functools import partial
from itertools import pairwise
from random import Random

import planted

from fuzzers import cost
from fuzzers.damage import damaged
from idiomsmith.editor import Editor
from idiomsmith.formats.document import Document
from idiomsmith.formats.passage import Kind


def attempt(editor: Editor, syntax: str, choose: Random) -> None:
    """One damaged document, and now and then a snippet many times over."""
    source = damaged(planted.document(syntax, choose, 2), choose, planted.NOISE)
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
        head = planted.cue(1, 0, "") if syntax == "subtitles" else choose.choice(planted.NOISE)
        cost.check(syntax, partial(cost.read_document, syntax), head, choose, planted.NOISE)

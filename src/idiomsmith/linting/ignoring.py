"""The comment that silences a finding, in its document's own syntax and at a place where it does no harm."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Kind
from idiomsmith.linting.page import Spot
from idiomsmith.results import Edit
from idiomsmith.text.edits import apply

_IN_THE_LINE = {
    "text": " # idiomsmith: ignore",
    "markdown": " <!-- idiomsmith: ignore -->",
    "html": " <!-- idiomsmith: ignore -->",
    "mdx": " {/* idiomsmith: ignore */}",
}
_ON_THE_LINE_ABOVE = {
    "asciidoc": "// idiomsmith: ignore-next-line",
    "xliff": "<!-- idiomsmith: ignore-next-line -->",
}
_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t]*+(?>\r\n?|\n)")


class Silence(NamedTuple):
    """Edits that put a comment in, and the name of what it covers."""

    edits: list[Edit]
    extent: str


def ignoring(document: Document, spot: Spot) -> Silence | None:
    """None where the format has no comments, as in SRT and JSON, or where one would change what readers see."""
    return next((it for it in _candidates(document, spot) if _works(document, spot, it.edits)), None)


def _candidates(document: Document, spot: Spot) -> Iterator[Silence]:
    source, syntax, start = document.source, document.syntax, spot.finding.idiom.start
    ending = found[0] if (found := LINE_END.search(source)) else "\n"
    line_start = start - spot.finding.column + 1
    line_end = found.start() if (found := LINE_END.search(source, start)) else len(source)
    if syntax in _IN_THE_LINE:
        prose = [it for it in spot.passage.pieces if it.kind not in (Kind.WRAP, Kind.SEAM) and it.end <= line_end]
        end = len(source[: prose[-1].end if prose else line_end].rstrip())
        yield Silence([_insertion(end, _IN_THE_LINE[syntax])], "line")
    if syntax in _ON_THE_LINE_ABOVE:
        yield Silence([_insertion(line_start, _ON_THE_LINE_ABOVE[syntax] + ending)], "line")
    first = max((blank.end() for blank in _BLANK_LINE.finditer(source, 0, start)), default=0)
    last = found.start() if (found := _BLANK_LINE.search(source, start)) else len(source.rstrip())
    gap, indent = ending * 2, source[first : spot.passage.pieces[0].start]
    if syntax == "subtitles" and source.lstrip().startswith("WEBVTT"):
        yield Silence([_insertion(first, f"NOTE idiomsmith: ignore-next-line{gap}")], "cue")
    if syntax == "po":
        yield Silence([_insertion(first, f"# idiomsmith: ignore{ending}")], "string")
    if syntax == "rst" and not indent.strip():  # a comment is a block there, and would split a list or a table
        off, on = f"{indent}.. idiomsmith: off{gap}", f"{gap}{indent}.. idiomsmith: on"
        yield Silence([_insertion(first, off), _insertion(last, on)], "paragraph")


def _insertion(at: int, text: str) -> Edit:
    return Edit.repair(at, at, "", text)


def _works(document: Document, spot: Spot, edits: list[Edit]) -> bool:
    idiom = spot.finding.idiom
    start = idiom.start + sum(len(edit.new) for edit in edits if edit.start <= idiom.start)
    try:
        changed = Document(apply(document.source, edits), document.syntax)
        words = _words(changed)
    except InputError:
        return False
    if changed.is_silenced(start, start + 1) and (document.syntax == "text" or words == _words(document)):
        return True
    return spot.passage.key is not None and words == _words(document, spot.passage.key)  # its reader now skips it


def _words(document: Document, without: str | None = None) -> list[str]:
    passages = (it for it in document.passages() if without is None or it.key != without)
    return [word for passage in passages for word in passage.text.split()]

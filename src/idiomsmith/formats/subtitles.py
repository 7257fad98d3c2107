"""SRT and WebVTT: the words of the cues. A sentence that runs over several cues, close in time, is one passage.

Rolling captions show each line again in the next cue. It is read once, and a rewrite changes every copy.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from idiomsmith.errors import InputError
from idiomsmith.formats import inline, lines, splicing
from idiomsmith.formats.passage import Escape, Kind, Passage, Piece, Span, Splice

LONGEST_PAUSE = 3.0  # seconds between two cues of one sentence
_MOST_CUES = 8  # in a passage, for captions that have no full stops
_MOST_ROLLED = 4  # lines that a cue can repeat
_TIMING = re.compile(inline.TIMING)
_TIME = re.compile(r"(?:(\d{1,9}):)?(\d\d?):(\d\d?)(?!\d)(?:[,.:](\d{1,9}))?")
_LINE = re.compile(r"[^\r\n]++")
_BLANK = re.compile(r"\r\r?\n.|\n.|\r(?!\r?\n).", re.DOTALL)  # of the line ends between two lines
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION)(?!\S)")
_MARKUP = inline.pattern(r"(?P<mark><\d[\d:.]*+>|\{\\[^{}]*+\}|\\h) | (?P<seam>\\[Nn]) | </?[A-Za-z][^<>]*+>")
_WORDS = inline.pattern(inline.ENTITY, inline.WRAP, inline.PLACEHOLDER)
_SENTENCE_END = re.compile(r"[.!?…♪\])][\s\"'”’]*\Z")


@dataclass
class _Line:
    span: Span
    words: list[str]
    copies: list[Span] = field(default_factory=list)


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[Span] = field(default_factory=list)


def read(source: str) -> Iterator[Passage]:
    """A passage for each run of cues, up to the end of a sentence or a pause."""
    is_vtt = source.lstrip().startswith("WEBVTT")
    escape = _escape if is_vtt else _unless_markup
    for run in _runs(source, _cues(source, is_vtt)):
        spans, rolls = [line.span for line in run], any(line.copies for line in run)
        pieces = lines.pieces(source, spans, _pieces, rigid=rolls)
        yield Passage(pieces, escape=escape, fit=partial(_with_copies, source, run, escape) if rolls else None)


def _cues(source: str, is_vtt: bool) -> list[_Cue]:
    """The lines under each timing line, up to the next cue's number or name. Notes between cues are passed over."""
    cues: list[_Cue] = []
    done, is_aside, is_label = 0, True, False
    for line in _LINE.finditer(source):
        after_blank, done = bool(_BLANK.match(source, done, line.start())), line.end()
        if _TIMING.match(line[0]):
            if is_label:
                cues[-1].lines.pop()
            start, _, end = line[0].partition("-->")
            cues.append(_Cue(_seconds(start), max(_seconds(start), _seconds(end))))
            is_aside = is_label = False
        elif line[0].strip():
            is_aside = not cues or (bool(_ASIDE.match(line[0])) if after_blank else is_aside)
            is_label = not is_aside and (line[0].strip(" \t\ufeff").isdigit() or (is_vtt and after_blank))
            if not is_aside:
                cues[-1].lines.append(line.span())
    if not cues and source.strip() and not is_vtt:
        raise InputError("no line has a subtitle's times, such as 00:00:01,000 --> 00:00:02,000; try --syntax text")
    return cues


def _seconds(text: str) -> float:
    hours, minutes, seconds, fraction = found.groups("0") if (found := _TIME.search(text)) else "0000"
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _runs(source: str, cues: list[_Cue]) -> list[list[_Line]]:
    runs: list[list[_Line]] = []
    shown: list[_Line] = []
    previous, room = None, 0
    for cue in (cue for cue in cues if cue.lines):
        if not (previous and previous.start - LONGEST_PAUSE <= cue.start <= previous.end + LONGEST_PAUSE):
            shown, room = [], 0
        own = [_Line(span, Passage(_pieces(source[slice(*span)])).text.split()) for span in cue.lines]
        repeated = _repeated(shown, own)
        for original, copy in zip(repeated, own, strict=False):
            original.copies.append(copy.span)
        if new := own[len(repeated) :]:
            if not room:
                runs.append([])
            runs[-1] += new
            room = 0 if _SENTENCE_END.search(" ".join(new[-1].words)[-20:]) else (room or _MOST_CUES) - 1
        previous, shown = cue, repeated + new
    return runs


def _repeated(shown: list[_Line], own: list[_Line]) -> list[_Line]:
    """The last lines of one cue, if the next starts with them."""
    for size in range(min(len(shown), len(own), _MOST_ROLLED), 0, -1):
        if [line.words for line in shown[-size:]] == [line.words for line in own[:size]]:
            return shown[-size:]
    return []


def _pieces(text: str) -> Iterator[Piece]:
    return inline.with_words(text, 0, len(text), map(_piece, _MARKUP.finditer(text)), _WORDS)


def _piece(found: re.Match[str]) -> Piece:
    if found["seam"]:
        return Piece(Kind.SEAM, *found.span(), " ")
    return Piece(Kind.MARK if found["mark"] else Kind.CLOSE if found[0][1] == "/" else Kind.OPEN, *found.span())


def _with_copies(source: str, run: list[_Line], escape: Escape, splice: Splice) -> Splice | None:
    changed = [run[number] for number in lines.touched([line.span for line in run], splice)]
    if not any(line.copies for line in changed):
        return splice
    if (texts := lines.rewritten(source, [line.span for line in changed], splice)) is None:
        return None
    splices = []
    for line, text in zip(changed, texts, strict=True):
        for start, end in (line.span, *line.copies):
            old = source[start:end]
            new = text if old == source[slice(*line.span)] else _reworded(old, text, escape)
            if new is None:
                return None
            splices.append(Splice(start, end, new))
    return splicing.joined(source, sorted(splices))


def _reworded(line: str, like: str, escape: Escape) -> str | None:
    """A line with the words of another, in its own markup."""
    old, words = Passage(_pieces(line), escape=escape), " ".join(Passage(_pieces(like)).text.split())
    start, end = len(old.text) - len(old.text.lstrip()), len(old.text.rstrip())
    if start >= end:
        return line
    new, (first, last) = splicing.splice(line, old, start, end, words), old.locate(start, end)
    return new and line[:first] + new + line[last:]


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _unless_markup(text: str) -> str | None:
    """SRT has no escapes."""
    return None if "-->" in text or _MARKUP.search(text) else text

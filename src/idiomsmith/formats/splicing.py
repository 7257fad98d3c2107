"""Putting new words in the place of old ones that have markup among them.

The markup stays where it is, and the new words are spread around it: `spill the *beans*` becomes
`reveal the *secret*`. Where they are too few for that, it closes in on them: `kick the *bucket*` becomes `*die*`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from idiomsmith.formats.passage import STAND_IN, Kind, Passage, Piece, Splice
from idiomsmith.results import Edit
from idiomsmith.text.grammar import ARTICLES, FUNCTION_WORDS

Gap = tuple[int, list[Piece]]  # how many old words precede it, and its markup
_BREAK = re.compile(r"[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+")
_LINE_BREAKS = (Kind.WRAP, Kind.SEAM)
_ENOUGH_OF_A_LINE = 200  # characters, to tell whether it opens a block


def in_source(source: str, passage: Passage, step: Sequence[Edit]) -> list[Edit] | None:
    """An edit of a passage's prose, after any repair that goes with it, in the source. None if markup would be lost.

    Each step is whole in itself, so any choice among a document's steps leaves it valid.
    """
    *repairs, edit = step
    before = [placed for it in repairs if (placed := _placed(source, passage, it, it.new))]
    if len(before) < len(repairs):
        return None

    def fitted(new: str) -> Splice | None:
        placed = _placed(source, passage, edit, new)
        return passage.fit(joined(source, [*before, placed])) if placed and passage.fit else placed

    if not (best := fitted(edit.new)):
        return None
    others = [(other, placed) for other in edit.alternatives if (placed := fitted(other.new))]
    start = min(it.start for it in (best, *(placed for _, placed in others)))
    end = max(it.end for it in (best, *(placed for _, placed in others)))

    def widened(placed: Splice) -> str:
        return source[start : placed.start] + placed.new + source[placed.end : end]

    alternatives = tuple(replace(other, new=widened(placed)) for other, placed in others)
    edit = replace(edit, start=start, end=end, old=source[start:end], new=widened(best), alternatives=alternatives)
    apart = [] if passage.fit else before
    return [*(Edit.repair(it.start, it.end, source[it.start : it.end], it.new) for it in apart), edit]


def joined(source: str, splices: Sequence[Splice]) -> Splice:
    """One splice that does the work of several, which are in order."""
    parts = [first.new + source[first.end : second.start] for first, second in pairwise(splices)]
    return Splice(splices[0].start, splices[-1].end, "".join([*parts, splices[-1].new]))


def _placed(source: str, passage: Passage, edit: Edit, new: str) -> Splice | None:
    spliced = splice(source, passage, edit.start, edit.end, new)
    return None if spliced is None else Splice(*passage.locate(edit.start, edit.end), spliced)


def splice(source: str, passage: Passage, start: int, end: int, new: str) -> str | None:
    """What replaces the source of `passage.text[start:end]` so that it reads `new`. None if markup would be lost."""
    pieces = passage.within(start, end)
    if not any(piece.kind is Kind.TEXT and _BREAK.search(piece.text) for piece in pieces):
        new = _BREAK.sub(" ", new.replace("-\n", "-"))
    begins_line = not start or passage.within(start - 1, start)[0].kind in _LINE_BREAKS
    if passage.guard:  # an indent is markup too
        new = re.sub(r"[ \t]+", " ", new.lstrip() if begins_line else new)
    escaped = passage.escape(new)
    spliced = None if escaped is None else _among_markup(source, pieces, escaped)
    if spliced is None or passage.guard is None:
        return spliced
    rest = source[pieces[-1].end : pieces[-1].end + _ENOUGH_OF_A_LINE]
    for at in reversed([*([0] if begins_line else []), *_line_starts(source, pieces, spliced)]):
        if spliced[at:] and (first := passage.guard(_BREAK.split(spliced[at:] + rest, 1)[0])):
            spliced = spliced[:at] + first + spliced[at + 1 :]
    return spliced


def _line_starts(source: str, pieces: list[Piece], spliced: str) -> Iterator[int]:
    at = 0
    for written in (_written(source, [piece]) for piece in pieces if piece.kind in _LINE_BREAKS):
        if (found := spliced.find(written, at)) >= 0:
            yield (at := found + len(written))


def _among_markup(source: str, pieces: list[Piece], new: str) -> str | None:
    kinds = {piece.kind for piece in pieces}
    if Kind.FIXED in kinds:
        return None
    if Kind.OPAQUE in kinds:
        return _around_opaque(source, pieces, new)
    if kinds == {Kind.TEXT}:
        return new
    if _loses_article(pieces, new):  # `a *piece of cake*` becomes `*very easy*`, not `very *easy*`
        return _enclose(source, pieces, new)
    unwrapped = [piece for piece in pieces if piece.kind is not Kind.WRAP]
    return _spread(source, pieces, new) or _spread(source, unwrapped, new) or _enclose(source, unwrapped, new)


def _written(source: str, pieces: list[Piece]) -> str:
    return "".join(source[piece.start : piece.end] for piece in pieces)


def _loses_article(pieces: list[Piece], new: str) -> bool:
    """Whether an article that the new words lack is all that stands outside the markup."""
    old, gaps = _gaps(pieces)
    is_outside = [(after, {piece.kind for piece in markup}) for after, markup in gaps] == [(1, {Kind.OPEN})]
    return is_outside and old[0].lower() in ARTICLES and new.split(" ")[0].lower() not in ARTICLES


def _around_opaque(source: str, pieces: list[Piece], new: str) -> str | None:
    """`pull {name}'s leg` becomes `tease {name}`."""
    markup = [piece for piece in pieces if piece.kind not in (Kind.TEXT, Kind.WRAP)]
    sides = re.split(rf"\b{STAND_IN}\b", new)
    return _written(source, markup).join(sides) if len(markup) == 1 and len(sides) == 2 else None


def _gaps(pieces: list[Piece]) -> tuple[list[str], list[Gap]]:
    words: list[str] = []
    gaps: list[Gap] = []
    for piece in pieces:
        if piece.kind is Kind.TEXT:
            words += piece.text.split()
        elif gaps and gaps[-1][0] == len(words):
            gaps[-1][1].append(piece)
        else:
            gaps.append((len(words), [piece]))
    return words, gaps


def _spread(source: str, pieces: list[Piece], new: str) -> str | None:
    (old, gaps), words = _gaps(pieces), new.split(" ")
    if len(words) <= len(gaps):
        return None
    parts, done = [], 0
    for number, (after, markup) in enumerate(gaps):
        at = min(max(_counterpart(old, after, words), done + 1), len(words) - len(gaps) + number)
        is_emphasised = number and gaps[number - 1][1][-1].kind is Kind.OPEN and markup[0].kind is Kind.CLOSE
        is_new = is_emphasised and words[done:at] != old[gaps[number - 1][0] : after]
        if is_new and FUNCTION_WORDS.issuperset(words[done:at]):  # `cost **a** lot`
            return None
        parts += [" ".join(words[done:at]), _between_words(source, markup)]
        done = at
    return "".join([*parts, " ".join(words[done:])])


def _counterpart(old: list[str], at: int, new: list[str]) -> int:
    """The place among the new words that answers to a place among the old."""
    if old[:at] == new[:at]:
        return at
    if old[at:] == new[at - len(old) :]:
        return len(new) - len(old) + at
    return round(at * len(new) / len(old))


def _between_words(source: str, markup: list[Piece]) -> str:
    kinds = [piece.kind for piece in markup]
    if Kind.WRAP in kinds or Kind.SEAM in kinds:
        return _written(source, markup)
    if source[markup[0].start - 1].isspace() and Kind.CLOSE not in kinds:
        return f" {_written(source, markup)}"
    space = kinds.index(Kind.OPEN) if Kind.OPEN in kinds else len(kinds)
    return f"{_written(source, markup[:space])} {_written(source, markup[space:])}"


def _enclose(source: str, pieces: list[Piece], new: str) -> str | None:
    markup: list[Piece] = []
    for piece in pieces:
        if markup and _resumes(source, markup[-1], piece):
            markup.pop()
        elif piece.kind is not Kind.TEXT:
            markup.append(piece)
    kinds = [piece.kind for piece in markup]
    middle = max((at + 1 for at, kind in enumerate(kinds) if kind is Kind.OPEN), default=0)
    if Kind.SEAM in kinds or Kind.CLOSE in kinds[:middle]:
        return None
    return _written(source, markup[:middle]) + new + _written(source, markup[middle:])


def _resumes(source: str, closing: Piece, opening: Piece) -> bool:
    """Whether the same emphasis ends and starts again, so that one stretch of it will do."""
    alike = _written(source, [closing]).replace("</", "<") == _written(source, [opening])
    return closing.kind is Kind.CLOSE and opening.kind is Kind.OPEN and alike

"""Putting new words in the place of old ones that have markup among them.

The markup stays where it is, and the new words are spread around it: `spill the *beans*` becomes
`reveal the *secret*`. Where they are too few for that, it closes in on them: `kick the *bucket*` becomes `*die*`.
"""

import re
from dataclasses import replace

from idiomsmith.formats.passage import STAND_IN, Kind, Passage, Piece
from idiomsmith.results import Edit
from idiomsmith.text.grammar import ARTICLES

Gap = tuple[int, list[Piece]]  # how many old words precede it, and its markup


def in_source(source: str, passage: Passage, edit: Edit) -> Edit | None:
    """An edit of a passage's prose as an edit of the source. None if markup would be lost."""
    new = splice(source, passage, edit.start, edit.end, edit.new)
    if new is None:
        return None
    others = [(other, splice(source, passage, edit.start, edit.end, other.new)) for other in edit.alternatives]
    alternatives = tuple(replace(other, new=spliced) for other, spliced in others if spliced)
    start, end = passage.locate(edit.start, edit.end)
    return replace(edit, start=start, end=end, old=source[start:end], new=new, alternatives=alternatives)


def splice(source: str, passage: Passage, start: int, end: int, new: str) -> str | None:
    """What replaces the source of `passage.text[start:end]` so that it reads `new`. None if markup would be lost."""
    pieces = passage.within(start, end)
    kinds = {piece.kind for piece in pieces}
    new = passage.escape(new)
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

"""A result cut into pieces for the page, which then needs neither offsets nor grammar."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.results import Edit, Findings, Rewrite, Suggestion
from idiomsmith.text import marks
from idiomsmith.text.edits import rewrite, steps
from idiomsmith.web.search import Meaning

_MARKED = re.compile(f"{marks.PHRASE}|{marks.VERB}", re.IGNORECASE)
_REACH = 64  # characters before an edit that decide its repair


@dataclass(frozen=True)
class Wording:
    """One way to fill a spot. `lead` is the text before `phrase` that depends on it: `an `, or nothing."""

    phrase: str
    lead: str = ""
    idiom: str | None = None
    senses: tuple[Meaning, ...] = ()


@dataclass(frozen=True)
class Spot:
    original: Wording
    rewrites: tuple[Wording, ...] = ()
    literal: bool = False


@dataclass(frozen=True)
class Review:
    pieces: tuple[str | Spot, ...]
    suggestions: tuple[Suggestion, ...]


_Placed = tuple[int, int, str | Spot]


def review(result: Findings | Rewrite, lexicon: Lexicon, takes_idioms_out: bool) -> Review:
    text = result.text
    placed = _occurrences(result) + (_edits(result, lexicon, takes_idioms_out) if isinstance(result, Rewrite) else [])
    pieces: list[str | Spot] = []
    at = 0
    for start, end, piece in sorted(placed, key=lambda item: item[0]):
        if start >= at:  # an edit can take in the first word of an idiom that was kept
            pieces += [text[at:start], piece]
            at = end
    return Review(tuple(filter(None, [*pieces, text[at:]])), result.suggestions if isinstance(result, Findings) else ())


def _occurrences(result: Findings | Rewrite) -> list[_Placed]:
    placed: list[_Placed] = []
    found = result.idioms if isinstance(result, Findings) else result.kept
    for (start, end), group in groupby(found, key=lambda use: (use.start, use.end)):
        uses = list(group)  # a headword comes once for each of its senses
        senses = tuple(Meaning(use.definition, use.register, use.substitutes, use.example) for use in uses)
        placed.append((start, end, Spot(Wording(uses[0].text, "", uses[0].idiom, senses), (), not uses[0].figurative)))
    return placed


def _edits(result: Rewrite, lexicon: Lexicon, takes_idioms_out: bool) -> list[_Placed]:
    placed: list[_Placed] = []
    for *_, edit in steps(result.edits):
        if not edit.is_repair:
            free_from = placed[-1][1] if placed else 0
            placed.append(_spot(result.text, edit, free_from, lexicon, takes_idioms_out))
        else:  # marks taken off
            placed.append((edit.start, edit.end, edit.new))
    return placed


def _spot(text: str, edit: Edit, free_from: int, lexicon: Lexicon, takes_idioms_out: bool) -> _Placed:
    offers = [(edit.new, edit.idiom), *((other.new, other.idiom) for other in edit.alternatives)]
    repairs = [_repair(text, edit, new, free_from) for new, _ in offers]
    start = min((repair.start for repair in repairs if repair), default=edit.start)
    lead = text[start : edit.start]
    rewrites = []
    for (new, idiom), repair in zip(offers, repairs, strict=True):
        wording = Wording(new, repair.new + text[repair.end : edit.start] if repair else lead)
        rewrites.append(wording if takes_idioms_out else _explained(wording, idiom, edit, lexicon))
    original = Wording(_MARKED.sub(lambda mark: (mark["phrase"] or mark["verb"] or "").strip(), edit.old), lead)
    if takes_idioms_out:
        original = _explained(original, edit.idiom, edit, lexicon)
    return start, edit.end, Spot(original, tuple(rewrites))


def _repair(text: str, edit: Edit, new: str, free_from: int) -> Edit | None:
    """The change of article that `new` would need."""
    shift = max(0, edit.start - _REACH)
    moved = replace(edit, start=edit.start - shift, end=edit.end - shift, new=new)
    first = rewrite(text[shift : edit.end], [moved]).edits[0]
    if not first.is_repair or first.start + shift < free_from:
        return None
    return replace(first, start=first.start + shift, end=first.end + shift)


def _explained(wording: Wording, idiom: str | None, edit: Edit, lexicon: Lexicon) -> Wording:
    """With the sense that the edit names, or else with all the idiom's senses."""
    entry = lexicon.get(idiom) if idiom else None
    if entry is None:
        return wording
    senses = [sense for sense in entry.senses if sense.definition == edit.definition] or entry.senses
    return replace(wording, idiom=idiom, senses=tuple(map(Meaning.of, senses)))

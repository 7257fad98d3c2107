"""A verb's answer as spots in a document's source, so that the page needs to know neither formats nor grammar."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from idiomsmith.editor import Editor
from idiomsmith.formats.document import Document
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Kind, Passage
from idiomsmith.formats.splicing import in_source
from idiomsmith.results import Edit, Findings, Occurrence, Revision, Suggestion
from idiomsmith.text import marks
from idiomsmith.text.edits import apply, rewrite
from idiomsmith.verbs.options import Options
from idiomsmith.web.parts import MARKS, Part
from idiomsmith.web.search import Meaning

_MARKED = re.compile(f"{marks.PHRASE}|{marks.VERB}", re.IGNORECASE)
_NEXT_SPACE = re.compile(r"[^\w\s]* ")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Wording:
    """One way to fill a spot. `lead` and `tail` are the text beside `phrase` that depends on it, such as `an `."""

    label: str  # the words without markup
    phrase: str
    lead: str = ""
    tail: str = ""
    idiom: str | None = None
    senses: tuple[Meaning, ...] = ()


@dataclass(frozen=True)
class Spot:
    """A stretch of the source, and what can stand there. `original` is without the user's marks."""

    start: int
    end: int
    original: Wording
    rewrites: tuple[Wording, ...] = ()
    literal: bool = False


@dataclass(frozen=True)
class Found:
    """What a batch gives. Its offsets count UTF-16 units, as JavaScript does."""

    spots: list[Spot]
    suggestions: list[Suggestion]


class _Placed(NamedTuple):
    """An offer, and the edits of the source that make it."""

    offer: Edit
    before: list[Edit]
    words: Edit
    after: list[Edit]


class Review:
    """One verb over one document."""

    def __init__(self, editor: Editor, options: Options, document: Document) -> None:
        self._editor, self._options, self._document = editor, replace(options, syntax=None), document
        self._source, self._takes_marks = document.source, options.verb in MARKS
        self._astral = [found.start() for found in _ASTRAL.finditer(document.source)]

    def of(self, batch: list[Part]) -> Found:
        """Run the verb on some parts."""
        spots: list[Spot] = []
        suggestions: list[Suggestion] = []
        for part in batch:
            answer = self._editor.run(self._options, part.text)
            if isinstance(answer, Findings):
                spots += self._occurrences(part, answer.idioms)
                suggestions += answer.suggestions
            else:
                spots += self._revised(part, answer)
        heard = [spot for spot in spots if not self._document.is_silenced(spot.start, spot.end)]
        return Found([replace(it, start=self._units(it.start), end=self._units(it.end)) for it in heard], suggestions)

    def _units(self, offset: int) -> int:
        return offset + bisect_left(self._astral, offset)

    def _occurrences(self, part: Part, idioms: tuple[Occurrence, ...]) -> Iterator[Spot]:
        for (start, end), group in groupby(idioms, key=lambda use: (part.start + use.start, part.start + use.end)):
            uses = list(group)  # a headword comes once for each of its senses
            senses = tuple(Meaning(use.definition, use.register, use.substitutes, use.example) for use in uses)
            spot = self._as_it_stands(part.passage, start, end)
            original = replace(spot.original, idiom=uses[0].idiom, senses=senses)
            yield replace(spot, original=original, literal=not uses[0].figurative)

    def _revised(self, part: Part, revision: Revision) -> Iterator[Spot]:
        """The edits first, as the page drops a spot that overlaps an earlier one."""
        for edit in (edit for edit in revision.rewrite.edits if not edit.is_repair):
            yield self._offered(part.passage, replace(edit, start=part.start + edit.start, end=part.start + edit.end))
        yield from self._occurrences(part, revision.rewrite.kept)
        for mark in revision.rewrite.unanswered:
            yield self._as_it_stands(part.passage, part.start + mark.start, part.start + mark.end)

    def _as_it_stands(self, passage: Passage, start: int, end: int) -> Spot:
        first, last = passage.locate(start, end)
        label, phrase = passage.text[start:end], self._source[first:last]
        return Spot(
            first, last, Wording(_unmarked(label), _unmarked(phrase)) if self._takes_marks else Wording(label, phrase)
        )

    def _offered(self, passage: Passage, edit: Edit) -> Spot:
        """Each offer is spliced by itself, since it may need its own article. The spot covers what any one changes."""
        bare = self._as_it_stands(passage, edit.start, edit.end)
        offers = [edit, *(replace(edit, new=other.new, idiom=other.idiom) for other in edit.alternatives)]
        placed = [it for offer in offers if (it := self._placed(passage, offer))]
        changes: list[Spot | Edit] = [bare, *(change for it in placed for change in (*it.before, it.words, *it.after))]
        start, end = min(it.start for it in changes), max(it.end for it in changes)
        rewrites = []
        for offer, before, words, after in placed:
            lead, tail = self._spelt(start, words.start, before), self._spelt(words.end, end, after)
            wording = Wording(offer.new, words.new, lead, tail)
            rewrites.append(self._explained(wording, offer) if self._takes_marks else wording)
        original = replace(bare.original, lead=self._source[start : bare.start], tail=self._source[bare.end : end])
        return Spot(start, end, original if self._takes_marks else self._explained(original, edit), tuple(rewrites))

    def _placed(self, passage: Passage, offer: Edit) -> _Placed | None:
        step = rewrite(passage.text[: offer.end], [replace(offer, alternatives=())]).edits
        edits = in_source(self._source, passage, step)
        return _Placed(offer, edits[:-1], edits[-1], self._moved_break(passage, offer, edits[-1])) if edits else None

    def _moved_break(self, passage: Passage, offer: Edit, placed: Edit) -> list[Edit]:
        """One new word has no room for the line break that stood among the old, so the next space becomes it."""
        breaks = [it for it in passage.within(offer.start, offer.end) if it.kind is Kind.WRAP]
        space = _NEXT_SPACE.match(passage.text, offer.end)
        if not (breaks and space) or passage.fit or re.search(r"[\r\n]", placed.new):
            return []
        piece = passage.within(space.end() - 1, space.end())[0]
        line = LINE_END.split(self._source[piece.end :], 1)[0]
        opens_a_block = passage.guard and passage.guard(line)
        if piece.kind is not Kind.TEXT or piece.start < placed.end or opens_a_block or not line.strip():
            return []
        return [Edit.repair(piece.start, piece.end, " ", self._source[breaks[0].start : breaks[0].end])]

    def _spelt(self, start: int, end: int, edits: list[Edit]) -> str:
        return apply(self._source[start:end], (replace(it, start=it.start - start, end=it.end - start) for it in edits))

    def _explained(self, wording: Wording, edit: Edit) -> Wording:
        """With the sense that the edit names, or else with all the idiom's senses."""
        entry = self._editor.smith.lexicon.get(edit.idiom) if edit.idiom else None
        if entry is None:
            return wording
        senses = [sense for sense in entry.senses if sense.definition == edit.definition] or entry.senses
        return replace(wording, idiom=edit.idiom, senses=tuple(map(Meaning.of, senses)))


def _unmarked(text: str) -> str:
    return _MARKED.sub(lambda mark: (mark["phrase"] or mark["verb"] or "").strip(), text)

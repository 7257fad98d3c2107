"""A document that is read once, and then asked for its findings, their rewrites, and the result of choosing some."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from idiomsmith import pipeline
from idiomsmith.editor import Editor
from idiomsmith.formats.document import Document
from idiomsmith.formats.passage import Passage
from idiomsmith.linting.remark import Remark, sides
from idiomsmith.models.bundle import Bundle
from idiomsmith.results import Edit, Occurrence, Rewrite
from idiomsmith.text.edits import rewrite
from idiomsmith.verbs.find import find_each, may_be_within
from idiomsmith.verbs.options import FindOptions, SimplifyOptions
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.simplify import simplify


@dataclass(frozen=True, eq=False)
class Spot(Remark):
    """A finding, with its place in the prose."""

    passage: Passage
    start: int  # in the passage's text
    end: int


@dataclass(frozen=True)
class Fix:
    """New words for a spot."""

    spot: Spot
    prose: Edit  # of the passage's text
    edits: tuple[Edit, ...]  # of the source, with whatever else must change beside it


class Page:
    """`options` are those of `find` and `simplify`. No fix is offered that `encoding` cannot hold."""

    def __init__(self, editor: Editor, text: str, syntax: str, encoding: str = "utf-8", **options: Any) -> None:
        self.editor, self.document = editor, Document(text, syntax)
        self.judged: dict[str, list[Occurrence]] = {}  # the idioms of each passage so far, by its text
        self._options = {"level": editor.settings.level, "syntax": syntax} | options
        self.options: FindOptions = self._asked(FindOptions)
        self._scope = pipeline.Scope(editor.allowed, encoding)
        self._proposed: dict[str, tuple[Edit, ...]] = {}

    def spots(self, judged: Mapping[str, list[Occurrence]] | None = None) -> Iterator[Spot]:
        """The findings, lazily and in order. `judged`, from an earlier version of the page, spares its passages."""
        for passage in self.document.passages():
            if judged and passage.text in judged:
                self.judged[passage.text] = judged[passage.text]
            yield from self.spots_in([passage])

    def spots_in(self, passages: Sequence[Passage]) -> Iterator[Spot]:
        """The findings of some of the passages, which are judged together. Threads can each take their own."""
        new = list(dict.fromkeys(it.text for it in passages if it.text not in self.judged))
        self.judged.update(zip(new, find_each(self.editor.smith.resources, new, self.options), strict=True))
        for passage in passages:
            text = passage.text
            for idiom, finding in pipeline.reported(self.document, passage, self.judged[text], self._scope):
                yield Spot(finding, sides(text, idiom.start, idiom.end), passage, idiom.start, idiom.end)

    @cached_property
    def spots_by_start(self) -> dict[int, Spot]:
        """By their findings' offsets in the source."""
        return {spot.finding.idiom.start: spot for spot in self.spots()}

    def near_misses(self) -> Iterator[tuple[str, str, int, int]]:
        """After `spots`, the matches that were judged to be no findings: each headword, passage's text, and span."""
        matcher, level = self.editor.smith.lexicon.matcher, self._options["level"]
        for passage in self.document.passages():
            found = {idiom.start for idiom in self.judged[passage.text]}
            for match in matcher.find(passage.text):
                if match.start not in found and may_be_within(level, match):
                    yield match.entry.headword, passage.text, match.start, match.end

    def fixes(self, spot: Spot, models: Bundle | None = None) -> list[Fix]:
        """The rewrites that are good enough and keep the markup, best first. `models` stand in for the editor's."""
        edit = None if spot.passage.locked else self._proposal(spot, models)
        offers = [edit.new, *(other.new for other in edit.alternatives)] if edit else []
        return [fix for words in offers if (fix := self.fix(spot, words))]

    def fix(self, spot: Spot, words: str) -> Fix | None:
        """`words` in the place that the spot's rewrites take. None if the document cannot hold them there."""
        end = proposal.end if (proposal := self._proposed_for(spot)) else spot.end
        idiom = spot.finding.idiom
        prose = Edit(spot.start, end, spot.passage.text[spot.start : end], words, idiom.idiom, 1.0)
        edits = self._spliced([(spot.passage, prose)]).edits
        return Fix(spot, prose, edits) if edits else None

    def revised(self, fixes: Iterable[Fix]) -> Rewrite:
        """The source with the fixes, which must be in order and apart."""
        return self._spliced((fix.spot.passage, fix.prose) for fix in fixes)

    def _proposal(self, spot: Spot, models: Bundle | None) -> Edit | None:
        if (text := spot.passage.text) not in self._proposed:
            resources = self.editor.smith.resources
            resources = Resources(resources.lexicon, models) if models else resources
            self._proposed[text] = simplify(resources, text, self._asked(SimplifyOptions)).edits
        return self._proposed_for(spot)

    def _proposed_for(self, spot: Spot) -> Edit | None:
        edits = self._proposed.get(spot.passage.text, ())
        return next((edit for edit in edits if edit.start == spot.start and not edit.is_repair), None)

    def _spliced(self, edits: Iterable[tuple[Passage, Edit]]) -> Rewrite:
        results = (
            (passage, rewrite(passage.text, [edit for _, edit in group]))
            for passage, group in groupby(edits, key=lambda pair: pair[0])
        )
        options = SimplifyOptions(syntax=self.document.syntax)
        return pipeline.spliced(self.editor.smith.resources, options, self.document, results, self._scope).rewrite

    def _asked(self, kind: Any) -> Any:
        return kind(**{name: value for name, value in self._options.items() if name in kind.__dataclass_fields__})

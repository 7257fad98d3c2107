"""Sheets of the rewriting verbs' candidates in running text, each to be labelled as an editor would judge it."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TypeVar

from idiomsmith.formats.passage import Passage
from idiomsmith.lab.corpora import edits, examples, requests, running, verdicts
from idiomsmith.lab.corpora.changes import substituted
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import sheets
from idiomsmith.lab.real_text.sheets import Item
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentences
from idiomsmith.verbs import fill, idiomize, metaphor, simplify
from idiomsmith.verbs.find import may_be_within
from idiomsmith.verbs.options import VERBS, RewriteOptions, SimplifyOptions
from idiomsmith.verbs.ranking import Candidate
from idiomsmith.verbs.resources import Resources

Drawn = TypeVar("Drawn")
_PROPOSERS = {"idiomize": idiomize.propose, "fill": fill.propose, "metaphor": metaphor.propose}
_FOR_A_PLACE = 3  # the most candidates of a verb that needs the networks
_SUBSTITUTES, _FOR_AN_ENTRY = 5, 5  # the most for a place, and the most places
_FINDINGS = 12  # the most places for an entry, among those that the tool finds
_NOT_MEANT = 0.1  # the chance that a sense which is not meant is tried, as when the detector errs


@dataclass(frozen=True)
class _Source:
    data: Path
    split: str
    labels: Path
    chance: random.Random

    def shuffled(self, items: Sequence[Drawn]) -> list[Drawn]:
        return self.chance.sample(items, len(items))


@dataclass(frozen=True)
class _Request:
    """What a verb is given: a passage in which `marked` stands for `start:end`, or else that sentence alone."""

    text: running.Text
    passage: Passage
    start: int
    end: int
    marked: str = ""


def draw(
    resources: Resources, data: Path, split: str, verb: str, count: int, seed: int, labels: Path = LABELS
) -> list[Item]:
    """About `count` candidates that have no label yet."""
    rows = read_labels(labels / "candidates" / split)
    done = {(row["file"], int(row["start"]), row["new"]) for row in rows if row["verb"] == verb}
    source = _Source(data, split, labels, random.Random(seed))
    if verb == "simplify":
        items: Iterator[Item] = chain(_substitutes(source), _findings(resources, source))
    else:
        items = (item for request in _REQUESTS[verb](source) for item in _proposed(resources, verb, request))
    return list(islice((it for it in items if (it.key["file"], it.key["start"], it.key["new"]) not in done), count))


def _substitutes(source: _Source) -> Iterator[Item]:
    """These come from the verdicts, and so need no network."""
    places: Counter[str] = Counter()
    for it in source.shuffled(verdicts.read(source.data, source.split, source.labels)):
        meanings = [sense for sense in it.entry.senses if not sense.term and it.entry.level_of(sense) == "opaque"]
        sense = it.sense if it.figurative and it.sense in meanings else None
        if meanings and source.chance.random() < _NOT_MEANT:
            sense = source.chance.choice(meanings)
        if not sense or places[it.entry.headword] >= _FOR_AN_ENTRY:
            continue
        places[it.entry.headword] += 1
        text, context = running.text(source.data, it.file), it.context
        match, prose = examples.locate(context, it.entry), text.prose(*it.place)
        if match and prose:
            start = it.start - len(context.left) + match.start
            for change in source.shuffled(list(substituted(context.text, match, sense)))[:_SUBSTITUTES]:
                place = prose[0].locate(start, start + len(change.context.phrase))
                yield _item(text, place, change.context, [sense.id, "", change.new, "simplify"])


def _findings(resources: Resources, source: _Source) -> Iterator[Item]:
    """What `simplify` offers by itself, with the detector's accidents and wrong senses."""
    places: Counter[str | None] = Counter()
    passages = [(text, it) for text in sheets.texts(source.data, source.split) for it in text.prose_passages()]
    for text, passage in source.shuffled(passages):
        matches = resources.lexicon.matcher.find(passage.text)
        if not any(may_be_within("opaque", it) and places[it.entry.headword] < _FINDINGS for it in matches):
            continue
        for proposal in simplify.propose(resources, passage.text, SimplifyOptions()):
            best = [candidate for candidate, _ in proposal.ranked[:_SUBSTITUTES]]
            places.update(it.idiom for it in best[:1])
            mark = proposal.place
            for candidate in (it for it in best if places[it.idiom] <= _FINDINGS):
                cells = [_sense_id(resources, candidate), "", proposal.styled(passage.text, candidate), "simplify"]
                yield _item(text, passage.locate(mark.start, mark.end), mark.context(passage.text), cells)


def _sense_id(resources: Resources, candidate: Candidate) -> str:
    entry = resources.lexicon.get(candidate.idiom) if candidate.idiom else None
    return next((it.id for it in entry.senses if it.definition == candidate.definition), "") if entry else ""


def _item(text: running.Text, place: tuple[int, int], context: Context, cells: list[str]) -> Item:
    key = sheets.place_key(text, *place) | dict(zip(("sense", "old", "new", "verb"), cells, strict=True))
    return Item(f"{key['verb']}: {sheets.bracketed(context)}", str(key["new"]), key)


def _proposed(resources: Resources, verb: str, request: _Request) -> Iterator[Item]:
    around = Context.around(request.passage.text, request.start, request.end)
    given = around.left + request.marked + around.right if request.marked else around.phrase
    if any(mark in around.text for mark in ("[[", "]]", "___")):
        return
    first = request.start - len(around.left) if request.marked else request.start
    shift = len(around.phrase) - len(request.marked) if request.marked else 0
    options = VERBS[verb]()
    assert isinstance(options, RewriteOptions)
    for proposal in _PROPOSERS[verb](resources, given, options):
        mark = proposal.place
        place = request.passage.locate(first + mark.start, first + mark.end + shift)
        old = (mark.inner or edits.BLANK) if request.marked else ""
        for candidate, _ in proposal.ranked[:_FOR_A_PLACE]:
            cells = [_sense_id(resources, candidate), old, proposal.styled(given, candidate), verb]
            yield _item(request.text, place, mark.context(given), cells)


def _rewritten(source: _Source, mark: str) -> Iterator[_Request]:
    """Places where a labeller's plain words, put into `mark`, stand for an idiom."""
    for row in source.shuffled(read_labels(source.labels / "rewrites" / source.split)):
        text = running.text(source.data, row["file"])
        if row["new"] and (prose := text.prose(int(row["start"]), int(row["end"]))):
            yield _Request(text, *prose, mark.format(row["new"]))


def _sentences(source: _Source) -> Iterator[_Request]:
    """One sentence of each text."""
    for text in source.shuffled(list(sheets.texts(source.data, source.split))):
        for passage in source.shuffled(list(text.prose_passages()))[:1]:
            spans = [span for span in sentences(passage.text) if span[1] - span[0] in sheets.SENTENCE]
            yield from (_Request(text, passage, *span) for span in source.shuffled(spans)[:1])


def _asked_for(source: _Source) -> Iterator[_Request]:
    for text, passage, start, end in source.shuffled(list(requests.places(source.data, source.split, source.labels))):
        yield _Request(text, passage, start, end, f"[[{passage.text[start:end]}]]")


def _marked_or_not(source: _Source) -> Iterator[_Request]:
    kinds = zip_longest(_asked_for(source), _rewritten(source, "[[{}]]"), _sentences(source))
    return filter(None, chain.from_iterable(kinds))


_REQUESTS: dict[str, Callable[[_Source], Iterator[_Request]]] = {
    "idiomize": _marked_or_not,
    "fill": lambda source: _rewritten(source, edits.BLANK),
    "metaphor": _sentences,
}


def rows(key: list[dict[str, str]], answers: Path) -> list[list[object]]:
    """The label file's rows, from answers such as `12|stilted`."""
    found = sheets.answers(answers, len(key))
    labels = {at: sheets.label_named(label, list(edits.GRADES), where) for where, at, (label, *_) in found}
    sheets.require_all(answers, labels, len(key))
    return [[*row.values(), labels[at]] for at, row in enumerate(key)]

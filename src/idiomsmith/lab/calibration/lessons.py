"""What each verb's scorers learn from: the features that the verb emits on dev texts, and what was right there."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from idiomsmith.lab.calibration import edits
from idiomsmith.lab.calibration.regression import Choice
from idiomsmith.lab.corpora import contrasts, examples, magpie, marks, pie, verdicts
from idiomsmith.lanes import in_lanes
from idiomsmith.lexicon.entries import Sense
from idiomsmith.lexicon.matcher import Match
from idiomsmith.models.calibration import Features
from idiomsmith.verbs import discover, fill, find, idiomize, metaphor, simplify
from idiomsmith.verbs.options import VERBS, FindOptions
from idiomsmith.verbs.ranking import RANK, SCORE, Proposal
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import VERIFIED

logger = logging.getLogger("idiomsmith")
Item = TypeVar("Item")
Propose = Callable[[Resources, str, Any], Iterable[Proposal]]
_BLANKS, _MAGPIE, _AMBIGUOUS = 500, 2000, 400  # the sizes of the samples
_BEYOND = 100  # characters after a span in which a longer match could end


@dataclass(frozen=True)
class _Labelled:
    text: str
    match: Match
    figurative: bool
    sense: Sense | None = None


@dataclass
class Lessons:
    """One verb's labelled choices, by scorer."""

    resources: Resources
    data: Path
    limit: int | None = None  # on the texts of each set
    verdicts: dict[str, list[Choice]] = field(default_factory=lambda: defaultdict(list))  # right, or not
    rankings: dict[str, list[Choice]] = field(default_factory=lambda: defaultdict(list))  # which is right
    unlabelled: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by set, as a sheet's lines

    def each(self, items: Sequence[Item], work: Callable[[Item], Any]) -> Iterator[tuple[Item, Any]]:
        """Each item within the limit, with the result of `work`."""
        items = items[: self.limit]
        return zip(items, in_lanes(work, items, lambda: True), strict=True)

    def proposals(self, verb: str, propose: Propose, texts: Sequence[str]) -> Iterator[tuple[str, Proposal]]:
        """What a verb proposes for each text under its default options."""
        for text, found in self.each(texts, lambda text: list(propose(self.resources, text, VERBS[verb]()))):
            yield from ((text, proposal) for proposal in found if proposal.scored)

    def rank(self, proposal: Proposal, right: list[bool]) -> None:
        """Learn from a proposal that has both right and wrong candidates."""
        if any(right) and not all(right):
            self.rankings[RANK].append(Choice([it.features[RANK] for it, _ in proposal.scored], right))


def _shuffled(items: Iterable[Item]) -> list[Item]:
    listed = list(items)
    return random.Random(0).sample(listed, len(listed))


def _uses(lessons: Lessons) -> list[_Labelled]:
    """Real text, MAGPIE, and written examples, which have the short sentences."""
    if not (has_text := (lessons.data / "text").is_dir()):
        logger.warning(
            "%s has no text/, so `find` is fitted without real text; `data fetch text` gets it", lessons.data
        )
    real = [
        _Labelled(it.passage, match, it.figurative, it.sense)
        for it in (verdicts.read(lessons.data, "dev") if has_text else ())
        for match in lessons.resources.lexicon.matcher.find(it.passage[: it.end + _BEYOND])
        if (match.entry, match.start) == (it.entry, it.start)
    ]
    written = [*contrasts.uses("dev"), *examples.literal_uses("dev")]
    other = [
        _Labelled(use.context.text, match, use.figurative)
        for use in (*_shuffled(magpie.uses(lessons.data, "dev"))[:_MAGPIE], *written)
        if (match := examples.locate(use.context))
    ]
    linked = _shuffled(examples.linked("dev"))[: len(written)]
    return _shuffled([*real, *other, *(_Labelled(it.pair.context.text, it.match, not it.sense.term) for it in linked)])


def _find(lessons: Lessons) -> None:
    for it, use in lessons.each(_uses(lessons), lambda it: find.judge(lessons.resources, it.text, it.match)):
        lessons.rankings[SCORE].append(Choice.verdict(use.features, it.figurative))  # between flagging and leaving
        if it.sense and use.sense_features and "detector" in use.sense_features[0]:
            right = [sense is it.sense for sense in it.match.entry.senses]
            lessons.rankings[find.SENSE].append(Choice(use.sense_features, right))


def _explain(lessons: Lessons) -> None:
    ambiguous = _shuffled(it for it in examples.linked("dev") if len(it.match.entry.senses) > 1)[:_AMBIGUOUS]

    def features(it: examples.Linked) -> list[Features]:
        return find.likeness_features(lessons.resources, it.match.entry, it.pair.context)

    for it, rivals in lessons.each(ambiguous, features):
        lessons.rankings[find.SENSE].append(Choice(rivals, [sense is it.sense for sense in it.match.entry.senses]))


def _discover(lessons: Lessons) -> None:
    def guessed(stretch: marks.Stretch) -> list[discover.Guess]:
        text = stretch.passage[stretch.start : stretch.end]
        return list(discover.guesses(lessons.resources, text, find.find(lessons.resources, text, FindOptions())))

    for stretch, guesses in lessons.each(marks.stretches(lessons.data, "dev"), guessed):
        for it in guesses:
            labels = stretch.labels(stretch.start + it.start, stretch.start + it.end)
            lessons.verdicts[SCORE].append(Choice.verdict(it.features, not labels.isdisjoint(marks.OPAQUE)))


def _labelled_edits(
    lessons: Lessons, verb: str, propose: Propose, scorers: Sequence[str]
) -> list[tuple[str, Proposal]]:
    """Learn from every candidate that has a label, but for those that a rule discounts. Returns the proposals."""
    made = []
    for labelled in (it for it in edits.SETS if it.verb == verb):
        labels = labelled.labels()
        for text, proposal in lessons.proposals(verb, propose, labelled.texts(lessons.data)):
            made.append((text, proposal))
            start, end = proposal.place.start, proposal.place.end
            best = max(proposal.scored, key=lambda pair: pair[1])[0]
            for candidate, _ in proposal.scored:
                new, features = proposal.styled(text, candidate), candidate.features
                if (right := labels.pop(name := edits.key(text, start, end, new), None)) is None:
                    if candidate is best or VERIFIED in features:
                        line = f"{name}\t{text[:start]}[[{text[start:end]} -> {new}]]{text[end:]}"
                        lessons.unlabelled[labelled.name].append(line)
                elif not any(features.get(simplify.DISCOUNT, {}).values()):
                    scorer = next(it for it in scorers if it in features)
                    ceiling = features[scorer].get("sense", 1.0)  # `simplify` is no surer than its sense
                    lessons.verdicts[scorer].append(Choice.verdict(features[scorer], right, ceiling, (text, start)))
                    if VERIFIED in features:
                        lessons.verdicts[VERIFIED].append(Choice.verdict(features[VERIFIED], right, 1, (text, start)))
    return made


def _simplify(lessons: Lessons) -> None:
    _labelled_edits(lessons, "simplify", simplify.propose, [SCORE])


def _idiomize(lessons: Lessons) -> None:
    answers = {it.pair.plain_context.text: it.pair.idiom for it in pie.linked(lessons.data, "dev")}
    for text, proposal in _labelled_edits(lessons, "idiomize", idiomize.propose, [SCORE]):
        lessons.rank(proposal, [candidate.idiom == answers.get(text) for candidate, _ in proposal.scored])


def _metaphor(lessons: Lessons) -> None:
    _labelled_edits(lessons, "metaphor", metaphor.propose, [metaphor.LISTED, metaphor.UNLISTED])


def _fill(lessons: Lessons) -> None:
    contexts = _shuffled(use.context for use in magpie.uses(lessons.data, "dev") if use.figurative)[:_BLANKS]
    answers = {f"{it.left}[MASK]{it.right}": it.phrase.lower() for it in contexts}
    for text, proposal in lessons.proposals("fill", fill.propose, list(answers)):
        right = [candidate.phrase.lower() == answers[text] for candidate, _ in proposal.scored]
        lessons.rank(proposal, right)
        lessons.verdicts[SCORE].append(Choice.verdict(proposal.scored[0][0].features[SCORE], right[0]))
        for (candidate, _), is_right in zip(proposal.scored, right, strict=True):
            if VERIFIED in candidate.features:
                lessons.verdicts[VERIFIED].append(Choice.verdict(candidate.features[VERIFIED], is_right, place=text))


# In the order of fitting: `discover` and `simplify` read what the first two decide.
TEACHERS: dict[str, Callable[[Lessons], None]] = {
    "find": _find,
    "explain": _explain,
    "discover": _discover,
    "simplify": _simplify,
    "idiomize": _idiomize,
    "fill": _fill,
    "metaphor": _metaphor,
}

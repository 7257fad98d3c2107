"""Good and bad changes that need no labeller: written pairs, each beside a corruption of itself."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from idiomsmith.lab.corpora import examples
from idiomsmith.lab.corpora.corruptions import corrupted
from idiomsmith.lab.corpora.edits import Graded
from idiomsmith.lab.corpora.examples import Linked
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lexicon.entries import Sense
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.substitution import substitution
from idiomsmith.models.verifying import BROKEN, CLEAN, UNTRUE, Change
from idiomsmith.text.context import Context
from idiomsmith.text.edits import match_style

_OF_GRAMMAR = 0.55  # the share of corruptions that break the sentence; the rest change its meaning


def plain(linked: Iterable[Linked]) -> list[Change]:
    """From the idiom to the plain words."""
    return [Change(it.pair.context, it.pair.plain, it.sense.definition) for it in linked if it.pair.plain.strip()]


def figurative(linked: Iterable[Linked], blank: bool = False) -> list[Change]:
    """From the plain words, or from a blank, to the idiom."""
    return [
        Change(
            replace(it.pair.context, phrase="" if blank else it.pair.plain), it.pair.context.phrase, it.sense.definition
        )
        for it in linked
        if not it.sense.term
    ]


def metaphors(split: Split) -> list[Change]:
    """From the literal verb to the metaphor."""
    return [Change(it.plain_context, it.context.phrase) for it in examples.metaphors(split)]


def with_corruptions(changes: Sequence[Change], borrowing: bool = True) -> list[Graded]:
    """Each change, and one that is broken or, with `borrowing`, has the new words of a change that ends alike."""
    chance, found = random.Random(0), []
    changes = [it for it in changes if it.new.strip() and it.new != it.context.phrase]
    alike: dict[tuple[str, bool], list[Change]] = {}
    for change in changes:
        alike.setdefault(_outline(change), []).append(change)
    for change in changes:
        found.append(Graded(change, CLEAN))
        other = chance.choice(alike[_outline(change)])
        if borrowing and chance.random() > _OF_GRAMMAR and other.new != change.new:
            found.append(Graded(replace(other, context=change.context), UNTRUE))
        elif spoilt := corrupted(change.new, change.context, chance):
            found.append(Graded(replace(change, new=spoilt), BROKEN))
    return found


def _outline(change: Change) -> tuple[str, bool]:
    """New words that open alike tend to fit the same places, so that only the meaning tells them apart."""
    return change.new.split()[0][-2:], change.new[0].isupper()


def wrong_senses(split: Split) -> list[Graded]:
    """The lexicon's examples with another sense's substitutes, and its literal sentences with the first sense's."""
    chance = random.Random(0)
    uses = [
        (it.pair.context.text, it.match, chance.choice(others))
        for it in examples.linked(split)
        if (others := [other for other in it.match.entry.senses if _is_apart(other, it.sense)])
    ]
    uses += [
        (use.context.text, match, match.entry.senses[0])
        for use in examples.literal_uses(split)
        if (match := examples.locate(use.context))
    ]
    options = (list(substituted(*use)) for use in uses)
    return [Graded(chance.choice(changes), UNTRUE) for changes in options if changes]


def _is_apart(other: Sense, sense: Sense) -> bool:
    return other is not sense and not other.term and set(other.substitutes).isdisjoint(sense.substitutes)


def substituted(text: str, match: Match, sense: Sense) -> Iterator[Change]:
    """Each way in which `simplify` could put a sense's substitutes in place of a match."""
    offer = substitution(match, sense)
    context = Context.around(text, match.start, offer.end)
    for phrase in offer.phrases:
        yield Change(context, match_style(phrase, context.phrase, text, match.start), sense.definition)

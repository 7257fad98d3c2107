"""Gap-fill and matching exercises on a lesson's idioms."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.matcher import Match
from idiomsmith.study.lesson import Item, Lesson
from idiomsmith.study.rivals import Rivals
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.edits import match_style

MOST_GAPS, MOST_SETS, SET_SIZE = 12, 2, 8
_WRONG_OPTIONS, _EXTRA_MEANINGS = 3, 2
_LONGEST_SENTENCE = 40  # words


@dataclass(frozen=True)
class Gap:
    """A sentence without its idiom. Many idioms would make sense there, so the sheet gives the meaning wanted."""

    item: Item
    sentence: Context
    options: list[str]

    @property
    def answer(self) -> int:
        """The right option's place."""
        return self.options.index(self.sentence.phrase)


@dataclass(frozen=True)
class Matching:
    """Idioms, and their meanings in another order among some that belong to none."""

    items: list[Item]
    meanings: list[str]

    def answer(self, item: Item) -> int:
        """The place of an item's meaning."""
        return self.meanings.index(item.sense.definition)


def exercises(lesson: Lesson, seed: int) -> tuple[list[Gap], list[Matching]]:
    """The same seed gives the same exercises. Where a lesson has too many idioms, it also chooses among them."""
    chance, resources = random.Random(seed), lesson.editor.smith.resources
    rivals = Rivals(resources, chance)
    items = chance.sample(lesson.drilled, len(lesson.drilled))
    gaps: list[Gap] = []
    for item in items:
        used = {gap.sentence.text for gap in gaps}  # a second gap in one of them would show the first one's answer
        unused = (it for it in _sentences(item, resources.lexicon) if it[0].text not in used)
        if len(gaps) < MOST_GAPS and (gap := _gap(item, unused, rivals, chance)):
            gaps.append(gap)
    practised = {gap.item for gap in gaps}
    unpractised_first = sorted(chance.sample(items, len(items)), key=practised.__contains__)
    return gaps, [_matching(group, rivals, chance) for group in _groups(unpractised_first, rivals)]


def _gap(item: Item, sentences: Iterator[tuple[Context, Match]], rivals: Rivals, chance: random.Random) -> Gap | None:
    for sentence, match in sentences:
        wrong = rivals.for_gap(match, item.sense, sentence, _WRONG_OPTIONS)
        if len(wrong) >= _WRONG_OPTIONS - 1:
            options = [match_style(it, sentence.phrase, sentence.text, len(sentence.left)) for it in wrong]
            options.insert(chance.randint(0, len(options)), sentence.phrase)
            return Gap(item, sentence, options)
    return None


def _sentences(item: Item, lexicon: Lexicon) -> Iterator[tuple[Context, Match]]:
    """The text's sentence and then the lexicon's, where they are short, polite, and hold the idiom once and whole."""
    for sentence in (item.sentence, *(twins(example)[0] for example in item.sense.examples)):
        matches = lexicon.matcher.find(text := sentence.text)
        own = [match for match in matches if match.entry is item.entry]
        is_rude = any(sense.is_rude for match in matches for sense in match.entry.senses)
        if len(own) == 1 and not is_rude and len(text.split()) <= _LONGEST_SENTENCE:
            match = own[0]
            if match.shape.voice == "active" and not match.inserted and not _names_someone(match):
                yield Context(text[: match.start], text[match.start : match.end], text[match.end :]), match


def _names_someone(match: Match) -> bool:
    """Whether a slot holds more than a pronoun, which gives the answer away: `put [the bakery] on the map`."""
    return any(words.lower() not in grammar.FUNCTION_WORDS for _, words in match.fillers)


def _groups(items: list[Item], rivals: Rivals) -> list[list[Item]]:
    """Sets in which no two idioms could be taken for each other."""
    groups: list[list[Item]] = []
    for item in items:
        fitting = (it for it in groups if len(it) < SET_SIZE and not any(rivals.are_alike(item, other) for other in it))
        if (group := next(fitting, None)) is not None:
            group.append(item)
        elif len(groups) < MOST_SETS:
            groups.append([item])
    return groups[:1] + [group for group in groups[1:] if len(group) > 2]


def _matching(items: list[Item], rivals: Rivals, chance: random.Random) -> Matching:
    senses = [item.sense for item in items]
    own = [sense.definition for sense in senses]
    meanings = own + rivals.meanings([item.entry for item in items], senses, _EXTRA_MEANINGS)
    while len(meanings) > 1 and meanings[: len(own)] == own:
        chance.shuffle(meanings)
    return Matching(items, meanings)

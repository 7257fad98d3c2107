import random

import pytest

from idiomsmith.lexicon.entries import twins
from idiomsmith.study.exercises import MOST_GAPS, exercises
from idiomsmith.text.inflection import verb_forms


def wrong(gap):
    return [option for option in gap.options if option != gap.sentence.phrase]


@pytest.mark.parametrize("seed", range(2))
def test_each_question_has_one_right_answer(lesson_of, lexicon, seed):
    examples = [example for entry in lexicon.entries for sense in entry.senses for example in sense.examples]
    lesson = lesson_of("\n\n".join(twins(it)[0].text for it in random.Random(seed).sample(examples, 60)))
    gaps, matchings = exercises(lesson, seed)
    assert len({gap.sentence.text for gap in gaps}) == len(gaps) == MOST_GAPS
    assert len({gap.answer for gap in gaps}) > 2
    for gap in gaps:
        assert len(set(gap.options)) == len(gap.options) >= 3
        for option in wrong(gap):
            matches = lexicon.matcher.candidates(gap.sentence.left + option + gap.sentence.right)
            assert gap.item.entry not in [match.entry for match in matches]
    assert matchings
    for matching in matchings:
        assert len(set(matching.meanings)) == len(matching.meanings) > len(matching.items)
        assert [matching.answer(item) for item in matching.items] != list(range(len(matching.items)))


@pytest.mark.parametrize(
    ("sentence", "fits"),
    [
        ("She is spilling the beans.", lambda option: "ing" in verb_forms(option.split()[0])),
        ("He bites the bullet.", lambda option: "s" in verb_forms(option.split()[0])),
        ("Bite the bullet!", lambda option: option[0].isupper() and "base" in verb_forms(option.split()[0].lower())),
        ("The test was a piece of cake.", lambda option: option.split()[0] in ("a", "an")),
        ("It is just sour grapes.", lambda option: option.split()[0] not in ("a", "an", "the")),
        ("It was no walk in the park.", lambda option: option.split()[0] not in ("a", "an", "the")),
    ],
)
def test_wrong_options_have_the_grammar_of_the_right_one(lesson_of, sentence, fits):
    (gap,), _ = exercises(lesson_of(sentence), 0)
    assert gap.sentence.text == sentence
    assert [option for option in gap.options if not fits(option)] == []


def test_synonyms_are_never_set_against_each_other(lesson_of):
    lesson = lesson_of("The test was a piece of cake. The interview was a walk in the park.")
    for seed in range(3):
        gaps, matchings = exercises(lesson, seed)
        assert not any("cake" in option or "park" in option for gap in gaps for option in wrong(gap))
        assert [sum("easy" in meaning for meaning in it.meanings) for it in matchings] == [1]


def test_rude_idioms_and_their_sentences_are_left_out(lesson_of):
    gaps, matchings = exercises(lesson_of(), 0)
    shown = [gap.sentence.text for gap in gaps] + [item.entry.headword for it in matchings for item in it.items]
    assert "throw in the towel" in [gap.item.entry.headword for gap in gaps]
    assert not any("piss" in text for text in shown)

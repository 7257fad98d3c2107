"""`idiomize` over three entries, and a retriever that compares words."""

from dataclasses import replace

import numpy as np
import pytest
import stubs

from idiomsmith import Idiomsmith, InputError
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon

MEANINGS = [("quit",), ("tease", "teasing"), ("angry",), ("postpone",), ("trick",), ("dismiss",), ("dear",), ("calm",)]


class Retriever(stubs.Retriever):
    def text_vector(self, text):
        vector = [float(any(word in text for word in words)) for words in MEANINGS]
        return np.array([*vector, 0.0 if any(vector) else 1.0])

    def phrase_vector(self, context):
        return self.text_vector(context.phrase)


ENTRIES = [
    Entry(("throw in the towel",), (Sense("to quit", ("quit",)),), "verb"),
    Entry(("pull someone's leg",), (Sense("to tease", ("tease someone",)),), "verb"),
    Entry(("pissed off",), (Sense("angry", ("angry",), "vulgar"),), "modifier"),
]
SMITH = Idiomsmith(lexicon=Lexicon(ENTRIES), networks=replace(stubs.NETWORKS, retriever=Retriever()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She [[quits]] often.", "She throws in the towel often."),
        ("She [[has quit]].", "She has thrown in the towel."),
        ("He was [[teasing me]].", "He was pulling my leg."),
        ("[[Quitting]] is easy, so he [[teased her]].", "Throwing in the towel is easy, so he pulled her leg."),
    ],
)
def test_a_marked_phrase_gets_the_idiom_for_its_meaning_in_its_form(text, expected):
    assert SMITH.idiomize(text).output == expected


def test_marks_come_off_where_nothing_is_good_enough():
    result = SMITH.idiomize("She [[quits]].", min_score=1)
    assert (result.output, [edit.is_repair for edit in result.edits]) == ("She quits.", [True])
    assert [(it.start, it.end, it.words) for it in result.unanswered] == [(4, 13, "quits")]
    assert SMITH.idiomize("She [[quits]].", min_score=1, always=True).output == "She throws in the towel."


def test_each_idiom_is_offered_once_and_a_rude_one_never():
    (edit,) = SMITH.idiomize("She was [[angry]].", top=10, always=True).edits
    assert sorted(it.idiom for it in (edit, *edit.alternatives)) == ["pull someone's leg", "throw in the towel"]


def test_half_a_mark_is_refused():
    with pytest.raises(InputError, match="stray"):
        SMITH.idiomize("She [[quits.")


WITH_OBJECTS = [
    *ENTRIES,
    Entry(("put something on hold",), (Sense("to postpone", ("postpone something",)),), "verb"),
    Entry(
        ("fall for",), (Sense("to be tricked by", ("be tricked by",), examples=("I [fell for|believed] it.",)),), "verb"
    ),
    Entry(("get the sack",), (Sense("to be dismissed", ("be dismissed",)),), "verb"),
    Entry(("keep one's head",), (Sense("to stay calm", ("stay calm",)),), "verb"),
    Entry(("cost the earth",), (Sense("to be very dear", ("be very dear",)),), "verb"),
]
WIDER = Idiomsmith(lexicon=Lexicon(WITH_OBJECTS), networks=replace(stubs.NETWORKS, retriever=Retriever()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We [[postponed]] the big meeting until May.", "We put the big meeting on hold until May."),
        ("She [[teases]] Dana.", "She pulls Dana's leg."),
        ("The trip was [[postponed]].", "The trip was put on hold."),
        ("He [[was dismissed]].", "He got the sack."),
        ("He was [[dismissed]].", "He got the sack."),
        ("They must [[stay calm]].", "They must keep their head."),
        ("The car is [[very dear]].", "The car costs the earth."),
    ],
)
def test_an_idiom_takes_in_the_object_or_the_copula_that_it_needs(text, expected):
    assert WIDER.idiomize(text, always=True).output == expected


@pytest.mark.parametrize("verb", ["tricked", "quit"])
def test_no_offer_turns_the_roles_round_or_has_no_room_for_the_object(verb):
    (edit,) = WIDER.idiomize(f"They [[{verb}]] the old man.", top=10, always=True).edits
    assert {it.idiom for it in (edit, *edit.alternatives)} == {"put something on hold", "pull someone's leg"}


@pytest.mark.parametrize(("thing", "expected"), [("it", "put it off"), ("the trip", "put off the trip")])
def test_a_pronoun_goes_inside_a_separable_verb(thing, expected):
    sense = Sense("to postpone", ("postpone",), examples=("We [put off|postponed] the vote.",))
    lexicon = Lexicon([Entry(("put off", "put something off"), (sense,), "verb")])
    smith = Idiomsmith(lexicon=lexicon, networks=replace(stubs.NETWORKS, retriever=Retriever()))
    assert smith.idiomize(f"They will [[postpone]] {thing}.", always=True).output == f"They will {expected}."

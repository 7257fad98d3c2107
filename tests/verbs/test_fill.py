"""`fill` over three entries. The stub generator takes the first wording in the alphabet, unless a guide steers it."""

from dataclasses import replace

import numpy as np
import pytest
import stubs

from idiomsmith import Idiomsmith, InputError
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models.guide import Guide, write_guide
from idiomsmith.results import Unanswered

LEXICON = Lexicon(
    [
        Entry(("all ears",), (Sense("listening", ("attentive",)),), "modifier"),
        Entry(("top notch",), (Sense("very good", ("excellent",)),), "modifier"),
        Entry(("a pain in the arse",), (Sense("a nuisance", ("a nuisance",), "vulgar"),), "noun"),
    ]
)
SMITH = Idiomsmith(lexicon=LEXICON, networks=stubs.NETWORKS)


class Guided(stubs.Generator):
    def guide(self, verb, answers):
        return Guide(write_guide(np.zeros(1), {"top notch": np.array([0.0, 5.0])}), answers)


@pytest.mark.parametrize("blank", ["___", "[MASK]", "<mask>", "______"])
def test_every_blank_gets_an_idiom_of_its_own_with_the_capitals_of_its_place(blank):
    assert SMITH.fill(f"{blank}, I was {blank}.").output == "All ears, I was top notch."


def test_each_idiom_is_offered_once_and_a_rude_one_never():
    (edit,) = SMITH.fill("I was ___.", top=10).edits
    assert [it.idiom for it in (edit, *edit.alternatives)] == ["all ears", "top notch"]


def test_the_guide_steers_and_the_article_follows():
    assert SMITH.fill("It is a ___ team.").output == "It is an all ears team."
    guided = Idiomsmith(lexicon=LEXICON, networks=replace(stubs.NETWORKS, generator=Guided()))
    assert guided.fill("It is an ___ team.").output == "It is a top notch team."


def test_a_blank_stays_under_a_minimum_that_nothing_reaches():
    result = SMITH.fill("I was ___.", min_score=1)
    assert (result.output, result.unanswered) == ("I was ___.", (Unanswered(6, 9, ""),))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We have to go ___.", {f"{verb} the cake" for verb in ("take", "takes", "took", "taken", "taking")}),
        ("She always ___.", {"goes bust", "went bust", "takes the cake", "took the cake"}),
        ("They must ___.", {"go bust", "take the cake"}),
    ],
)
def test_an_offer_neither_repeats_the_verb_before_it_nor_has_a_form_that_cannot_follow(text, expected):
    verbs = [Entry((it,), (Sense("to fail", ("fail",)),), "verb") for it in ("go bust", "take the cake")]
    seen = set()

    class Generator(stubs.Generator):
        def search(self, prompt, choices, width, allowed, steer):
            seen.update(filter(allowed, choices.listed))
            return super().search(prompt, choices, width, allowed, steer)

    Idiomsmith(lexicon=Lexicon(verbs), networks=replace(stubs.NETWORKS, generator=Generator())).fill(text)
    assert seen == expected


def test_a_text_needs_a_blank_unless_it_is_empty():
    assert SMITH.fill(" ").output == " "
    with pytest.raises(InputError, match="no blank"):
        SMITH.fill("I was here.")


def test_a_blank_is_filled_even_where_nothing_passes_the_rules():
    lexicon = Lexicon([Entry(("go bust",), (Sense("to fail", ("fail",)),), "verb")])
    assert Idiomsmith(lexicon=lexicon, networks=stubs.NETWORKS).fill("We go ___.").edits[0].idiom == "go bust"

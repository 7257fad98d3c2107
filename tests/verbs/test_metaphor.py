"""`metaphor` over the lexicon's verbs, and a generator that likes one of them."""

from dataclasses import replace

import pytest
import stubs

from idiomsmith import Idiomsmith
from idiomsmith.text.inflection import verb_forms, verb_lemmas


class Generator(stubs.Generator):
    def score(self, prompt, phrases):
        return [-1.0 if phrase.startswith("blanket") else -9.0 for phrase in phrases]


SMITH = Idiomsmith(networks=replace(stubs.NETWORKS, generator=Generator()))


@pytest.mark.parametrize("marked", ["[[covers]]", "<V>covers</V>", "<V> covers <V>"])
def test_each_kind_of_mark_chooses_the_verb(marked):
    assert SMITH.metaphor(f"Snow {marked} the town.", top=20).output == "Snow blankets the town."


def test_the_offers_are_other_verbs_in_the_same_form():
    (edit,) = SMITH.metaphor("Snow is [[covering]] the town.", top=20).edits
    offers = [it.new for it in (edit, *edit.alternatives)]
    assert len({verb_lemmas(word)[0] for word in offers}) == len(offers) >= 15
    assert all("ing" in verb_forms(word) and "cover" not in verb_lemmas(word) for word in offers)
    assert edit.idiom is None


def test_without_marks_a_noun_after_an_article_is_no_verb():
    assert [edit.old for edit in SMITH.metaphor("The snow covered the town.").edits] == ["covered"]


def test_marks_come_off_where_nothing_is_good_enough_but_a_blank_is_filled():
    assert SMITH.metaphor("Snow [[covers]] it.", min_score=1).output == "Snow covers it."
    assert "_" not in SMITH.metaphor("Snow ___ it.").output

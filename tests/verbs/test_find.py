"""Senses, terms and levels. The stub detector prefers the definition that shares a word with the sentence."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import stubs

from idiomsmith import Idiomsmith
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models.readings import Judgement
from idiomsmith.verbs.find import judge, judge_each


class Detector:
    def judge(self, context, about):
        return Judgement(5.0, tuple(5.0 * (it.split()[-1] in context.text) for it in about.definitions))


SENSES = (
    Sense("to pick the best data", ("select",)),
    Sense("to copy a commit", (), term=True),
    Sense("to gather fruit", ("gather",), level="everyday"),
)
ENTRIES = [
    Entry(("cherry-pick",), SENSES, "verb"),
    Entry(("a ~silo",), (Sense("a group", ("a ~group",)),), "noun", kind="word", literal=("A grain [silo].",)),
    Entry(("silo",), (Sense("to isolate", ("isolate",)),), "verb", kind="word"),
]
SMITH = Idiomsmith(lexicon=Lexicon(ENTRIES), networks=replace(stubs.NETWORKS, detector=Detector()))


def test_the_detector_chooses_the_sense():
    assert SMITH.find("They cherry-picked the data.").idioms[0].definition == "to pick the best data"
    assert SMITH.simplify("They cherry-picked the data.").output == "They selected the data."


def test_a_term_is_explained_but_never_flagged_or_rewritten():
    text = "They cherry-picked the commit."
    assert SMITH.find(text, min_score=0).idioms == ()
    assert [(it.figurative, it.definition) for it in SMITH.find(text, all=True).idioms] == [(False, "to copy a commit")]
    result = SMITH.simplify(text, always=True, min_score=0)
    assert (result.output, result.kept) == (text, ())


def test_a_sense_can_have_a_level_of_its_own():
    assert [it.level for it in SMITH.find("They cherry-pick fruit.").idioms] == ["everyday"]
    assert SMITH.find("They cherry-pick fruit.", level="opaque").idioms == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("They silo teams.", ["silo"]), ("Break the silos.", ["a silo"]), ("It is silo-free.", [])],
)
def test_a_word_is_the_noun_or_the_verb_as_it_stands(text, expected):
    assert [it.idiom for it in SMITH.find(text).idioms] == expected


def test_the_detector_reads_neither_a_neighbouring_idiom_nor_beyond_another_use_of_its_own():
    read = []

    class Reader:
        def judge(self, context, about):
            read.append((context.left, context.right))
            return Judgement(5.0)

    entries = [Entry((it,), SENSES[:1], "verb", literal=("[It].",)) for it in ("spill the beans", "hit the roof")]
    smith = Idiomsmith(lexicon=Lexicon(entries), networks=replace(stubs.NETWORKS, detector=Reader()))
    smith.find("Hail hit the roof, Al spilled the beans, so Bo hit the roof.")
    assert read == [("Hail ", ", Al ..., so Bo "), ("Hail ..., Al ", ", so Bo ...."), (", Al ..., so Bo ", ".")]


class Counting(stubs.Retriever):
    def __init__(self, store=None):
        self.store, self.read = store, []

    def phrase_vector(self, context):
        self.read.append(context)
        return np.ones(1)

    text_vector = phrase_vector


def counted(retriever, entries=ENTRIES):
    return Idiomsmith(lexicon=Lexicon(entries), networks=replace(stubs.NETWORKS, retriever=retriever))


def test_no_sense_is_chosen_for_a_literal_use_unless_it_is_listed():
    smith = counted(retriever := Counting())
    assert smith.find("They literally cherry-pick.").idioms == ()
    assert retriever.read == []
    assert len(smith.find("They literally cherry-pick.", all=True).idioms) == 1
    assert retriever.read != []


def test_an_entrys_vectors_are_kept_until_it_changes(tmp_path):
    reworded = [replace(ENTRIES[0], senses=(replace(SENSES[0], definition="to choose"), *SENSES[1:]))]
    readings = []
    for entries in (ENTRIES, ENTRIES, reworded):
        counted(retriever := Counting(tmp_path), entries).find("They cherry-pick.")
        readings.append(len(retriever.read))
    assert readings == [4, 1, 4]


def test_a_match_is_judged_alike_with_the_passages_matches_and_without():
    read = []
    reader = SimpleNamespace(judge=lambda context, about: read.append(context) or Judgement(5.0))
    resources = Idiomsmith(networks=replace(stubs.NETWORKS, detector=reader)).resources
    text = "A zebra. " * 50 + "Al spilled the beans, so Bo hit the roof."
    matches = resources.lexicon.matcher.find(text)
    judge(resources, text, matches[-1])
    judge_each(resources, text, matches[-1:], matches)
    assert read[0] == read[1]
    assert read[0].left.endswith("Al ..., so Bo ")

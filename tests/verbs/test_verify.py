"""The verifier's say in the four rewriting verbs."""

from dataclasses import replace

import numpy as np
import pytest
import stubs

from idiomsmith import Idiomsmith
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models import calibration

LEXICON = Lexicon(
    [
        Entry(("behind the scenes",), (Sense("out of sight", ("private", "internally", "secretly")),), "modifier"),
        Entry(("all ears",), (Sense("listening", ("attentive",)),), "modifier"),
        Entry(("cut corners",), (Sense("to save effort", ("take shortcuts", "do poor work")),), "verb"),
    ]
)


class Verifier:
    """Finds every change harmful but those that it is told of."""

    def __init__(self, *clean):
        self.clean, self.read = clean, []

    def grade(self, change):
        self.read.append(change)
        return np.array([0.97, 0.01, 0.01, 0.01] if change.new in self.clean else [0.01, 0.01, 0.49, 0.49])


@pytest.fixture
def verifying(tmp_path):
    def make(verifier, count=2, **settings):
        verbs = ("simplify", "idiomize", "fill", "metaphor")
        (tmp_path / calibration.FILE).write_text(
            calibration.to_json({verb: {"settings": {"verified": count, **settings}} for verb in verbs})
        )
        return Idiomsmith(lexicon=LEXICON, networks=replace(stubs.NETWORKS, verifier=verifier, calibration=tmp_path))

    return make


def test_it_reads_the_finished_sentence_and_its_choice_comes_first(verifying):
    verifier = Verifier("Internally")
    (edit,) = verifying(verifier).simplify("Behind the scenes, it runs.").edits
    assert [it.new for it in (edit, *edit.alternatives)] == ["Internally", "Private", "Secretly"]
    assert [(it.context.phrase, it.new, it.context.right, it.definition) for it in verifier.read] == [
        ("Behind the scenes", "Private", ", it runs.", "out of sight"),
        ("Behind the scenes", "Internally", ", it runs.", "out of sight"),
    ]


def test_without_the_generator_it_chooses_the_form_too_and_each_substitute_is_offered_once(verifying, monkeypatch):
    monkeypatch.delattr(stubs.Generator, "score")
    (edit,) = verifying(Verifier("took shortcuts"), 6, generator=0).simplify("Builders cut corners.").edits
    assert edit.new == "took shortcuts"
    assert [it.new.split()[1:] for it in edit.alternatives] == [["poor", "work"]]


def test_an_idiom_stays_where_every_rewrite_is_harmful(verifying):
    result = verifying(Verifier()).simplify("Behind the scenes, it runs.")
    assert (result.edits, [it.idiom for it in result.kept]) == ((), ["behind the scenes"])


@pytest.mark.parametrize(
    ("verb", "text"), [("idiomize", "I was [[attentive]]."), ("fill", "I was ___."), ("metaphor", "Snow [[hid]] it.")]
)
def test_it_has_a_say_in_the_other_verbs(verifying, verb, text):
    def first(verifier):
        return getattr(verifying(verifier), verb)(text, always=True).edits[0]

    first(asked := Verifier())
    second = asked.read[1].new
    assert first(Verifier(second)).new == second


def test_uncalibrated_weights_do_not_ask_it():
    verifier = Verifier()
    smith = Idiomsmith(lexicon=LEXICON, networks=replace(stubs.NETWORKS, verifier=verifier))
    assert smith.simplify("Behind the scenes, it runs.").edits
    assert verifier.read == []


def test_in_idiomize_it_only_vetoes(verifying):
    def first(verifier):
        return verifying(verifier).idiomize("I was [[attentive]].", always=True).edits[0].new

    usual = first(asked := Verifier())
    assert usual == asked.read[0].new == first(Verifier(*(it.new for it in asked.read)))


def test_the_setting_for_grammar_lowers_only_what_is_broken(verifying):
    def score(grades, grammar):
        verifier = Verifier()
        verifier.grade = lambda _: np.array(grades)
        return verifying(verifier, grammar=grammar).fill("I was ___.").edits[0].score

    untrue, broken = [0.5, 0.0, 0.5, 0.0], [0.5, 0.0, 0.0, 0.5]
    assert score(untrue, 1) == score(untrue, 0) == score(broken, 0) == pytest.approx(2 * score(broken, 1))


def test_fluency_is_read_in_one_pass_and_can_decide(tmp_path):
    class Reader(stubs.Generator):
        def score(self, prompt, phrases):
            asked.append((prompt.left, prompt.right, phrases))
            return [-1.0 if phrase == "Internally" else -9.0 for phrase in phrases]

    asked, settings = [], {"verified": 2, "generator": 0, "fluency": 2}
    tables = {"verified": {"bias": 2.0, "fluency": 1.5}, "settings": settings}
    (tmp_path / calibration.FILE).write_text(calibration.to_json({"simplify": tables}))
    networks = replace(stubs.NETWORKS, generator=Reader(), verifier=Verifier(), calibration=tmp_path)
    result = Idiomsmith(lexicon=LEXICON, networks=networks).simplify("Behind the scenes, it runs.")
    assert result.output == "Internally, it runs."
    assert asked == [("plain Behind the scenes:", ", it runs.", ["Private", "Internally"])]

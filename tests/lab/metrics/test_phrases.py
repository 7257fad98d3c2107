import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance as reference_distance

from idiomsmith.lab.metrics.alignment import Slot, edit_distance, recover
from idiomsmith.lab.metrics.items import make_items

REFERENCE = "Then the cook finally spilled the beans about the party."
PLAIN = "Then the cook finally confessed about the party."
WORDS = st.lists(st.sampled_from("abc"), max_size=7).map(tuple)


@pytest.mark.parametrize("middle", ["confessed", "[MASK]", "<mask>", "___", "<V> confessed <V>", "[[confessed]]"])
@pytest.mark.parametrize(
    ("output", "phrase"),
    [
        (REFERENCE, "spilled the beans"),
        ("then the cook finally Spilled the beans about the party .", "spilled the beans"),
        ("The chef finally spilled the beans about a party!", "spilled the beans"),
        ("Then the cook eventually spilled the beans about the party.", "spilled the beans"),
        ("Then the cook spilled the beans about the party.", "spilled the beans"),
        ("Then the cook finally spilled the beans about", "spilled the beans"),
        (REFERENCE + " And so on and on and on and on and on and on and on", "spilled the beans"),
        ("Then a cook finally hit the roof about the big party.", "hit the roof"),
        ("Then the cook finally never spilled the beans about the party.", "never spilled the beans"),
        ("Then the cook finally about the party.", ""),
        ("", ""),
    ],
)
def test_the_phrase_is_recovered_from_a_disturbed_context(middle, output, phrase):
    (item,) = make_items([PLAIN.replace("confessed", middle)], [output], [[REFERENCE]])
    (found,) = item.recovered
    assert (" ".join(found.slot.target), " ".join(found.phrase)) == ("spilled the beans", phrase)


@given(WORDS, WORDS, WORDS, WORDS)
def test_an_intact_context_gives_the_phrase_whatever_the_target(left, phrase, right, target):
    assert recover(Slot(left, target, right), left + phrase + right).phrase == phrase


@given(WORDS, WORDS, WORDS, WORDS)
def test_any_output_is_cut_in_three(left, target, right, output):
    found = recover(Slot(left, target, right), output)
    assert found.left + found.phrase + found.right == output


@given(WORDS, WORDS)
def test_edit_distance_matches_nltk(first, second):
    assert edit_distance(first, second) == reference_distance(first, second)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (REFERENCE, [100, 100, 100, 100, 100, 0]),
        (PLAIN, [0, 0, 0, 100, 0, 100]),
        (REFERENCE.replace("cook", "chef"), [100, 100, 100, 87.5, 100, 0]),
        (REFERENCE.replace("spilled", "spills"), [0, 100 * (2 / 3 / 2 / 2) ** (1 / 3), 200 / 3, 100, 0, 0]),
        (REFERENCE.replace("beans", "beans again"), [0, 100 * (1 / 8) ** (1 / 4), 600 / 7, 100, 100, 0]),
        ("", [0, 0, 0, 0, 0, 0]),
    ],
)
def test_scores_worked_by_hand(score, output, expected):
    names = ["accuracy", "phrase-bleu", "phrase-rouge", "context-preserved", "target-included", "left-unchanged"]
    assert [score(name, PLAIN, output, REFERENCE) for name in names] == pytest.approx(expected)


def test_a_target_that_only_the_context_holds_is_not_included(score):
    assert score("target-included", "Up and ___ we go.", "Up and away we go.", "Up and up we go.") == 0


def test_the_best_reference_counts_and_its_tags_do_not(score):
    references = "I bet so.", "I <V> fancy <V> so."
    for name in ("accuracy", "bleu"):
        assert score(name, "I <V> assume <V> so.", "I fancy so.", *references) == 100


def test_tokenisation_does_not_matter(score):
    assert (
        score(
            "accuracy",
            "It is n't a ___ tale .",
            "It isn’t a rags-to-riches tale.",
            "It is n't a rags - to - riches tale .",
        )
        == 100
    )


def test_a_reference_that_changes_nothing_wants_no_change(score):
    assert score("phrase-bleu", PLAIN, PLAIN, PLAIN) == 100
    assert score("phrase-bleu", PLAIN, REFERENCE, PLAIN) == 0
    assert score("accuracy", PLAIN, REFERENCE, PLAIN) == 0

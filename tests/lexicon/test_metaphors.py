import pytest

from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import DATA
from idiomsmith.lexicon.metaphors import metaphors_for
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import frame
from idiomsmith.text.inflection import verb_lemmas


def test_every_line_sets_one_verb_beside_another():
    lines = [
        line
        for path in (DATA / "metaphors.txt", *DATA.glob("verbs/*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]
    verbs = [[side.phrase.lower() for side in twins(line)] for line in lines]
    assert len(verbs) > 7000
    assert [pair for pair in verbs if pair[0] == pair[1] or grammar.RUDE_VERBS & set(verb_lemmas(pair[0]))] == []


def test_any_form_finds_the_metaphors_of_all_forms_and_takes_its_own():
    assert metaphors_for("covering") == metaphors_for("covers")
    assert "blanketing" in [word for it in metaphors_for("covering") for word in it.spellings(["ing"])]
    assert metaphors_for("xyzzy") == metaphors_for("") == []


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Rain ", " the roof.", "object"),
        ("She was badly ", " by a car.", "object"),
        ("It ", " slowly on the roof.", "on"),
        ("He ", " to win.", "infinitive"),
        ("He ", " to the door.", "to"),
        ("He ", " she knew.", "that"),
        ("It ", ", and we left.", "nothing"),
    ],
)
def test_frames(left, right, expected):
    assert frame(Context(left, "hit", right)) == expected

import pytest

from idiomsmith.lexicon.entries import Sense
from idiomsmith.lexicon.gists import gist, gists, likeness


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("was very badly hurt", "hurt someone badly", 1),
        ("Revealed the secrets", "reveal a ~secret", 1),
        ("doesn’t agree", "not agree", 1),
        ("agree", "not agree", 0.5),
        ("give up", "give", 0.5),
        ("very expensive", "very cheap", 0),
        ("it", "them", 0),
    ],
)
def test_only_telling_words_count(first, second, shared):
    assert likeness(gist(first), gist(second)) == shared


def test_a_sense_has_the_plain_words_of_its_examples_too():
    sense = Sense("to stop", ("quit",), examples=("He [threw in the towel|surrendered].",))
    assert gists(sense) == [gist("quit"), gist("surrender")]

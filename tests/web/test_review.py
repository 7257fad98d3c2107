import pytest
from hypothesis import given
from hypothesis import strategies as st
from web import rig

from idiomsmith.results import Alternative, Edit
from idiomsmith.text.edits import rewrite
from idiomsmith.web.review import review

SMITH = rig.Smith()


def spelt(result, choose):
    pieces = review(result, SMITH.lexicon, takes_idioms_out=True).pieces
    return "".join(piece if isinstance(piece, str) else choose(piece).lead + choose(piece).phrase for piece in pieces)


@given(st.lists(st.sampled_from(["a", "A", "an", "top-notch", "“top-notch”", "broke the ice", "🎉", "So.", "\n"])))
def test_rejecting_all_gives_the_text_and_accepting_all_the_output(words):
    result = SMITH.simplify(" ".join(words))
    assert spelt(result, lambda spot: spot.original) == result.text
    assert spelt(result, lambda spot: (*spot.rewrites, spot.original)[0]) == result.output


@pytest.mark.parametrize(("best", "other"), [("odd", "strange"), ("strange", "odd")])
def test_each_alternative_has_its_own_article(best, other):
    result = rewrite("A *queer* fish", [Edit(3, 8, "queer", best, None, 0.9, (Alternative(other, None, 0.5),))])
    offered = {spelt(result, lambda spot, at=at: spot.rewrites[at]) for at in (0, 1)}
    assert offered == {"An *odd* fish", "A *strange* fish"}


@pytest.mark.parametrize("min_score", [0, 1])
def test_marks_are_gone_whether_or_not_there_is_a_rewrite(min_score):
    result = SMITH.metaphor("It [[blew]] and <V> roared <V>.", min_score=min_score)
    assert spelt(result, lambda spot: spot.original) == "It blew and roared."

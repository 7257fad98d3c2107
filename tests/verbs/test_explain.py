import pytest

from idiomsmith import InputError


@pytest.mark.parametrize(
    "query", ["spill the beans", "To spill the beans", "spilled the beans!", " SPILLING THE BEANS "]
)
def test_a_headword_in_any_form(smith, query):
    assert [idiom.idiom for idiom in smith.explain(query).idioms] == ["spill the beans"]


def test_a_headword_gives_every_sense_and_a_sentence_gives_one(smith):
    assert len(smith.explain("tick off").idioms) > 1
    assert len(smith.explain("The delay really ticked me off.").idioms) == 1


@pytest.mark.parametrize(("query", "idiom"), [("spil the beens", "spill the beans"), ("hatchet", "bury the hatchet")])
def test_a_near_match_is_only_a_suggestion(smith, query, idiom):
    result = smith.explain(query)
    assert result.idioms == ()
    assert idiom in [suggestion.idiom for suggestion in result.suggestions]


def test_gloss_keeps_the_idiom(smith):
    definition = smith.explain("hit the sack").idioms[0].definition
    assert smith.simplify("I hit the sack.", gloss=True).output == f"I hit the sack ({definition})."


@pytest.mark.parametrize("options", [{"top": 0}, {"min_score": 2}, {"min_score": float("nan")}, {"level": "hard"}])
def test_bad_options(smith, options):
    with pytest.raises(InputError):
        smith.explain("hello", **options)

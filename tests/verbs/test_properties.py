"""What holds for any text, with all six verbs running on tiny trained models."""

from itertools import pairwise

import pytest
import tiny as corpus
from hypothesis import example, given
from hypothesis import strategies as st

from idiomsmith import Idiomsmith, InputError

PIECES = [
    "hit the roof", "SPILLED THE BEANS", "a piece of cake", "pulling Zoë’s leg", "the beans were spilled",
    "bite the\r\nbullet", "turn a blind eye to", "gave up", "Omar read the novel",
    " ", " ", " a ", ". ", "\n\n", "🙂", "İ", "e\u0301", "\ud83d",
    "___", "[MASK]", "[[gave up]]", "<V>read</V>", "</s>", "<extra_id_1>", "[SEP]",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=6), max_size=10).map("".join)


@pytest.fixture(scope="module")
def tiny(tiny_models, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IDIOMSMITH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield Idiomsmith(model=tiny_models.values())


@pytest.mark.parametrize("verb", ["simplify", "idiomize", "fill", "metaphor"])
@given(text=TEXTS, always=st.booleans())
@example(text="🙂 Omar hit the roof and read a ___.\r\n" * 3, always=True)
@example(text="e\u0301 [[gave up]] \u00ad ___ \u0301", always=True)
@example(text="x" * 30_000 + " hit the roof ___ " + "語" * 3000, always=True)
def test_an_output_is_the_text_plus_its_edits(tiny, verb, text, always):
    try:
        result = getattr(tiny, verb)(text, always=always)
    except InputError as error:
        assert verb != "simplify"
        assert "stray" in str(error) or "no blank" in str(error)
        return
    assert result.text == text
    assert all(first.end <= second.start for first, second in pairwise(result.edits))
    rebuilt = text
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.old != ""
        scores = [edit.score, *(other.score for other in edit.alternatives)]
        assert 1 >= scores[0] >= 0
        assert scores == sorted(scores, reverse=True)
        rebuilt = rebuilt[: edit.start] + edit.new + rebuilt[edit.end :]
    assert rebuilt == result.output


@pytest.mark.parametrize("verb", ["find", "explain"])
@given(text=TEXTS)
def test_offsets_slice_back_to_the_reported_text(tiny, verb, text):
    result = getattr(tiny, verb)(text, all=True)
    assert result.text == text
    assert all(text[idiom.start : idiom.end] == idiom.text != "" and 0 <= idiom.score <= 1 for idiom in result.idioms)


@pytest.mark.parametrize("verb", ["simplify", "idiomize", "fill", "metaphor"])
def test_a_long_text_is_edited_to_its_end(tiny, verb):
    sentence = "The cook devoured it and hit the roof ___. " if verb != "metaphor" else "The cook read the novel. "
    edits = getattr(tiny, verb)(sentence * 70, always=True).edits
    assert {edit.start // len(sentence) for edit in edits} == set(range(70))


def test_the_tiny_models_learnt_their_corpus(tiny):
    assert tiny.fill("Ana ___ when the bill came.").edits[0].new in corpus.IDIOMS
    assert [use.figurative for use in tiny.find("Ana hit the roof in the shed.", all=True).idioms] == [False]

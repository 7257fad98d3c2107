import pytest

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora import examples, magpie, mermaid, pie
from idiomsmith.lab.corpora.records import align, detokenise
from idiomsmith.text.context import Context


def test_detokenising_moves_the_offsets_with_the_text():
    text = "I do n't like ( his ) rags - to - riches tale ."
    assert detokenise(text, 22, 40) == Context("I don't like (his) ", "rags-to-riches", " tale.")


def test_alignment_keeps_whole_words():
    assert align("It is a cinch, Bo.", "It is a simple job, Bo.") == (
        Context("It is a ", "cinch", ", Bo."),
        "simple job",
    )
    assert align("Same.", "Same.") == (Context("Same.", "", ""), "")


def test_magpie(data):
    first = magpie.uses(data, "dev")[0]
    assert (first.context, first.figurative) == (Context("Ana ", "spilled the beans", " about the party."), True)
    assert len(magpie.uses(data, "train")) == 40


def test_a_pie_pair_is_widened_to_the_whole_idiom(data):
    assert [len(pie.pairs(data, split)) for split in ("train", "dev", "test")] == [21, 2, 1]
    pair = pie.linked(data, "dev")[0].pair
    assert (pair.context.phrase, pair.plain, pair.idiom) == ("spilled the beans", "told the secret", "spill the beans")


def test_mermaid_holds_out_only_what_training_never_saw(data):
    assert [(pair.context.left, pair.context.phrase, pair.plain) for pair in mermaid.pairs(data, "test")] == [
        ("Ana ", "drowned", "lost"),
        ("The cook ", "drowned", "lost"),
    ]
    assert [(use.context.phrase, use.figurative) for use in mermaid.verbs(data, "dev")[:2]] == [
        ("devoured", True),
        ("read", False),
    ]


def test_the_metaphor_examples_swap_one_word():
    pairs = examples.metaphors("train") + examples.metaphors("dev")
    assert len(pairs) > 1000
    assert all(len(pair.plain.split()) == len(pair.context.phrase.split()) == 1 for pair in pairs)


@pytest.mark.parametrize("read", [magpie.uses, pie.pairs, mermaid.pairs])
def test_a_missing_corpus_names_the_flag(read, tmp_path):
    with pytest.raises(TrainingError, match="--data"):
        read(tmp_path, "train")

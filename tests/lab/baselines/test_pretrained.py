"""BART and the pipeline, from tiny random backbones, on the synthetic corpus."""

from dataclasses import replace
from pathlib import Path

import pytest

from idiomsmith.errors import TrainingError
from idiomsmith.lab.baselines.classifiers import Tagger
from idiomsmith.lab.baselines.end_to_end import Bart
from idiomsmith.lab.baselines.pipeline import Pipeline, deletion_f1, draft
from idiomsmith.lab.baselines.shortlist import Shortlist
from idiomsmith.lab.experiments.base import merge
from idiomsmith.lab.experiments.pie import corpus, synthetic
from idiomsmith.lab.experiments.pie.settings import SCALES, PieSettings
from idiomsmith.lab.recipe import read_toml

SMOKE = read_toml(SCALES)["smoke"]
CORPUS = corpus.load(PieSettings(**SMOKE), None)


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbones")
    texts = [text for case in CORPUS.cases("train", "s2i") for text in (case.query.text, case.reference, case.sense)]
    changes = {}
    for section, epochs in (("bart", 25), ("retriever", 20), ("tagger", 6)):
        name = SMOKE[section]["backbone"]
        training = {"epochs": epochs, "dev_limit": 0, "final_rate": 0.3}
        changes[section] = {"backbone": str(synthetic.backbone(name, texts, folder)), "training": training}
    return PieSettings(**merge(SMOKE, changes))


def share_right(system, cases):
    outputs = system.rewrite([case.query for case in cases])
    return sum(output == case.reference for output, case in zip(outputs, cases, strict=True)) / len(cases)


def test_bart_learns_to_rewrite(settings, tmp_path):
    bart = Bart(CORPUS.task("s2i"), settings, 0, "cpu")
    bart.train(tmp_path)
    assert share_right(bart, CORPUS.cases("test", "s2i")) >= 0.8


@pytest.mark.parametrize("direction", ["s2i", "i2s"])
def test_every_stage_of_the_pipeline_learns(direction, settings, tmp_path):
    pipeline, cases = Pipeline(CORPUS.task(direction), settings, 0, "cpu"), CORPUS.cases("test", direction)
    pipeline.train(tmp_path)
    assert share_right(pipeline, cases) >= 0.8
    figures = pipeline.diagnose(cases)
    assert figures["retrieval-chance"] < 0.9 < figures["retrieval-accuracy"]
    assert figures["deletion-f1"] > 0.9


def test_a_query_towards_idioms_does_not_name_the_idiom():
    assert {case.query.idiom for case in CORPUS.cases("test", "s2i")} == {""}


def test_the_shortlist_knows_senses_and_training_phrases():
    shortlist = Shortlist(CORPUS.task("s2i"))
    assert shortlist.rank(("Kim", "revealed", "secrets"))[0] == "spill the beans"
    assert shortlist.rank(("Kim", "was", "furious"))[0] == "hit the roof"
    assert len(shortlist.rank(("zzz",))) == 4


def test_a_training_sentence_is_not_shortlisted_by_its_own_phrase():
    task = CORPUS.task("s2i")
    idiom, words = list(task.senses)[-1], ("zzz", "yyy")
    odd = replace(task.train[0], query=replace(task.train[0].query, words=words), labels=("B", "I"), idiom=idiom)
    shortlist = Shortlist(replace(task, train=[*task.train, odd]))
    assert shortlist.rank((*words, "xxx"))[0] == idiom == shortlist.rank(words)[-1]


@pytest.mark.parametrize(("hard", "only_shortlisted"), [(None, True), (True, True), (False, False)])
def test_negatives_come_from_the_shortlist_or_from_all_idioms(hard, only_shortlisted):
    task, changes = CORPUS.task("s2i"), {"retriever": {"shortlist": 2, "hard_negatives": hard}}
    pipeline = Pipeline(task, PieSettings(**merge(SMOKE, changes)), 0, "cpu")
    listed = {case.query.text: pipeline.shortlist.rank(case.query.words)[:2] for case in task.train}
    negatives = [(sentence, idiom) for sentence, idiom, is_right in pipeline._matches(task.train) if not is_right]
    assert len(negatives) == len(task.train)
    assert all(idiom in listed[sentence] for sentence, idiom in negatives) == only_shortlisted


@pytest.mark.parametrize(
    ("labels", "wanted"), [("OBIO", "Kim [ quit ]."), ("BOBO", "[ quit ] gave."), ("OOOO", "Kim gave up. [ quit ]")]
)
def test_a_draft_lacks_the_tagged_words(labels, wanted):
    assert draft(("Kim", "gave", "up", "."), tuple(labels), "quit") == wanted


def test_deletion_f1_pools_the_words():
    # 2 of the 3 deleted words are right, of 4 that should go.
    assert deletion_f1([tuple("OIBB"), tuple("OO")], [tuple("BIIO"), tuple("BO")]) == pytest.approx(4 / 7)


def test_words_beyond_the_greatest_length_are_kept(settings):
    tagger = Tagger(Path(settings.tagger.backbone), 0, 8)
    tagger.head.bias.data[1] = 1e3
    assert tagger.tag([("a",) * 9]) == [tuple("BBBBBBOOO")]


def test_the_tagger_always_deletes_a_word(settings):
    tagger = Tagger(Path(settings.tagger.backbone), 0, 32)
    tagger.head.bias.data[0] = 10
    assert sorted(*tagger.tag([("Ana", "left", "today")])) == ["B", "O", "O"]


def test_an_encoder_decoder_is_refused_as_a_tagger(settings):
    with pytest.raises(TrainingError, match="holds a bart model"):
        Tagger(Path(settings.bart.backbone), 0, 8)

"""The int8 engine against PyTorch, on the same trained weights."""

import numpy as np
import pytest
import tiny
import torch

from idiomsmith.lab.corpora.edits import Graded
from idiomsmith.lab.objectives.detector import Record
from idiomsmith.lab.training import run
from idiomsmith.models import batching, cache, prompts
from idiomsmith.models.manifest import read_manifest
from idiomsmith.models.onnx.encoders import OnnxDetector, OnnxRetriever, OnnxSenseDetector, OnnxTagger, OnnxVerifier
from idiomsmith.models.onnx.generator import OnnxGenerator
from idiomsmith.models.onnx.graph import quantise
from idiomsmith.models.readings import About
from idiomsmith.models.tagging import OPAQUE
from idiomsmith.models.verifying import CLEAN, Change
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import word_runs

pytestmark = pytest.mark.usefixtures("empty_cache")
CONTEXT = Context("The cook said that our neighbour and the new clerk ", "hit the roof", " when the bill came.")
PHRASES = ["hit the roof", "hit the ice", "hit", "broke the ice", "threw in the towel", "gave up"]


def trained(recipe, data, out, monkeypatch):
    """The PyTorch model as training left it, and the folder that the tool converts it to."""
    kept, export = [], run.export
    monkeypatch.setattr(run, "export", lambda objective, *rest: kept.append(objective) or export(objective, *rest))
    (part,) = read_manifest(run.train(recipe, data, out))
    return kept[0].eval(), cache.prepare(part)


@pytest.mark.parametrize("lora", [None, {"rank": 2, "alpha": 8}], ids=["all weights", "lora"])
@pytest.mark.parametrize("family", ["t5", "gated-t5", "bart"])
def test_generator_scores(backbones, data, tmp_path, monkeypatch, family, lora):
    model, folder = trained(tiny.recipe(backbones[family], lora=lora), data, tmp_path / "run", monkeypatch)
    prompt = prompts.fill(CONTEXT)
    with torch.no_grad():
        expected = -model.answer_losses([model.encode((prompt, phrase)) for phrase in PHRASES])
    assert OnnxGenerator(folder).score(prompt, PHRASES) == pytest.approx(expected.tolist(), rel=0.02, abs=0.1)


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_the_graphs_for_a_gpu_are_exact(backbones, data, tmp_path, monkeypatch, family):
    model, folder = trained(tiny.recipe(backbones[family]), data, tmp_path / "run", monkeypatch)
    unquantised = cache.prepare(read_manifest(tmp_path / "run/model")[0], "cuda")
    prompt = prompts.fill(CONTEXT)
    with torch.no_grad():
        expected = -model.answer_losses([model.encode((prompt, phrase)) for phrase in PHRASES])
    assert unquantised != folder
    assert OnnxGenerator(unquantised).score(prompt, PHRASES) == pytest.approx(expected.tolist(), abs=1e-3)


def test_no_pair_of_products_overflows_16_bits():
    matrix = np.random.default_rng(0).uniform(-1, 1, (200, 33)).astype(np.float32)
    values, scales = quantise(matrix)
    assert 255 * np.abs(values[:, :32].astype(int).reshape(200, 16, 2).sum(2)).max() < 2**15
    assert values * scales[:, None] == pytest.approx(matrix, abs=0.008)


def test_a_missing_gpu_is_named(cli, monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    ran = cli("find", "--device", "cuda", "Break a leg!")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "onnxruntime-gpu" in ran.err


@pytest.mark.parametrize("lora", [None, {"rank": 2, "alpha": 8}], ids=["all weights", "lora"])
def test_detector_scores(backbones, data, tmp_path, monkeypatch, lora):
    recipe = tiny.recipe(backbones["bert"], ["magpie/find"], part="detector", lora=lora)
    model, folder = trained(recipe, data, tmp_path / "run", monkeypatch)
    with torch.no_grad():
        expected = model.head(model.read([model.codec.marked(CONTEXT, "anger")])[2])
    assert OnnxDetector(folder).judge(CONTEXT, About("anger")).log_odds == pytest.approx(float(expected), abs=0.02)


def test_a_sense_detector_gives_the_chances_that_training_saw(backbones, data, tmp_path, monkeypatch):
    recipe = tiny.recipe(backbones["bert"], ["magpie/find"], part="detector", senses=True)
    model, folder = trained(recipe, data, tmp_path / "run", monkeypatch)
    about = About("hit the roof", ("got very angry", "term: gave up"))
    judgement = OnnxSenseDetector(folder).judge(CONTEXT, about)
    loss = np.logaddexp(0, -judgement.log_odds) + np.logaddexp.reduce(judgement.senses) - judgement.senses[1]
    with torch.no_grad():
        assert loss == pytest.approx(float(model([model.encode(Record(CONTEXT, about, True, 1))])), abs=0.1)


@pytest.mark.parametrize("device", ["cpu", "cuda"], ids=["int8", "the graph for a gpu"])
def test_an_encoder_answers_the_same_alone_and_in_a_batch(tiny_models, device):
    detector, retriever = (
        kind(cache.prepare(read_manifest(tiny_models[name])[0], device))
        for name, kind in (("detector", OnnxSenseDetector), ("retriever", OnnxRetriever))
    )
    contexts = [Context(CONTEXT.left[at:], phrase, CONTEXT.right) for at in (0, 30) for phrase in PHRASES]
    asked = [(it, About(it.phrase, tuple(PHRASES[: at % 4]))) for at, it in enumerate(contexts)]
    assert batching.judgements(detector, asked) == [detector.judge(*it) for it in asked]
    alone = [*map(retriever.phrase_vector, contexts), *map(retriever.text_vector, PHRASES)]
    assert np.array_equal(batching.vectors(retriever, [*contexts, *PHRASES]), alone)


def test_a_tagger_on_roberta_learns_where_the_idiom_is(backbones, data, tmp_path, monkeypatch):
    recipe = tiny.recipe(backbones["roberta"], ["magpie-types/discover"], {"epochs": 20}, part="tagger")
    _, folder = trained(recipe, data, tmp_path / "run", monkeypatch)
    text = "Omar hit the roof when the bill came."
    (words,) = word_runs(text)
    likeliest = np.argsort(-OnnxTagger(folder).chances(text, words)[:, OPAQUE])[:3]
    assert sorted(likeliest) == [1, 2, 3]


def test_a_verifier_on_roberta_gives_the_chances_that_training_saw(backbones, data, tmp_path, monkeypatch):
    lora = {"rank": 2, "last_layers": 1}
    recipe = tiny.recipe(backbones["roberta"], ["pie/simplify"], part="verifier", lora=lora)
    model, folder = trained(recipe, data, tmp_path / "run", monkeypatch)
    change = Change(CONTEXT, "got very angry", "to be angry")
    with torch.no_grad():
        expected = float(model([model.encode(Graded(change, CLEAN))]))
    assert -np.log(OnnxVerifier(folder).grade(change)[CLEAN]) == pytest.approx(expected, abs=0.02)


def test_a_phrase_scores_the_same_alone_in_company_and_in_a_search(tiny_models):
    generator = OnnxGenerator(cache.prepare(read_manifest(tiny_models["generator"])[0]))
    prompt = prompts.fill(CONTEXT)
    alone = [generator.score(prompt, [phrase])[0] for phrase in PHRASES]
    assert generator.score(prompt, PHRASES) == pytest.approx(alone, abs=0.05)
    found = generator.search(prompt, generator.choices(PHRASES), width=10)
    assert found[0][0] == PHRASES[np.argmax(alone)]
    assert [score for _, score in found] == pytest.approx(
        [alone[PHRASES.index(phrase)] for phrase, _ in found], abs=0.05
    )
    assert [phrase for phrase, _ in generator.search(prompt, generator.choices(PHRASES), 10, "hit".__eq__)] == ["hit"]

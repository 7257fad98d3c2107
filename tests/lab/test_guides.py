"""Fitting guides, and their effect on the verbs."""

import json
import shutil

import numpy as np
import pytest

from idiomsmith import Idiomsmith
from idiomsmith.lab.corpora import examples
from idiomsmith.lab.guides.fitting import fit
from idiomsmith.models import cache, prompts
from idiomsmith.models.guide import Guide, write_guide
from idiomsmith.models.manifest import read_manifest
from idiomsmith.models.onnx.generator import OnnxGenerator
from idiomsmith.text.context import Context

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def folder(tiny_models, tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "linked", lambda split: [])  # the lexicon's thousands would only slow the test
    return shutil.copytree(tiny_models["generator"], tmp_path / "model")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_guide_tells_new_states_apart_whatever_their_scale():
    random = np.random.default_rng(0)
    means, scales = random.normal(size=(3, 16)), 10.0 ** random.uniform(-1, 2, 16)
    labels = np.arange(360) % 3
    states = ((means[labels] + random.normal(size=(360, 16)) / 2 + 5) * scales).astype(np.float32)
    notes = json.loads(json.dumps(write_guide(*fit(states[:300], ["abc"[label] for label in labels[:300]]))))
    guide = Guide(notes, [["a"], ["renamed", "b"], ["c"], ["unseen"]])
    logits = np.stack([guide.logits(state) for state in states[300:]])
    assert logits.argmax(1).tolist() == labels[300:].tolist()
    assert not logits[:, 3].any()


def test_steering_adds_to_the_scores_and_can_rescue_or_bar_a_phrase(folder):
    generator = OnnxGenerator(cache.prepare(read_manifest(folder)[0]))
    prompt = prompts.fill(Context("The cook ", "", " when the bill came."))
    choices = generator.choices(["hit the roof", "hit the ice", "broke the ice", "gave up"])
    plain = dict(zip(choices.listed, generator.score(prompt, choices.listed), strict=True))
    best, worst = max(plain, key=plain.get), min(plain, key=plain.get)
    bonuses = np.array([{best: -np.inf, worst: 100.0}.get(phrase, 0.0) for phrase in choices.listed])
    assert generator.search(prompt, choices, 1, steer=lambda _: bonuses)[0] == (
        worst,
        pytest.approx(plain[worst] + 100, abs=0.05),
    )
    assert best not in dict(generator.search(prompt, choices, 10, steer=lambda _: bonuses))


def test_the_command_adds_guides_that_the_verbs_use(cli, folder, data):
    weights = (folder / "generator.safetensors").read_bytes()
    assert cli("models", "guide", folder, "--data", data).status == 0
    guides = json.loads((folder / "generator.json").read_text())["guides"]
    assert sorted(guides["metaphor"]["answers"]) == ["devour", "drown"]
    assert len(guides["fill"]["answers"]) == 4
    assert (folder / "generator.safetensors").read_bytes() == weights
    smith = Idiomsmith(folder)
    assert smith.fill("Omar ___ when the bill came.").edits[0].new == "hit the roof"
    generator = OnnxGenerator(cache.prepare(read_manifest(folder)[0]))
    state = generator.state(prompts.metaphor(Context("Omar ", "lost", " in paperwork .")))
    assert generator.guide("metaphor", [["devour"], ["drown"]]).logits(state).argmax() == 1


def test_a_fault_leaves_the_folder_as_it_was(cli, folder, tiny_models, data, tmp_path):
    before = contents(folder)
    for model, corpora, remedy in (
        (folder, tmp_path / "nowhere", "give --data"),
        (tiny_models["detector"], data, "no generator"),
        (tmp_path, data, "manifest.json"),
    ):
        ran = cli("models", "guide", model, "--data", corpora)
        assert (ran.status, ran.err.count("\n")) == (2, 1)
        assert remedy in ran.err
    assert contents(folder) == before

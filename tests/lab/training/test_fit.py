import errno
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from idiomsmith.errors import TrainingError
from idiomsmith.lab.experiments.curriculum.forgetting import Forgetting
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training import checkpoint, loop
from idiomsmith.lab.training.difficulty import Combined, PhrasePerplexity, Recovery
from idiomsmith.lab.training.fit import fit
from idiomsmith.lab.training.learner import Learner

MEMORY = {"segments": 2, "memory_share": 0.5}


def run(learner, out, method=(), **options):
    return fit(learner.objective, learner.examples, out, learner.settings, Method(**dict(method)), **options)


def stop_at(step):
    seen = []

    def on_step(*_):
        seen.append(step)
        if len(seen) == step:
            raise KeyboardInterrupt

    return on_step


def same_weights(first, second):
    return all(map(torch.equal, first.objective.parameters(), second.objective.parameters()))


@pytest.fixture(scope="module")
def vanilla(fresh, tmp_path_factory):
    learner, out = fresh(epochs=6, learning_rate=1e-2), tmp_path_factory.mktemp("vanilla")
    run(learner, out)
    return learner, out


@pytest.mark.parametrize(
    "method",
    [
        {"schedule": "dynamic", "replay": "re-gem", "rescore_every": 1, **MEMORY},
        {"schedule": "norm-rescaled", "difficulty": "norm", "replay": "mir", "ramp": 1, **MEMORY},
        {"schedule": "sgcl-dynamic", "difficulty": "recovery", "subsets": 2, "ramp": 0.8, "checks": 2},
    ],
    ids=lambda method: method["schedule"],
)
def test_a_run_killed_in_mid_epoch_ends_as_an_unbroken_one(fresh, vanilla, tmp_path, method):
    whole, broken, resumed = (fresh(dropout=0.1, epochs=2, checkpoint_every=3) for _ in range(3))
    method, probe = method | {"vanilla": vanilla[1]}, Forgetting(1, 2)
    expected = run(whole, tmp_path / "whole", method, probe=probe)
    with pytest.raises(KeyboardInterrupt):
        run(broken, tmp_path / "broken", method, probe=probe, on_step=stop_at(7))
    assert torch.load(tmp_path / "broken/checkpoint.pt")["position"]["steps"] == 7
    assert run(resumed, tmp_path / "broken", method, probe=probe) == expected
    assert same_weights(whole, resumed)
    points = EventAccumulator(str(tmp_path / "broken/tensorboard")).Reload().Scalars("loss")
    assert [(it.step, it.value) for it in points] == list(enumerate(expected.losses, 1))


def test_a_checkpoint_of_format_1_resumes(fresh, tmp_path):
    whole, broken, resumed = (fresh(checkpoint_every=1) for _ in range(3))
    method = {"schedule": "dynamic", "replay": "re-gem", **MEMORY}
    run(whole, tmp_path / "whole", method)
    with pytest.raises(KeyboardInterrupt):
        run(broken, tmp_path, method, on_step=stop_at(2))
    state = torch.load(tmp_path / "checkpoint.pt")
    old = {key: state["position"][key] for key in ("epoch", "step", "batches", "scores", "log")}
    old["memory"] = [checkpoint.in_slots(old["batches"], drawn) for drawn in state["position"]["memory"]]
    del state["best"]
    torch.save(state | {"format": 1, "position": old}, tmp_path / "checkpoint.pt")
    assert run(resumed, tmp_path, method).steps == 4
    assert same_weights(whole, resumed)


def test_the_model_gets_sorted_batches_and_memory_from_ended_segments(fresh, tmp_path, monkeypatch):
    learner, forward, seen = fresh(), Sentence.forward, []
    scores = Combined(Method()).score(learner, range(16))
    order = learner.pick(sorted(range(16), key=scores.__getitem__))
    monkeypatch.setattr(Sentence, "forward", lambda self, batch: seen.append(batch) or forward(self, batch))
    run(learner, tmp_path, {"schedule": "dynamic", "replay": "re-gem", **MEMORY})
    first, second, third, remembered, fourth, again = seen
    assert first + second + third + fourth == order != list(learner.examples)
    assert all(example in first + second for example in remembered + again)


def test_the_control_computes_as_many_gradients_as_re_gem(fresh, tmp_path):
    ours = run(fresh(), tmp_path / "1", {"schedule": "dynamic", "replay": "re-gem", **MEMORY})
    control = run(fresh(), tmp_path / "2", {"schedule": "random-matched", **MEMORY})
    assert (control.evaluated, control.steps, ours.evaluated, ours.steps) == (24, 6, 24, 4)


def test_recovery_is_the_vanilla_models_and_leaves_the_learner_alone(fresh, vanilla):
    learner, (trained, folder) = fresh(), vanilla
    expected = 1 - trained.each(trained.objective.recovery, range(16))[:, 0]
    (folder / "recovery.json").unlink(missing_ok=True)
    assert Recovery(Method(vanilla=folder)).score(learner, range(16)) == pytest.approx(expected.tolist())
    assert expected.min() < 0.9
    assert same_weights(learner, fresh())


def test_early_stopping_keeps_the_best_weights(fresh, tmp_path, monkeypatch):
    losses, kept = iter([3, 1, 2, 1.5]), {}
    monkeypatch.setattr(Learner, "mean_loss", lambda *_: next(losses))
    learner, again = (fresh(epochs=9, patience=2, batch_size=16) for _ in range(2))
    options = {"dev": {"dev": learner.examples}}
    hook = lambda epoch: kept.update({epoch: checkpoint.copy_weights(learner.objective)})  # noqa: E731
    assert (run(learner, tmp_path, after_epoch=hook, **options).best_epoch, list(kept)) == (2, [1, 2, 3, 4])
    assert all(torch.equal(it, kept[2][name]) for name, it in learner.objective.named_parameters())
    run(again, tmp_path, **options)
    assert same_weights(learner, again)


def test_a_constant_rate_does_not_depend_on_the_number_of_epochs(fresh, tmp_path):
    short, long = (run(fresh(epochs=n, constant_rate=True), tmp_path / str(n)).losses for n in (1, 2))
    assert short == long[:4]


def test_a_late_nan_is_placed_and_never_reaches_the_checkpoint(fresh, tmp_path, monkeypatch):
    forward, factors = Sentence.forward, iter([1, 1, torch.nan, 1])
    monkeypatch.setattr(Sentence, "forward", lambda self, batch: forward(self, batch) * next(factors))
    monkeypatch.setattr(loop.Trainer, "_lag", lambda _: 25)  # as on a GPU
    with pytest.raises(TrainingError, match="not finite at step 3 of epoch 1"):
        run(fresh(checkpoint_every=2), tmp_path)
    state = torch.load(tmp_path / "checkpoint.pt")
    assert state["position"]["step"] == 2
    assert all(weight.isfinite().all() for weight in state["weights"].values())


def test_a_full_disk_leaves_the_last_checkpoint(fresh, tmp_path, monkeypatch):
    def half_save(_, path):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(TrainingError, match="free some disk space"):
        run(fresh(checkpoint_every=1), tmp_path, on_step=lambda *_: monkeypatch.setattr(torch, "save", half_save))
    monkeypatch.undo()
    assert torch.load(tmp_path / "checkpoint.pt")["position"]["step"] == 1
    assert not list(tmp_path.glob("*.partial"))
    assert run(fresh(), tmp_path).steps == 4
    assert {"recipe", "versions", "data_sha256"} <= json.loads((tmp_path / "run.json").read_text()).keys()


def test_the_docs_own_method_runs(fresh, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/curriculum.md").read_text("utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.syspath_prepend(tmp_path)
    learner, forward, seen = fresh(), Sentence.forward, []
    monkeypatch.setattr(Sentence, "forward", lambda self, batch: seen.append(batch) or forward(self, batch))
    method = {"difficulty": "mine:TargetLength", "schedule": "mine:HardFirst", "replay": "mine:Average", **MEMORY}
    assert run(learner, tmp_path / "run", method).evaluated == 24
    lengths = [len(example.target) for at in (0, 1, 2, 4) for example in seen[at]]
    assert lengths == sorted(lengths, reverse=True) != sorted(lengths)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"difficulty": "no_such_module:Class"}, "PYTHONPATH"),
        ({"schedule": "pathlib:Path"}, "not a schedule"),
        ({"rescore_every": 5}, "rescore_every does nothing"),
        ({"schedule": "sgcl-dynamic"}, "recovery"),
        ({"schedule": "fixed", "difficulty": "recovery"}, "method.vanilla"),
    ],
)
def test_a_method_that_cannot_work_is_refused(fresh, tmp_path, method, cause):
    with pytest.raises(TrainingError, match=cause):
        run(fresh(), tmp_path, method)


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_phrase_perplexity_is_that_of_the_phrases_own_tokens(fresh, family):
    learner = fresh(family)
    first, last = learner.examples[0], learner.examples[-1]
    learner, expected = replace(learner, examples=[first, last, replace(last, phrase=(0, 2))]), []
    for example in learner.examples:
        labels = [token if at in range(*example.phrase) else -100 for at, token in enumerate(example.target)]
        inputs = (example.source, [learner.objective.start, *example.target[:-1]], labels)
        tensors = zip(("input_ids", "decoder_input_ids", "labels"), inputs, strict=True)
        expected.append(
            learner.objective.backbone(**{key: torch.tensor([it]) for key, it in tensors}).loss.exp().item()
        )
    assert PhrasePerplexity(Method()).score(learner, range(3)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("settings", "sizes"), [({}, [4] * 4), ({"scoring_batch_size": 9}, [9, 7])])
def test_scoring_keeps_to_its_batch_size(fresh, settings, sizes):
    seen = []
    fresh(**settings).each(lambda batch: seen.append(len(batch)) or torch.zeros(len(batch)), range(16))
    assert seen == sizes


def test_auto_resumes_a_checkpoint_of_either_precision(fresh, tmp_path):
    run(fresh(), tmp_path)
    assert run(fresh(precision="auto", scoring_batch_size=8), tmp_path).steps == 4
    with pytest.raises(TrainingError, match="another recipe"):
        run(fresh(precision="bf16"), tmp_path)

"""The CUDA graph step. Without a GPU, a recorded graph is stood in for by running its work on the same buffers."""

import dataclasses
import logging

import pytest
import torch

from idiomsmith.lab.training import graphs
from idiomsmith.lab.training.gradients import Gradients
from idiomsmith.lab.training.team import Team

BATCHES = [([0, 1, 2, 3], None), ([7, 4, 9], [0.2, 1.0, 0.7]), (list(range(16)), None), ([5, 6, 8, 2], None)]


def assert_same_steps(ours, plain):
    for batch, weights in BATCHES:
        (loss, gradient), (expected_loss, expected) = ours.of(batch, weights, spare=True), plain.of(batch, weights)
        assert loss.item() == pytest.approx(expected_loss.item(), rel=1e-4)
        assert torch.allclose(gradient.cpu(), expected, atol=1e-4, rtol=1e-3)


def with_graphs(learner):
    gradients = Gradients(learner)
    gradients.graphs = graphs.Graphs(gradients.static_gradient, learner.team.device)
    return gradients


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_the_static_step_is_the_plain_step_and_shares_graphs(fresh, monkeypatch, family):
    recorded = []
    monkeypatch.setattr(graphs.Graphs, "record", lambda _, work: recorded.append(work) or work)
    assert_same_steps(with_graphs(fresh(family)), Gradients(fresh(family)))
    assert len(recorded) == 2


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_the_static_step_never_reads_a_value_from_the_device(fresh, family):
    learner = fresh(family, dropout=0.1)
    inputs = [it.to("meta") for it in learner.objective.static_inputs(learner.pick([0, 1, 2]), None)]
    loss = learner.objective.train().to("meta").static_loss(inputs)  # meta tensors have no values to read
    assert (loss.shape, loss.requires_grad) == ((), True)


def test_a_failed_capture_falls_back_to_the_plain_step(fresh, monkeypatch):
    def fail(*_):
        raise RuntimeError("operation not permitted when stream is capturing")

    warnings = []
    monkeypatch.setattr(graphs.Graphs, "record", fail)
    monkeypatch.setattr(logging.getLogger("idiomsmith"), "warning", lambda *given: warnings.append(given))
    assert_same_steps(with_graphs(fresh()), Gradients(fresh()))
    assert len(warnings) == 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("family", ["t5", "bart"])
def test_real_graphs_take_the_plain_step(fresh, family):
    learner = dataclasses.replace(fresh(family), team=Team(torch.device("cuda")))
    learner.objective.cuda()
    gradients = Gradients(learner)
    assert_same_steps(gradients, Gradients(fresh(family)))
    assert not gradients.graphs.failed

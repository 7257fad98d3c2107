import pytest
import torch

from idiomsmith.lab.experiments.curriculum import toy
from idiomsmith.lab.objectives import rewrites
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Training
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.team import Team


@pytest.fixture(scope="session")
def toys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    return {"data": toy.corpora(folder / "data"), **{name: toy.backbone(name, folder) for name in ("t5", "bart")}}


@pytest.fixture(scope="session")
def fresh(toys):
    """Makes an untrained whole-sentence model, with sixteen examples."""
    records = rewrites.SOURCES["magpie/fill"](toys["data"], "train")[:16]

    def make(family="t5", dropout=0.0, **training):
        objective = Sentence(toys[family], dropout)
        settings = Training(**{"batch_size": 4, "learning_rate": 5e-3, **training})
        return Learner(objective, [objective.encode(it) for it in records], settings, Team(torch.device("cpu")))

    return make

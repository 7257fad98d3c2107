"""The CoLA recipe, on a tiny model and synthetic sentences."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import tiny

from idiomsmith.errors import TrainingError
from idiomsmith.lab.metrics import networks
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.matthews import Matthews
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.recipe import Lora, read_recipe
from idiomsmith.lab.training.acceptability import Acceptability, cola
from idiomsmith.lab.training.run import train

RECIPE = Path(__file__).parents[3] / "recipes/cola.toml"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "cola").mkdir()
    parts = {
        "in_domain_train": tiny.SUBJECTS[2:],
        "in_domain_dev": tiny.SUBJECTS[:1],
        "out_of_domain_dev": tiny.SUBJECTS[1:2],
    }
    for name, subjects in parts.items():
        rows = (
            f"x\t1\t\t{who} {did}.\nx\t0\t*\t{who} when when {did}.\n" for who, did in product(subjects, tiny.IDIOMS)
        )
        (tmp_path / f"cola/{name}.tsv").write_text("".join(rows))
    return tmp_path


@pytest.mark.parametrize("lora", [None, Lora(rank=4)], ids=["all weights", "lora"])
def test_the_recipe_gives_a_classifier_that_gruen_reads(backbones, corpus, lora):
    recipe = read_recipe(RECIPE)
    quick = {"epochs": 12, "batch_size": 8, "learning_rate": 1e-2, "dropout": 0, "precision": "fp32"}
    changes = {"backbone": str(backbones["bert"]), "lora": lora, "training": recipe.training.model_copy(update=quick)}
    model = train(recipe.model_copy(update=changes), corpus, corpus / "run", "cpu")
    scores = json.loads((corpus / "run/scores.json").read_text())
    assert (scores["dev"]["matthews"], scores["test"]["matthews"], scores["test"]["interval"][1]) == (100, 100, 100)
    network, own = networks.classifier(MetricSettings(cola_model=str(model))), Acceptability(backbones["bert"], 0)
    assert network.model.config.id2label[1] == "acceptable"
    for sentence, label in cola(corpus, "test"):
        ((ids, _),) = network.windows(sentence)
        assert ids[0].tolist() == own.encode((sentence, label)).ids
        assert network.model(input_ids=ids).logits.argmax() == label


def test_a_row_that_is_not_colas_is_named(corpus):
    (corpus / "cola/in_domain_train.tsv").write_text("x\t1\t\tFine.\n\nsentence\tlabel\n")
    with pytest.raises(TrainingError, match=r"in_domain_train\.tsv:3 is not a row"):
        cola(corpus, "train")


def test_matthews_is_the_correlation_of_the_labels():
    def score(given, wanted):
        return Matthews(MetricSettings()).score([Item("", a, (b,)) for a, b in zip(given, wanted, strict=True)])

    given, wanted = "1110100110", "1100110111"
    assert score(given, wanted) == pytest.approx(100 * np.corrcoef(list(map(int, given)), list(map(int, wanted)))[0, 1])
    assert (score("01", "10"), score("11", "10")) == (-100, 0)

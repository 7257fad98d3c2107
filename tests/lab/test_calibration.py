import json
import shutil

import numpy as np
import pytest
import stubs

from idiomsmith import Idiomsmith, ModelError
from idiomsmith.lab.calibration.fitting import fit_tables
from idiomsmith.lab.calibration.lessons import Lessons
from idiomsmith.lab.calibration.regression import Choice, fit
from idiomsmith.models import calibration
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.manifest import SHIPPED, read_manifest

TEXT = "Ana spilled the beans about the party."


def verdicts(count, weight):
    random = np.random.default_rng(0)
    return [
        Choice.verdict({"bias": 1, "x": x, "never": 0}, random.random() < 1 / (1 + np.exp(1 - weight * x)))
        for x in random.normal(size=count)
    ]


def test_a_fit_finds_the_weights_and_keeps_those_that_the_labels_say_nothing_of():
    assert fit(verdicts(4000, 2), {"never": 3}) == pytest.approx({"bias": -1, "x": 2, "never": 3}, abs=0.15)


@pytest.mark.parametrize(("prior", "changes"), [(-1.0, True), (0.1, False)])
def test_a_ranking_changes_only_for_the_clearly_better(prior, changes):
    lessons = Lessons(None, None)
    lessons.rankings["rank"] = [Choice([{"x": 1}, {"x": 0}], [True, False])] * 100
    tables, _ = fit_tables(lessons, {"rank": {"x": prior}, "settings": {}})
    assert tables["rank"]["x"] > 0
    assert (tables["rank"]["x"] != prior) == changes


def test_the_threshold_rises_with_the_precision_asked_for():
    lessons = Lessons(None, None)
    lessons.verdicts["score"] = verdicts(1000, 2)
    low, high = (
        fit_tables(lessons, {"score": {}, "settings": {"precision": wanted, "min_score": 0}})[0]["settings"][
            "min_score"
        ]
        for wanted in (0.6, 0.85)
    )
    assert 0 < low < high < 1


def test_calibrating_a_folder_changes_its_scores_and_no_one_elses(cli, tiny_models, data, tmp_path, empty_cache):
    folder = shutil.copytree(tiny_models["detector"], tmp_path / "model")
    assert Bundle([folder]).weights("find").tables == calibration.uncalibrated()["find"]
    own = {"score": {"bias": 9.0}, "settings": {"min_score": 0.4}}
    (folder / calibration.FILE).write_text(calibration.to_json({"find": own}))
    before = Idiomsmith(folder).find(TEXT, all=True).idioms[0].score
    command = ("models", "calibrate", folder, "--data", data, "--verb", "find", "--limit", 60)
    assert json.loads(cli(*command).out)["score"]["labels"] == 60
    stored = calibration.stored(folder)
    assert (stored["find"]["settings"]["min_score"], stored["find"]["score"]["detector"] > 0) == (0.4, True)
    assert Idiomsmith(folder).find(TEXT, all=True).idioms[0].score != before
    assert Bundle([folder]).weights("simplify").tables == calibration.stored(SHIPPED)["simplify"]
    cli(*command)
    assert calibration.stored(folder) == stored
    assert "does not serve 'fill'" in cli(*command, "--verb", "fill").err


def test_the_shipped_weights_are_fitted_and_apply_to_the_shipped_networks_alone():
    assert calibration.stored(SHIPPED).keys() == calibration.uncalibrated().keys()
    assert Bundle().weights("simplify").tables != calibration.uncalibrated()["simplify"]
    assert Bundle(networks=stubs.NETWORKS).weights("simplify").tables == calibration.uncalibrated()["simplify"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "damaged"),
        ('{"format": 9}', "upgrade"),
        ('{"format": 1, "verbs": {"find": {"a": {"b": NaN}}}}', "damaged"),
    ],
)
def test_a_calibration_that_cannot_be_used(tiny_models, tmp_path, text, message):
    folder = shutil.copytree(tiny_models["detector"], tmp_path / "model")
    (folder / calibration.FILE).write_text(text)
    with pytest.raises(ModelError, match=message):
        Idiomsmith(folder)


def test_joining_takes_each_part_and_its_calibration_from_the_first_folder(cli, tiny_models, tmp_path):
    assert cli("models", "join", tiny_models["detector"], SHIPPED, "--out", tmp_path / "all").status == 0
    parts = read_manifest(tmp_path / "all")
    assert {part.name: part.hub is None for part in parts if part.name in tiny_models} == {
        "detector": True,
        "generator": False,
        "retriever": False,
    }
    assert {"find", "metaphor"} == calibration.stored(SHIPPED).keys() - calibration.stored(tmp_path / "all").keys()
    (tmp_path / "all/notes.txt").write_text("mine")
    assert "holds notes.txt" in cli("models", "join", SHIPPED, "--out", tmp_path / "all").err

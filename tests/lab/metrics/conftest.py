"""All the sentences, the WordNet and the models here are synthetic."""

import pytest

from idiomsmith.lab.metrics.items import make_items
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import load_metrics

LINES = {
    "source": ["Ana told the secret at the café.", "Omar got very angry, they say.", "We gave up after ten tries."],
    "output": ["Ana spilled the beans at the café.", "Omar hit a wall, they said.", "We gave up after ten tries."],
    "reference": [
        "Ana spilled the beans at the café.",
        "Omar hit the roof, they say.",
        "We threw in the towel after ten tries.",
    ],
    "second": ["Ana blabbed at the café.", "Omar hit the wall, they say.", "We called it a day after ten tries."],
}


@pytest.fixture
def lines():
    return LINES


@pytest.fixture
def files(tmp_path):
    for name, rows in LINES.items():
        (tmp_path / name).write_text("".join(row + "\n" for row in rows), "utf-8")
    return {name: tmp_path / name for name in LINES}


@pytest.fixture
def evaluate(cli, files):
    return lambda *more: cli("evaluate", *(f"--{key}={files[key]}" for key in ("source", "output", "reference")), *more)


@pytest.fixture
def metric():
    return lambda name, **settings: load_metrics([name], MetricSettings(**settings))[name]


@pytest.fixture
def score(metric):
    """One line's score."""

    def run(name, source, output, *references, **settings):
        return metric(name, **settings).score(make_items([source], [output], [[line] for line in references]))

    return run


@pytest.fixture
def no_wordnet(monkeypatch, tmp_path):
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr("idiomsmith.lab.metrics.wordnet.SYSTEM_FOLDER", tmp_path / "absent")

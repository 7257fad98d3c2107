import io
import os
import signal
import sys
from dataclasses import dataclass
from functools import partial

import pytest
import stubs
from hypothesis import settings

from idiomsmith import Idiomsmith
from idiomsmith.cli.main import main
from idiomsmith.lexicon.lexicon import Lexicon

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
os.environ["IDIOMSMITH_NO_CACHE"] = "1"  # tests share the converted models, but no findings
# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.load()


@pytest.fixture(scope="session")
def smith():
    """The six verbs over stub networks."""
    return Idiomsmith(networks=stubs.NETWORKS)


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b"", networks=None):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        status = main([str(argument) for argument in arguments], networks)
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def stub_cli(cli):
    """The command over stub networks."""
    return partial(cli, networks=stubs.NETWORKS)


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    import tiny

    return {name: tiny.backbone(name, tmp_path_factory.mktemp(name)) for name in tiny.FAMILIES}


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    import tiny

    return tiny.corpora(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def tiny_models(backbones, data, tmp_path_factory):
    """A model folder for each part, trained on the synthetic corpora. Together they serve all six verbs."""
    import tiny

    from idiomsmith.lab.training.run import train

    recipes = [
        tiny.recipe(
            backbones["t5"], ["magpie/fill", "mermaid/metaphor", "pie/simplify", "pie/idiomize"], {"epochs": 12}
        ),
        tiny.recipe(backbones["bert"], ["magpie/find", "mermaid/metaphor"], {"epochs": 8}, part="detector"),
        tiny.recipe(
            backbones["bert"], ["pie/idiomize", "pie/explain", "mermaid/metaphor"], {"epochs": 8}, part="retriever"
        ),
    ]
    return {recipe.part: train(recipe, data, tmp_path_factory.mktemp(recipe.part)) for recipe in recipes}


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IDIOMSMITH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"

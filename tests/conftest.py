import io
import sys
from dataclasses import dataclass

import pytest
import stubs
from hypothesis import settings

from idiomsmith import api
from idiomsmith.cli.main import main
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models.bundle import Bundle

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


class StubBundle(Bundle):
    def generator(self, verb):
        return stubs.Generator()

    def detector(self, verb="find"):
        return stubs.Detector()

    def retriever(self, verb="idiomize"):
        return stubs.Retriever()


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.load()


@pytest.fixture(scope="session")
def smith():
    """`find`, `explain` and `simplify` over stub networks."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "Bundle", StubBundle)
        return api.Idiomsmith()


@pytest.fixture
def stub_models(monkeypatch):
    """Every `Idiomsmith` made during the test gets stub networks."""
    monkeypatch.setattr(api, "Bundle", StubBundle)


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path, monkeypatch, empty_cache):
    """Works in a copy of the files that release 0.1 wrote."""
    folder = shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")
    monkeypatch.chdir(folder)
    return folder

import pytest

from idiomsmith.editor import Editor


@pytest.fixture(scope="session")
def editor(smith):
    return Editor(smith=smith)

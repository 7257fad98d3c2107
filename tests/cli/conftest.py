import os
import shlex
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(cli, stub_models):
    return cli


@pytest.fixture
def save():
    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """For real processes: `idiomsmith` is on the path with stub networks, and so is `import stubbed`."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "stubbed.py").write_text(
        "import conftest\n"
        "from idiomsmith import api\n"
        "from idiomsmith.cli.main import main\n"
        "api.Bundle = conftest.StubBundle\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit(main())\n"
    )
    (folder / "idiomsmith").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m stubbed "$@"\n')
    (folder / "idiomsmith").chmod(0o755)
    paths = {"PATH": [folder, os.environ["PATH"]], "PYTHONPATH": [folder, Path(__file__).parents[1]]}
    return os.environ | {name: os.pathsep.join(map(str, parts)) for name, parts in paths.items()} | {"TERM": "xterm"}

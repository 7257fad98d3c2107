import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import stubs


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(cli):
    return partial(cli, networks=stubs.NETWORKS)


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
        "import stubs\n"
        "from idiomsmith.cli.main import main\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit(main(networks=stubs.NETWORKS))\n"
    )
    (folder / "idiomsmith").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m stubbed "$@"\n')
    (folder / "idiomsmith").chmod(0o755)
    tests = Path(__file__).parents[1]
    paths = {"PATH": [folder, os.environ["PATH"]], "PYTHONPATH": [folder, tests, tests.parent / "src"]}
    return os.environ | {name: os.pathsep.join(map(str, parts)) for name, parts in paths.items()} | {"TERM": "xterm"}


@pytest.fixture
def git():
    """Runs git in a new repository here, whatever the user's own configuration says."""

    def run(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", *identity, *map(str, arguments)], env=alone, check=True, capture_output=True)

    run("init", "--initial-branch=main")
    return run

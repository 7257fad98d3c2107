"""The command, and the guide's commands."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from idiomsmith.cli import extras
from idiomsmith.web import server

TESTS = Path(__file__).parents[1]
WITH_STUBS = """
import sys
from web import rig
from idiomsmith import api
from idiomsmith.cli.main import main
api.Idiomsmith = rig.Smith
sys.exit(main())
"""


@pytest.mark.skipif(not shutil.which("curl") or os.name == "nt", reason="the guide needs curl and a POSIX shell")
def test_the_guides_commands():
    guide = (TESTS.parent / "docs" / "web.md").read_text("utf-8")
    blocks = re.findall(r"^```sh\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    start, *requests = "".join(blocks).replace("\\\n", "").splitlines()
    program, *arguments = shlex.split(start)
    assert program == "idiomsmith" and requests
    command = [sys.executable, "-c", WITH_STUBS, *arguments, "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(TESTS), "no_proxy": "*"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            banner = next(line for line in process.stderr if line.startswith("Serving at"))
            url = re.search(r"http://127\.0\.0\.1:\d+", banner)[0]
            for request in requests:
                assert request.count("http://127.0.0.1:8765") == request.count("://") == 1
                line = request.replace("http://127.0.0.1:8765", url)
                answer = json.loads(subprocess.check_output(line, shell=True, env=environment, timeout=20))
                assert any(answer.get(field) for field in ("edits", "idioms", "entries", "status")), request
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[1].strip() == ""
        finally:
            process.kill()


def test_a_busy_port(cli):
    with server.listen("127.0.0.1", 0) as taken:
        ran = cli("serve", "--port", taken.getsockname()[1])
    assert (ran.status, ran.err.count("\n"), "--port" in ran.err) == (2, 1, True)


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    ran = cli("serve")
    assert (ran.status, "[web]" in ran.err) == (2, True)

"""The command."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient
from web import rig

from idiomsmith.cli import extras
from idiomsmith.web import server

TESTS = Path(__file__).parents[1]
WITH_STUBS = """
import sys
from web import rig
from idiomsmith import api
from idiomsmith.cli.main import main
api.Idiomsmith = lambda *_, **__: rig.Smith()
sys.exit(main())
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_it_starts_answers_and_stops_quietly():
    command = [sys.executable, "-c", WITH_STUBS, "serve", "--port", "0"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), *sys.path])}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            banner = next(line for line in process.stderr if line.startswith("Serving at"))
            url = re.search(r"http://127\.0\.0\.1:\d+", banner)[0]
            assert httpx.post(f"{url}/v1/find", json={"text": "top-notch"}, trust_env=False, timeout=20).json()[
                "idioms"
            ]
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[1].strip() == ""
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("flags", "is_loopback", "statuses"),
    [
        ([], True, [200, 403, 403]),
        (["--allow-host", "https://Proxy.example:8443/"], True, [200, 200, 403]),
        ([], False, [200, 200, 200]),
        (["--allow-host", "proxy.example"], False, [200, 200, 403]),
    ],
)
def test_which_host_names_are_served(cli, monkeypatch, flags, is_loopback, statuses):
    apps = []
    monkeypatch.setattr("idiomsmith.api.Idiomsmith", lambda *_, **__: rig.Smith())
    monkeypatch.setattr(server, "is_loopback", lambda _: is_loopback)
    monkeypatch.setattr(server, "create", lambda app: SimpleNamespace(run=lambda _: apps.append(app)))
    assert cli("serve", "--port", 0, "--no-browser", *flags).status == 0
    client, names = TestClient(apps[0]), ["localhost:8765", "proxy.example", "elsewhere.example"]
    assert [client.get("/health", headers={"Host": name}).status_code for name in names] == statuses


def test_a_host_name_that_is_none(cli):
    ran = cli("serve", "--allow-host", "*.example.org")
    assert (ran.status, "no host name" in ran.err) == (2, True)


def test_a_busy_port(cli):
    with server.listen("127.0.0.1", 0) as taken:
        ran = cli("serve", "--port", taken.getsockname()[1])
    assert (ran.status, ran.err.count("\n"), "--port" in ran.err) == (2, 1, True)


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    ran = cli("serve")
    assert (ran.status, "[web]" in ran.err) == (2, True)

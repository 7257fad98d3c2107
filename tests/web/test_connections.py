"""Which hosts are served, and how long a client may keep the server waiting."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from web import rig

from idiomsmith.web.hosts import Hosts
from idiomsmith.web.limits import Limits

HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
SMITH = rig.Smith()


@pytest.fixture(scope="module")
def impatient():
    with rig.serving(SMITH, Limits(body_seconds=0.1, header_seconds=0.5), Hosts(["proxy.example"])) as client:
        yield client


@pytest.fixture
def connection(impatient):
    with socket.create_connection((impatient.base_url.host, impatient.base_url.port), timeout=4) as connection:
        yield connection


@pytest.mark.parametrize("name", ["localhost", "LOCALHOST.:80", "app.localhost", "[::1]:8765", "Proxy.example:443"])
def test_own_and_allowed_names_are_served(name):
    assert Hosts(["proxy.example"]).admits(name)


@pytest.mark.parametrize("name", ["elsewhere.example", "localhost.example", "127.0.0.1.example", "[", ""])
def test_other_names_are_refused(impatient, name):
    response = impatient.get("/", headers={"Host": name, "Connection": "close"})
    assert (response.status_code, "--allow-host" in response.json()["detail"]) == (403, True)


def test_a_body_that_never_arrives(connection):
    connection.sendall(b"POST /v1/find HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
    assert connection.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize("sent", [b"", HEALTH[:-2], HEALTH, HEALTH + HEALTH[:-2]])
def test_an_idle_or_half_sent_connection_is_closed(connection, sent):
    connection.sendall(sent)
    received = b"".join(iter(lambda: connection.recv(9999), b""))
    assert received.count(b"200 OK") == sent.count(HEALTH)


def test_headers_that_trickle_in_are_cut_off(connection):
    deadline = time.monotonic() + 4
    with suppress(ConnectionError):
        connection.sendall(HEALTH[:-2] + b"Slow: ")
        while time.monotonic() < deadline:
            connection.sendall(b"x")
            time.sleep(0.05)
    assert time.monotonic() < deadline


def test_a_slow_answer_is_not_cut_off(impatient):
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(impatient.post, "/v1/find", json={"text": "We wait to break the ice."})
        assert SMITH.gate.held.wait(20)
        time.sleep(0.7)
        SMITH.gate.released.set()
        assert answer.result().json()["idioms"]

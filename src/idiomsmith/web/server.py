"""Listening, and running the application under Uvicorn."""

import errno
import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from idiomsmith.api import Idiomsmith
from idiomsmith.errors import InputError

_WARM_UP = {
    "explain": "She threw in the towel and called it a day.",
    "simplify": "She threw in the towel.",
    "idiomize": "She [[gave up]].",
    "fill": "She ___.",
    "metaphor": "She [[ran]] home.",
}


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use; choose another with --port, or any free one with --port 0"
            ) from error
        raise InputError(f"cannot listen on {host}, port {port} ({error.strerror}); check --host and --port") from error


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def warm_up(smith: Idiomsmith) -> None:
    """Load every model and table now, so that a failure stops the command and no request waits for a download."""
    for verb, text in _WARM_UP.items():
        getattr(smith, verb)(text)


def create(app: FastAPI) -> uvicorn.Server:
    """Uvicorn's own logs are off: they would hold query strings and the messages of exceptions."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        log_level="critical",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)

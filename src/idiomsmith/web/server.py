"""Listening, and running the application under Uvicorn."""

import asyncio
import errno
import ipaddress
import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from idiomsmith.api import Idiomsmith
from idiomsmith.errors import InputError
from idiomsmith.web.limits import Limits

_WARM_UP = {
    "explain": "She threw in the towel and called it a day.",
    "simplify": "She threw in the towel.",
    "idiomize": "She [[gave up]].",
    "fill": "She ___.",
    "metaphor": "She [[ran]] home.",
}


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or an error that names the flag to change."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use; choose another with --port, or any free one with --port 0"
            ) from error
        raise InputError(f"cannot listen on {host}, port {port} ({error.strerror}); check --host and --port") from error


def is_loopback(listener: socket.socket) -> bool:
    """Whether only this computer can connect."""
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url(listener: socket.socket) -> str:
    """The address to open on this computer."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def warm_up(smith: Idiomsmith) -> None:
    """Load every model and table now, so that a failure stops the command and no request waits for a download."""
    for verb, text in _WARM_UP.items():
        getattr(smith, verb)(text)


def _impatient(seconds: float) -> type[H11Protocol]:
    """Uvicorn times a connection only after an answer, and only until the next byte. This times a request's head."""

    class Impatient(H11Protocol):
        _timer: asyncio.TimerHandle

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._timer = self.loop.call_later(seconds, self._close_if_idle)

        def on_response_complete(self) -> None:
            self._timer.cancel()
            self._timer = self.loop.call_later(seconds, self._close_if_idle)
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._timer.cancel()
            super().connection_lost(exc)

        def _close_if_idle(self) -> None:
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()

    return Impatient


def create(app: FastAPI, limits: Limits | None = None) -> uvicorn.Server:
    """Uvicorn's own logs are off: they would hold query strings and the messages of exceptions."""
    config = uvicorn.Config(
        app,
        http=_impatient((limits or Limits()).header_seconds),
        access_log=False,
        log_config=None,
        log_level="critical",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)

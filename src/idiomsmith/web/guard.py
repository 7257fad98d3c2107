"""What every request passes through: a check of its host and its size, security headers, and a last catch."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from idiomsmith.web.hosts import Hosts
from idiomsmith.web.limits import Limits
from idiomsmith.web.responses import failure, problem

UPLOADS = "/page/file/"  # the routes whose bodies hold a file
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Guard:
    """Middleware. With no `hosts`, a request may name any host."""

    def __init__(self, app: ASGIApp, limits: Limits, hosts: Hosts | None) -> None:
        self._app, self._limits, self._hosts = app, limits, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False
        unread: list[Message] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_secured(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            request = Request(scope, receive)
            if self._hosts and not self._hosts.admits(request.headers.get("host")):
                raise HTTPException(403, "the server does not answer to that host name; name it with --allow-host")
            unread.append({"type": "http.request", "body": await self._read(request)})
            return await self._app(scope, replay, send_secured)
        except ClientDisconnect:
            return None
        except HTTPException as refusal:
            response = problem(refusal.status_code, refusal.detail)
        except asyncio.CancelledError:
            response = problem(503, "the server is stopping; try again once it is back", {"Retry-After": "10"})
        except Exception as error:
            response = failure(error)
        if not started:
            await response(scope, receive, send_secured)

    async def _read(self, request: Request) -> bytes:
        most = self._limits.upload_bytes if request.scope["path"].startswith(UPLOADS) else self._limits.body_bytes
        seconds = self._limits.body_seconds
        too_large = f"the request is over the limit of {most:,} bytes; send the text in parts"
        if int(request.headers.get("content-length", 0)) > most:
            raise HTTPException(413, too_large)
        body = bytearray()
        try:
            async with asyncio.timeout(seconds):
                async for chunk in request.stream():  # a chunked body states no length
                    body += chunk
                    if len(body) > most:
                        raise HTTPException(413, too_large)
        except TimeoutError:
            raise HTTPException(408, f"the body took over {seconds:g} seconds to arrive; send it again") from None
        # Another site's page can post a form here, but not JSON.
        if body and request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "the body is not declared as JSON; send the header Content-Type: application/json")
        return bytes(body)

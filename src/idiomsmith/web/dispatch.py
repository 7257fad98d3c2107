"""Taking a request to a worker, and waiting for its answer."""

import asyncio
import queue
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from idiomsmith.editor import Editor
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.web.limits import Limits
from idiomsmith.web.worker import Worker

_RETRY_SECONDS = {"short": 2, "long": 10}


class Dispatcher:
    """A verb cannot be paused, so long texts have a queue of their own and never hold up short ones."""

    def __init__(self, editor: Editor, limits: Limits) -> None:
        self._editor, self._limits = editor, limits
        self.workers = {"short": Worker(limits.short_queue), "long": Worker(limits.long_queue)}

    @asynccontextmanager
    async def running(self, _app: object) -> AsyncIterator[None]:
        for worker in self.workers.values():
            worker.start()
        yield
        for worker in self.workers.values():
            worker.stop()

    async def ask(self, request: Request, verb: str, text: str, options: dict[str, Any]) -> Findings | Rewrite:
        lane = "short" if await run_in_threadpool(self._limits.is_short, verb, text) else "long"
        work = partial(self._editor.run, self._editor.options(verb, **options), text)
        try:
            answer = asyncio.wrap_future(self.workers[lane].submit(work))
        except queue.Full:
            seconds = _RETRY_SECONDS[lane]
            raise HTTPException(
                503, f"the server is busy; try again in {seconds} seconds", {"Retry-After": str(seconds)}
            ) from None
        hang_up = asyncio.ensure_future(request.receive())  # the body has been read, so only a disconnect can come
        try:
            await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise HTTPException(499, "the client went away")
            result = answer.result()
            return result.rewrite if isinstance(result, Revision) else result
        finally:
            answer.cancel()
            hang_up.cancel()

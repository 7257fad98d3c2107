"""Taking work to a worker, and waiting for its answer."""

import asyncio
import queue
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from idiomsmith.editor import Editor
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.verbs.options import Options
from idiomsmith.web.limits import Limits
from idiomsmith.web.worker import Worker

Answer = TypeVar("Answer")


class Dispatcher:
    """A verb cannot be paused, so costly work has a queue of its own and never holds up quick work.

    Quick work that comes alone gets all the cores, which answers soonest. Under load each core takes a request of its
    own, which answers the most.
    """

    def __init__(self, editor: Editor, limits: Limits) -> None:
        self.editor, self.limits = editor, limits
        self._lone, self._short = Worker(1), Worker(limits.short_queue, lanes=True)
        self._long = Worker(limits.long_queue)
        self._workers = (self._lone, self._short, self._long)

    @property
    def waiting(self) -> int:
        """How many requests are in the queues."""
        return sum(worker.waiting for worker in self._workers)

    @asynccontextmanager
    async def running(self, _app: object) -> AsyncIterator[None]:
        """The application's lifespan."""
        for worker in self._workers:
            worker.start()
        try:
            yield
        finally:
            for worker in self._workers:
                worker.stop()

    async def ask(self, request: Request, options: Options, text: str) -> Findings | Rewrite:
        """A verb's answer. A request beyond the limits is refused."""
        is_short = await self.is_short(options, text)
        result = await while_connected(request, self.start(lambda: self.editor.run(options, text), is_short))
        return result.rewrite if isinstance(result, Revision) else result

    async def is_short(self, options: Options, text: str) -> bool:
        """Whether a verb will be quick on a text. A request beyond the limits is refused."""

        def weigh() -> bool:
            self.limits.check(options, text)
            return self.limits.is_short(self.editor.smith.lexicon, options, text)

        return await run_in_threadpool(weigh)

    def start(self, work: Callable[[], Answer], is_short: bool) -> asyncio.Future[Answer]:
        """Queue some work. Cancelling the future takes it off the queue."""
        quick = self._lone if self._lone.is_idle and self._short.is_idle else self._short
        try:
            return asyncio.wrap_future((quick if is_short else self._long).submit(work))
        except queue.Full:
            seconds = 2 if is_short else 10
            raise HTTPException(
                503, f"the server is busy; try again in {seconds} seconds", {"Retry-After": str(seconds)}
            ) from None


async def while_connected(request: Request, answer: asyncio.Future[Answer]) -> Answer:
    """The answer, unless the client hangs up first."""
    # The body has been read, so only a disconnect can come.
    hang_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise HTTPException(499, "the client went away")
        return answer.result()
    finally:
        answer.cancel()
        hang_up.cancel()

"""Slow work off the protocol's thread, with the editor told of any download that it starts."""

import asyncio
import logging
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

Result = TypeVar("Result")
_TICK = 0.2  # seconds between looks at the work's notices
_thread = threading.local()


class Notices(logging.Handler):
    """Hands what the package logs to the lane on whose thread it was logged."""

    def emit(self, record: logging.LogRecord) -> None:
        getattr(_thread, "notices", []).append(record)


class Lane:
    """One thread, whose jobs run in order. A job that logs a notice is taken to be preparing a model."""

    def __init__(self, server: LanguageServer) -> None:
        self._server, self._pool = server, ThreadPoolExecutor(1)
        self._progress: str | None = None  # the token of what the editor shows
        self.is_preparing = False

    async def run(self, work: Callable[[], Result]) -> Result:
        """The result of `work`."""
        notices: list[logging.LogRecord] = []

        def job() -> Result:
            _thread.notices = notices
            return work()

        future = asyncio.get_running_loop().run_in_executor(self._pool, job)
        doing = None
        while not future.done():
            await asyncio.wait([future], timeout=_TICK)
            while notices:
                if (record := notices.pop(0)).levelno >= logging.WARNING:
                    self._say(record.getMessage(), types.MessageType.Warning)
                else:
                    await self._announce(doing := record.getMessage())
            if doing and self._progress and (megabytes := _arrived() // 10**6):
                self._report(f"{doing} ({megabytes} MB so far)")
        if doing:
            self._finish()
        return future.result()

    async def unless_preparing(self, task: "asyncio.Task[Result]") -> Result | None:
        """The task's result, or None as soon as a model must be prepared for it. The task goes on either way."""
        while not (task.done() or self.is_preparing):
            await asyncio.wait([task], timeout=_TICK)
        return task.result() if task.done() else None

    async def _announce(self, message: str) -> None:
        is_first, self.is_preparing = not self.is_preparing, True
        window = self._server.client_capabilities.window
        if is_first and window and window.work_done_progress:
            with suppress(JsonRpcException):
                await self._server.work_done_progress.create_async(token := str(uuid.uuid4()))
                self._server.work_done_progress.begin(token, types.WorkDoneProgressBegin("Preparing a model"))
                self._progress = token
        if self._progress:
            self._report(message)
        else:
            self._say(message, types.MessageType.Info)

    def _report(self, message: str) -> None:
        self._server.work_done_progress.report(str(self._progress), types.WorkDoneProgressReport(message=message))

    def _finish(self) -> None:
        if self._progress:
            self._server.work_done_progress.end(self._progress, types.WorkDoneProgressEnd())
        self._progress, self.is_preparing = None, False

    def _say(self, message: str, kind: types.MessageType) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, message))


def _arrived() -> int:
    """The bytes of the largest file that the Hub's client is still fetching."""
    from huggingface_hub.constants import HF_HUB_CACHE

    with suppress(OSError):  # a file is renamed when it is complete
        return max((it.stat().st_size for it in Path(HF_HUB_CACHE).glob("*/blobs/*.incomplete")), default=0)
    return 0

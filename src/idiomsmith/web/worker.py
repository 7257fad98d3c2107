"""A thread that drains a bounded queue, oldest job first."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class _Job:
    work: Callable[[], Any]
    answer: Future[Any] = field(default_factory=Future)


class Worker:
    """A job that fails does so alone."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._stopping = False
        self._thread = threading.Thread(target=self._drain, name="idiomsmith-worker", daemon=True)

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(not job.answer.cancelled() for job in self._jobs)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(timeout=2)

    def submit(self, work: Callable[[], Any]) -> Future[Any]:
        """Raises `queue.Full`. A job that is cancelled before its turn is never run, and gives up its place."""
        job = _Job(work)
        with self._changed:
            self._jobs = deque(other for other in self._jobs if not other.answer.cancelled())
            if len(self._jobs) >= self._capacity:
                raise queue.Full
            self._jobs.append(job)
            self._changed.notify()
        return job.answer

    def _drain(self) -> None:
        while job := self._next():
            if not job.answer.set_running_or_notify_cancel():
                continue
            try:
                job.answer.set_result(job.work())
            except BaseException as error:  # a panic in a Rust extension is no `Exception`
                job.answer.set_exception(error if isinstance(error, Exception) else RuntimeError(type(error).__name__))

    def _next(self) -> _Job | None:
        """The oldest job. None once the worker is stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._stopping)
            return None if self._stopping else self._jobs.popleft()

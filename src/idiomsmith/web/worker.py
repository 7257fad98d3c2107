"""A thread that drains a bounded queue in batches."""

import queue
import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from idiomsmith.api import Idiomsmith

_BATCH = 16


@dataclass(frozen=True)
class _Job:
    verb: str
    text: str
    options: dict[str, Any]
    answer: Future[Any] = field(default_factory=Future)


class Worker:
    """The engine reads each sequence by itself, so an answer does not depend on the others in its batch."""

    def __init__(self, smith: Idiomsmith, capacity: int) -> None:
        self._smith, self._capacity = smith, capacity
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

    def submit(self, verb: str, text: str, options: dict[str, Any]) -> Future[Any]:
        """Raises `queue.Full`. A job that is cancelled before its turn is never run, and gives up its place."""
        job = _Job(verb, text, options)
        with self._changed:
            self._jobs = deque(other for other in self._jobs if not other.answer.cancelled())
            if len(self._jobs) >= self._capacity:
                raise queue.Full
            self._jobs.append(job)
            self._changed.notify()
        return job.answer

    def _drain(self) -> None:
        while batch := self._next_batch():
            while batch:
                self._run(batch)

    def _next_batch(self) -> deque[_Job]:
        """The oldest job, and those that ask for the same verb and options. Empty once the worker is stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._stopping)
            if self._stopping:
                return deque()
            first = self._jobs[0]
            alike = [job for job in self._jobs if (job.verb, job.options) == (first.verb, first.options)][:_BATCH]
            for job in alike:
                self._jobs.remove(job)
            return deque(alike)

    def _run(self, batch: deque[_Job]) -> None:
        """Answer jobs from the front of `batch`, up to the first that fails or was cancelled."""
        texts = iter([job.text for job in batch])  # a list would go to lanes, and open a second copy of each model
        results = self._smith.batch(batch[0].verb, texts, **batch[0].options)
        while batch:
            answer = batch.popleft().answer
            if not answer.set_running_or_notify_cancel():
                return
            try:
                answer.set_result(next(results))
            except BaseException as error:  # a panic in a Rust extension is no `Exception`
                answer.set_exception(error if isinstance(error, Exception) else RuntimeError(type(error).__name__))
                return

"""A bounded queue, and the threads that drain it, oldest job first."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from idiomsmith.lanes import MOST_LANES, in_lanes


@dataclass(frozen=True)
class _Job:
    work: Callable[[], Any]
    answer: Future[Any] = field(default_factory=Future)


class Worker:
    """One job at a time on all the cores or, with `lanes`, a job on each core. A job that fails does so alone."""

    def __init__(self, capacity: int, lanes: bool = False) -> None:
        self._capacity = capacity
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._stopping = False
        self._running = 0
        target = self._drain_in_lanes if lanes else self._drain
        self._thread = threading.Thread(target=target, name="idiomsmith-worker", daemon=True)

    @property
    def waiting(self) -> int:
        """How many jobs have yet to start."""
        with self._changed:
            return sum(not job.answer.cancelled() for job in self._jobs)

    @property
    def is_idle(self) -> bool:
        """Whether no job runs or waits."""
        with self._changed:
            return not (self._running or self.waiting)

    def start(self) -> None:
        """Begin to take jobs."""
        self._thread.start()

    def stop(self) -> None:
        """Take no more jobs, and wait briefly for those that run."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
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

    def _drain_in_lanes(self) -> None:
        """Each lane drains the queue until the worker stops. Where there are fewer cores, the rest then end at once."""
        list(in_lanes(lambda _: self._drain(), range(MOST_LANES), at_hand=lambda: True))

    def _drain(self) -> None:
        while job := self._next():
            settle = _outcome(job)
            with self._changed:
                self._running -= 1
            settle()  # only now, so that whoever gets the answer finds the worker idle

    def _next(self) -> _Job | None:
        """The oldest job that is still wanted. None once the worker is stopped."""
        with self._changed:
            while self._changed.wait_for(lambda: self._jobs or self._stopping) and not self._stopping:
                if (job := self._jobs.popleft()).answer.set_running_or_notify_cancel():
                    self._running += 1
                    return job
            return None


def _outcome(job: _Job) -> Callable[[], None]:
    """Do the work, and return the call that reports how it went."""
    try:
        return partial(job.answer.set_result, job.work())
    except BaseException as error:  # a panic in a Rust extension is no `Exception`
        failure = error if isinstance(error, Exception) else RuntimeError(type(error).__name__)
        return partial(job.answer.set_exception, failure)

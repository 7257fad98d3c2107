"""Working on several texts at once, one to a core. That is faster than dividing each small product among the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from idiomsmith.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_LANES = 8  # more would only wait for the interpreter's lock
_AHEAD = 4  # items in hand for each lane, so that a slow one does not idle the others
_thread = threading.local()


def threads() -> int:
    """0 lets the engine take every physical core, which it does even in a process that is confined to fewer."""
    if given := os.environ.get("IDIOMSMITH_THREADS", "").strip():
        if not given.isdecimal():
            raise InputError(f"IDIOMSMITH_THREADS is {given!r}; set it to a whole number, or unset it")
        return int(given)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    return allowed if allowed < (os.cpu_count() or 0) else 0


def is_lane() -> bool:
    return hasattr(_thread, "lane")


def in_lanes(
    work: Callable[[Item], Result], items: Iterable[Item], at_hand: Callable[[], bool]
) -> Generator[Result, None, None]:
    """`map`, with its order and its errors. It reads ahead only while `at_hand` says that a read will not block."""
    lanes = min(MOST_LANES, threads() or os.cpu_count() or 1)
    pool = ThreadPoolExecutor(lanes, "idiomsmith-lane", lambda: setattr(_thread, "lane", True))
    pending: deque[Future[Result]] = deque()
    source = iter(items)
    try:
        while True:
            try:
                item = next(source)
            except Exception as end:  # what was read before a fault is still owed
                yield from (future.result() for future in pending)
                if isinstance(end, StopIteration):
                    return
                raise
            more = lanes > 1 and at_hand()
            if not (more or pending):
                yield work(item)
                continue
            pending.append(pool.submit(work, item))
            while len(pending) > _AHEAD * lanes * more:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)

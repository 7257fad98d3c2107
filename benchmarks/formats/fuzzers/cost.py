"""Whether the cost of reading grows faster than the size."""

import time
from collections.abc import Callable, Sequence
from random import Random

from idiomsmith.formats.document import Document


def check(name: str, read: Callable[[str], object], head: str, choose: Random, noise: Sequence[str]) -> None:
    """Read `head` with a random snippet many times behind it, and print both if that is slow."""
    unit = "".join(choose.choices(noise, k=choose.randint(1, 4)))

    def seconds(count: int) -> float:
        start = time.process_time()
        read(head + unit * count)
        return time.process_time() - start

    def is_slow(count: int) -> bool:
        large = seconds(count * 10)
        return large > 0.03 and large > 35 * seconds(count)

    if is_slow(300) and is_slow(600):
        print(f"{name}: more than linear: {head!r} + {unit!r} * n", flush=True)


def read_document(syntax: str, source: str) -> None:
    """Its prose and its comments."""
    document = Document(source, syntax)
    document.is_silenced(0, 1)
    sum(1 for _ in document.passages())

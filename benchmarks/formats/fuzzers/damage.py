"""Random damage to a file's text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random


def damaged(source: str, choose: Random, noise: Sequence[str], most: int = 8, after: str | None = None) -> str:
    """With noise put in, and stretches cut or copied. Most of it comes behind a match of `after`, if that is given."""
    for _ in range(choose.randint(1, most)):
        at, other = choose.randrange(len(source) + 1), choose.randrange(len(source) + 1)
        cut = choose.choice([0, 0, 1, 5])
        if after and choose.random() < 0.7:
            at, cut = choose.choice([0, *(found.end() for found in re.finditer(after, source))]), 0
        new = choose.choice([choose.choice(noise)] * 3 + ["", source[other : other + 30]])
        source = source[:at] + new + source[at + cut :]
    return source


@contextmanager
def showing(source: str) -> Iterator[None]:
    """Adds the file to any exception, so that a fault can be repeated."""
    try:
        yield
    except Exception as error:
        error.add_note(repr(source))
        raise

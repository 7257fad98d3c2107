"""Where results go as they come, and the progress bar beside them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from idiomsmith.files import replacing
from idiomsmith.text.controls import visible
from idiomsmith.text.decoding import Decoder, encode

Write = Callable[[str], object]


@contextmanager
def writer(path: Path | None, like: Decoder | None) -> Iterator[Write]:
    """Standard output gets UTF-8 at once. A file gets the encoding of `like`, if any, and appears when complete."""
    if path is None:
        yield to_stdout
        return
    with replacing(path) as file:
        file.write(like.mark if like else b"")
        yield lambda text: file.write(encode(text, like.encoding if like else "utf-8"))


def to_stdout(text: str) -> None:
    """A pipe gets the text exactly, and a terminal gets signs for its control characters."""
    sys.stdout.buffer.write(encode(visible(text, lines=True) if sys.stdout.isatty() else text, "utf-8"))
    sys.stdout.buffer.flush()


def hang_up() -> None:
    """The reader of standard output has gone, so keep Python from flushing to it at exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def progress(total: int | None, wanted: bool) -> Iterator[Callable[[int, int], object]]:
    """Yield a function that takes the bytes and the lines done. The size of a pipe is unknown."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task("starting", total=total)
        yield lambda size, line: bar.update(task, completed=size, description=f"line {line:,}")
        bar.update(task, total=1, completed=1)

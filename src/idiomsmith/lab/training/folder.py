"""A run's folder: its lock, and writing into it."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from idiomsmith.errors import TrainingError
from idiomsmith.files import staged

_ONLY_SPEED = {"checkpoint_every", "cuda_graphs", "scoring_batch_size"}


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep other processes out. The holder may take the lock again."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out.resolve() / ".lock", timeout=0, is_singleton=True)
    try:
        lock.acquire()
    except Timeout as error:
        raise TrainingError(f"another process is training in {out}; wait for it, or choose a new --out") from error
    try:
        for draft in out.glob(".checkpoint.pt.*.partial"):  # left by a process that was killed while saving
            shutil.rmtree(draft, ignore_errors=True)
        yield
    finally:
        lock.release()


def digest(examples: Sequence[Any]) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()


def agrees(stored: Any, wanted: Any) -> bool:
    """Whether a run that was started with the `stored` settings may go on with the `wanted` ones. Both are JSON.

    A setting that is absent is one that is unset, and `precision = "auto"` takes a run of any precision.
    """
    if isinstance(stored, list) and isinstance(wanted, list):
        return len(stored) == len(wanted) and all(map(agrees, stored, wanted))
    if isinstance(stored, dict) and isinstance(wanted, dict):
        free = _ONLY_SPEED | ({"precision"} if wanted.get("precision") == "auto" else set())
        return all(agrees(stored.get(key), wanted.get(key)) for key in {*stored, *wanted} - free)
    return stored == wanted


def write_text(path: Path, text: str) -> None:
    with writing(path), staged(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")


def write_json(path: Path, document: Any) -> None:
    write_text(path, json.dumps(document, indent=1) + "\n")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TrainingError(
            f"cannot write {path} ({error.strerror}); free some disk space and run again to resume"
        ) from error

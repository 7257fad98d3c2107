"""The cache folder, and writing files so that an interruption leaves the old version or the new one."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from idiomsmith.errors import InputError


def cache_folder() -> Path:
    """Where converted models and the compiled lexicon are kept."""
    return Path(os.environ.get("IDIOMSMITH_CACHE") or user_cache_path("idiomsmith"))


def findings_folder() -> Path:
    """Where `check` keeps what it found."""
    return cache_folder() / "check-findings"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path at which to build a file or folder; it replaces `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = target.parent / f".{target.name[:50]}.{secrets.token_hex(6)}.partial"
    # On Windows, mode 0o700 gives the folder a private ACL, which the result would inherit and keep.
    stage.mkdir(0o777 if os.name == "nt" else 0o700)
    old = stage / f"{target.name[:50]}.old"
    try:
        draft = stage / target.name
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        if target.is_dir():  # a folder cannot be renamed over another
            target.rename(old)
        draft.replace(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` when the block succeeds, with the old one's permissions and owner.

    A symbolic link stays, and its target is replaced. A device or a pipe is written to directly.
    """
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise InputError(f"{path} is read-only; make it writable, or write elsewhere with --output")
    with staged(target) as draft:
        with draft.open("wb") as file:
            yield file
        if target.exists():
            old = target.stat()
            for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError, AttributeError):  # only some users may, and Windows has no owners to set
                    os.chown(draft, *owner)
            shutil.copystat(target, draft)
            os.utime(draft)


def sha256(path: Path) -> str:
    """The file's digest, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

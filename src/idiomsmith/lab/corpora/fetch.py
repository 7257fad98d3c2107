"""Downloading a corpus. A file gets its name only when it is complete and verified."""

import logging
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from idiomsmith.errors import InputError, TrainingError
from idiomsmith.files import staged
from idiomsmith.lab.corpora.sources import Source, blob_id

logger = logging.getLogger("idiomsmith")
TIMEOUT = 30.0  # seconds of silence
LARGEST_DOWNLOAD = 500_000_000  # bytes; far above any pinned file, so that an endless answer cannot fill the disk
_CHUNK = 65_536


def fetch(sources: Sequence[Source], data: Path, mirror: str | None = None, force: bool = False) -> None:
    """Bring the sources' files under `data`. Without `force`, a file that differs stops it before any download."""
    if mirror is not None:
        _check_mirror(mirror)
    wanted = [
        (source.url(path, mirror), source.target(path, data), blob)
        for source in sources
        for path, blob in source.files.items()
    ]
    needed = [(url, target, blob) for url, target, blob in wanted if not _is_verified(target, blob)]
    differing = [target for _, target, _ in needed if target.exists()]
    if differing and not force:
        raise InputError(
            f"not the pinned version: {', '.join(map(str, differing))}; "
            "give --force to replace what is there, or --data another folder"
        )
    for url, target, blob in needed:
        logger.info("%s %s", "Replacing" if target in differing else "Fetching", target)
        _download(url, target, blob)
    logger.info("Files fetched: %d. Already there and verified: %d.", len(needed), len(wanted) - len(needed))


def _check_mirror(mirror: str) -> None:
    try:
        parts = urlsplit(mirror)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.username is not None or not mirror.isascii() or any(mark in mirror for mark in "?# "):
        raise InputError("--mirror needs a plain address such as https://HOST/FOLDER, with no password or query")


def _is_verified(target: Path, blob: str) -> bool:
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is in the way, and is not a file; move it, or give --data another folder")
    return target.exists() and blob in ("", blob_id(target))


def _download(url: str, target: Path, blob: str) -> None:
    with staged(target) as draft:
        with draft.open("wb") as file:
            file.writelines(_chunks(url))
        if blob and (found := blob_id(draft)) != blob:
            raise TrainingError(
                f"{url} has blob id {found}, not the pinned {blob}, and was not saved; try again, or another --mirror"
            )


def _chunks(url: str) -> Iterator[bytes]:
    """A generator, so that a failure of the disk is not taken for one of the network."""
    size = 0
    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            while chunk := response.read(_CHUNK):
                if (size := size + len(chunk)) > LARGEST_DOWNLOAD:
                    raise TrainingError(f"{url} is far larger than the pinned file; try another --mirror")
                yield chunk
            if getattr(response, "length", None):  # what Content-Length still promises
                raise TrainingError(f"{url} broke off after {size:,} bytes; run the command again")
    except HTTPError as error:
        error.close()
        raise TrainingError(f"{url} answered HTTP {error.code}; try again later, or another --mirror") from error
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise TrainingError(f"could not download {url} ({reason}); check the network, or give a --mirror") from error

"""A folder of things that can be worked out again, each in a file that is named after all that it depends on."""

import hashlib
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_GZIP = 31  # zlib's name for the container that ends in a checksum and a length
_BLOCK = 4096  # bytes that the smallest file takes on a disk


@dataclass(frozen=True)
class Shelf:
    """It needs no lock: two writers of one file write the same, and a file that is not whole counts as missing.

    Where the folder cannot be read or written, it holds nothing.
    """

    folder: Path

    def get(self, key: str) -> bytes | None:
        """What was put there under that key."""
        path = self._path(key)
        try:
            content = zlib.decompress(path.read_bytes(), _GZIP)
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(path)  # for `trim`
        return content

    def put(self, key: str, content: bytes) -> None:
        """Keep `content`, for this user alone."""
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._path(key).write_bytes(zlib.compress(content, wbits=_GZIP))

    def trim(self, room: int) -> None:
        """Delete what has gone unused the longest, until the rest fits in that many bytes."""
        files = []
        for path in self.folder.glob("*"):
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                files.append((status.st_mtime, max(status.st_size, _BLOCK), path))
        for _, size, path in sorted(files, reverse=True):
            if (room := room - size) < 0:
                with suppress(OSError):
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:32]

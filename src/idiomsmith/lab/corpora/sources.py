"""The corpora's upstream files, each pinned to a commit and a git blob id."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from idiomsmith.errors import InputError

PINS = Path(__file__).with_name("sources.toml")
UPSTREAM = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    name: str
    repository: str
    commit: str
    credit: str
    licence: str
    files: dict[str, str]  # a path upstream, and its blob id

    def url(self, path: str, mirror: str | None = None) -> str:
        return f"{(UPSTREAM if mirror is None else mirror).rstrip('/')}/{self.repository}/{self.commit}/{quote(path)}"

    def target(self, path: str, data: Path) -> Path:
        return data / self.name / path.rpartition("/")[2]


def source(name: str) -> Source:
    pins = tomllib.loads(PINS.read_text("utf-8"))
    if (key := name.lower()) not in pins:
        raise InputError(f"there is no corpus named {name!r}; choose from {', '.join(pins)}")
    return Source(key, **pins[key])


def blob_id(path: Path) -> str:
    """What `git hash-object` prints."""
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()

"""The corpora's upstream files, each pinned to a commit and a git blob id."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from idiomsmith.errors import InputError

PINS = Path(__file__).with_name("sources.toml")
TEXT_PINS = Path(__file__).with_name("running.toml")
UPSTREAM = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    """A corpus, whose name is its folder under the data folder."""

    name: str
    repository: str
    commit: str
    credit: str
    licence: str
    files: dict[str, str]  # a path upstream, and its blob id
    keeps_paths: bool = False  # else a file is saved under the last part of its path
    saved_as: str = ""  # or under this name

    def url(self, path: str, mirror: str | None = None) -> str:
        return f"{(UPSTREAM if mirror is None else mirror).rstrip('/')}/{self.repository}/{self.commit}/{quote(path)}"

    def target(self, path: str, data: Path) -> Path:
        return data / self.name / (path if self.keeps_paths else self.saved_as or path.rpartition("/")[2])


def sources(name: str) -> list[Source]:
    """The corpus of that name. `text` is all the running text."""
    corpora, texts = (tomllib.loads(path.read_text("utf-8")) for path in (PINS, TEXT_PINS))
    pins, key = corpora | texts, name.lower()
    if key != "text" and key not in pins:
        raise InputError(f"there is no corpus named {name!r}; choose from {', '.join(corpora)}, text")
    return [Source(each, **pins[each]) for each in (texts if key == "text" else [key])]


def blob_id(path: Path) -> str:
    """What `git hash-object` prints."""
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()

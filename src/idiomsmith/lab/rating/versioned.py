"""Reading a protocol or a key: a file that states its format's version."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from idiomsmith.errors import InputError
from idiomsmith.text.decoding import decode, open_file

FORMAT = 1  # of protocols, keys and sheets
NEWER = "is from a newer release; upgrade idiomsmith"


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


Document = TypeVar("Document", bound=Strict)


def read(path: Path, kind: type[Document], parse: Callable[[str], Any], remedy: str) -> Document:
    with open_file(path) as file:
        text = decode(file.read(), str(path)).text
    try:
        data = parse(text)
        version = data.get("format") if isinstance(data, dict) else None
        if not (isinstance(version, int) and version > FORMAT):
            return kind.model_validate(data)
    except ValueError as error:
        raise InputError(f"{path} is not a rating {kind.__name__.lower()} ({_fault(error)}); {remedy}") from error
    raise InputError(f"{path} {NEWER}")


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return ": ".join(filter(None, (place, first["msg"].removeprefix("Value error, ").lower())))

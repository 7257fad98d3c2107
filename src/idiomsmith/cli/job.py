"""What a verb was asked to read, and where its results should go."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from idiomsmith.errors import InputError
from idiomsmith.text.decoding import open_file, read_stream


@dataclass(frozen=True)
class Job:
    verb: str
    text: str | None
    file: Path | None
    lines: bool
    column: str | None
    into: str | None
    output: Path | None
    json: bool
    models: list[Path] | None
    lexicons: list[Path] | None
    device: str

    def __post_init__(self) -> None:
        if self.text is not None and self.file is not None:
            raise InputError("both TEXT and --file were given; give one")
        if self.text is not None and not self.text.strip():
            raise InputError('the text is empty; give some in quotes, as in "She threw in the towel."')
        if self.text is None and self.file is None and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("no text was given; give TEXT or --file, or pipe some in")
        if self.lines and self.column is not None:
            raise InputError("both --lines and --column were given; give one")
        if self.into is not None and self.column is None:
            raise InputError("--into names the result of --column; give --column too")
        if any(name is not None and not name.strip() for name in (self.column, self.into)):
            raise InputError("a column's name is empty; give one, as in --column text")

    @property
    def streams(self) -> bool:
        return self.lines or self.column is not None

    @property
    def source(self) -> str:
        return str(self.file or ("standard input" if self.text is None else "the text"))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.file is not None:
            with open_file(self.file) as file:
                yield file
        else:
            yield sys.stdin.buffer if self.text is None else io.BytesIO(self.text.encode(errors="surrogateescape"))

    def read(self) -> str:
        if self.text is not None:
            return self.text
        with self.open() as stream:
            return read_stream(stream, self.source).text


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the flags that were left out, so that each default is stated only in the library."""
    return {name: value for name, value in options.items() if value is not None}

"""What a verb was asked to read, and where its results should go."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from idiomsmith.errors import InputError
from idiomsmith.formats.opening import open_stream
from idiomsmith.text.decoding import open_file


@dataclass(frozen=True)
class Job:
    """A verb's flags about input and output. Flags that do not go together are refused."""

    verb: str
    text: str | None
    file: Path | None
    lines: bool
    column: str | None
    into: str | None
    output: Path | None
    json: bool
    diff: bool
    write: bool
    encoding: str | None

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
        self._check_destination()

    def _check_destination(self) -> None:
        chosen = [
            flag for flag, on in (("--diff", self.diff), ("--write", self.write), ("--output", self.output)) if on
        ]
        if len(chosen) > 1:
            raise InputError(f"both {chosen[0]} and {chosen[1]} were given; give one")
        if self.diff and self.json:
            raise InputError("both --diff and --json were given; give one")
        if self.streams and (self.diff or self.write):
            raise InputError(f"{chosen[0]} is for whole documents; with --lines or --column, use --output")
        if self.stores and self.verb != "simplify":
            raise InputError("--output goes with --lines, --column or simplify --file; add one, or redirect with >")
        if self.stores and self.file is None:
            raise InputError(f"{chosen[0]} needs a document; name it with --file")

    @property
    def stores(self) -> bool:
        """Whether the result is a changed document, or a patch for one."""
        return not self.streams and bool(self.diff or self.write or self.output)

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

    def read(self, syntax: str | None = None) -> str:
        """The whole input as text. Of a binary document, that is its prose."""
        if self.text is not None:
            return self.text
        with self.open() as stream:
            return open_stream(stream, self.source, syntax, self.encoding, has_flag=True).text

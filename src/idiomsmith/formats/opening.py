"""A document's bytes as the text that the verbs read, and the way back. Every door opens files through here.

    opened = open_path(path)
    revision = editor.simplify(opened.text, opened.syntax, encoding=opened.encoding)
    opened.save(path, revision.rewrite.edits)  # or some of them; `rewritten` gives the bytes instead

A text file's `text` is its source. A binary document's is its prose, with a line for each paragraph.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from pkgutil import resolve_name
from typing import BinaryIO, Protocol

from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.formats import comments
from idiomsmith.formats.registry import FORMATS, syntax_of
from idiomsmith.results import Edit
from idiomsmith.text.decoding import Decoded, open_file, read_stream
from idiomsmith.text.edits import apply

LARGEST_PACKAGE = 100_000_000  # bytes of a binary document, most of which are pictures


class Package(Protocol):
    """A binary document. Its class is called with the file's bytes and its name."""

    text: str

    def rewritten(self, edits: Sequence[Edit]) -> bytes:
        """The whole file with these edits of `text`."""


@dataclass(frozen=True)
class Opened:
    """A document as it was when it was read."""

    name: str
    syntax: str
    content: Decoded | Package = field(repr=False)
    path: Path | None = None

    @property
    def text(self) -> str:
        """What the offsets of findings and edits count."""
        return self.content.text

    @property
    def is_binary(self) -> bool:
        """Whether `text` was drawn from the file, so that neither a patch nor a text editor can apply the edits."""
        return not isinstance(self.content, Decoded)

    @property
    def encoding(self) -> str:
        """The encoding that new words must fit."""
        return self.content.encoding if isinstance(self.content, Decoded) else "utf-8"

    def rewritten(self, edits: Sequence[Edit]) -> bytes:
        """The whole file with these edits, which must be in order."""
        if isinstance(self.content, Decoded):
            return self.content.encode(apply(self.text, edits))
        return self.content.rewritten(edits)

    def save(self, output: Path, edits: Sequence[Edit]) -> None:
        """Write the rewritten file atomically. In place, a file that has changed since it was read is refused."""
        in_place = self.path is not None and output.exists() and output.samefile(self.path)
        if edits or not in_place:
            with replacing(output) as draft:
                draft.write(self.rewritten(edits))
                if in_place and output.read_bytes() != self.rewritten(()):
                    raise InputError("the file changed while it was being read, so nothing was written; run this again")


def open_path(path: Path, syntax: str | None = None, encoding: str | None = None) -> Opened:
    """A file, in the format of its suffix unless `syntax` names another."""
    with open_file(path) as file:
        opened = open_stream(file, str(path), syntax, encoding, has_flag=True)
    return Opened(opened.name, opened.syntax, opened.content, path)


def open_stream(
    stream: BinaryIO, name: str, syntax: str | None = None, encoding: str | None = None, has_flag: bool = False
) -> Opened:
    """Standard input or an upload, in the format of `name`'s suffix unless `syntax` names another.

    A comment that is addressed to idiomsmith but means nothing to it gets a warning. `has_flag` is as for `Decoder`.
    """
    syntax = syntax or syntax_of(PurePath(name))
    content: Decoded | Package
    if syntax in FORMATS and (package := FORMATS[syntax].package):
        data = stream.read(LARGEST_PACKAGE + 1)
        if len(data) > LARGEST_PACKAGE:
            raise InputError(f"{name} is over the limit of {LARGEST_PACKAGE // 10**6} MB; split it")
        content = resolve_name(package)(data, name)
    else:
        content = read_stream(stream, name, encoding, has_flag)
    comments.warn_of_unknown(content.text, name)
    return Opened(name, syntax, content)

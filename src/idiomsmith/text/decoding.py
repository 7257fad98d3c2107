"""Bytes to text, as people really save it."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    mark: bytes  # the byte-order mark, if any


def sniff(head: bytes) -> tuple[str, bytes]:
    """The encoding and byte-order mark that a file's first bytes show."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding, mark
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:  # English in UTF-16 is half zeros
        return ("utf-16-le" if odd > even else "utf-16-be"), b""
    return "utf-8", b""


def decode(data: bytes, name: str) -> Decoded:
    """UTF-8, UTF-16 and UTF-32 are recognised, and anything else that is text is read as Windows-1252."""
    encoding, mark = sniff(data[:4096])
    for attempt in (encoding, "cp1252") if (encoding, mark) == ("utf-8", b"") else (encoding,):
        try:
            text = data[len(mark) :].decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Decoded(text, attempt, mark)
    raise InputError(f"{name} is binary, or text in an unknown encoding; save it as UTF-8 text")


def read_file(path: Path) -> Decoded:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check the path") from error

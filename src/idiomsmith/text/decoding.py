"""Bytes to text, as people really save it."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from idiomsmith.errors import InputError

LARGEST_FILE = 20_000_000  # bytes that are read whole

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a Word, Excel or zip file; export it as text or CSV",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file; export it as text or CSV",
    b"%PDF-": "a PDF file; export it as text",
    b"\x1f\x8b": "compressed; unpack it, or pipe it in through zcat",
}
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_WIDE_CHARACTER = re.compile("[^\x00-\x7f\udc80-\udcff]")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    mark: bytes  # the byte-order mark, if any

    def encode(self, text: str) -> bytes:
        """`text` as this file would hold it."""
        return self.mark + text.encode(self.encoding)


def sniff(head: bytes) -> tuple[str, bytes]:
    """The encoding and byte-order mark that a file's first bytes show."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding, mark
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:  # English in UTF-16 is half zeros
        return ("utf-16-le" if odd > even else "utf-16-be"), b""
    return "utf-8", b""


def refuse_known_binary(head: bytes, name: str) -> None:
    for signature, description in _NOT_TEXT.items():
        if head.startswith(signature):
            raise InputError(f"{name} is binary: it is {description}")


def is_mostly_utf8(data: bytes) -> bool:
    """Whether good UTF-8 letters outnumber stray bytes. Read as Windows-1252, those letters would be garbled."""
    text = data.decode("utf-8", "surrogateescape")
    return len(_WIDE_CHARACTER.findall(text)) >= len(_ESCAPED_BYTE.findall(text))


def decode(data: bytes, name: str) -> Decoded:
    """UTF-8, UTF-16 and UTF-32 are recognised, and anything else that is text is read as Windows-1252."""
    refuse_known_binary(data, name)
    encoding, mark = sniff(data[:4096])
    body = data[len(mark) :]
    for attempt in (encoding, "cp1252") if (encoding, mark) == ("utf-8", b"") else (encoding,):
        try:
            text = body.decode(attempt)
        except UnicodeDecodeError as error:
            if attempt == "utf-8" and b"\0" not in body and (mark or is_mostly_utf8(body)):
                line = body.count(b"\n", 0, error.start) + 1
                raise InputError(f"{name} is UTF-8 but for a byte on line {line}; retype that character") from None
            continue
        if "\0" not in text:
            return Decoded(text, attempt, mark)
        if text.count("\0") == 1:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise InputError(f"{name} has a NUL on line {line}, as only binary files do; remove that character")
    raise InputError(f"{name} is binary, or text in an unknown encoding; save it as UTF-8 text")


def read_stream(stream: BinaryIO, name: str) -> Decoded:
    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(
            f"{name} is over the limit of {LARGEST_FILE // 10**6} MB; split it, or stream it with --lines or --column"
        )
    return decode(data, name)


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check the path") from error


def read_file(path: Path) -> Decoded:
    with open_file(path) as file:
        return read_stream(file, str(path))

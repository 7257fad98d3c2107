"""Bytes to text, in one way for files and streams."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from idiomsmith.errors import InputError

logger = logging.getLogger("idiomsmith")
LARGEST_FILE = 20_000_000  # bytes that are read whole
UNREADABLE = re.compile("[\0\ud800-\udfff]")  # in decoded text; a surrogate stands for a byte that is no character
_CHUNK = 65_536
_TELLING_LINE = re.compile(rb"(?<![^\r\n])[\x01-\x09\x0b\x0c\x0e-\x7f]*[\x00\x80-\xff][^\r\n]*")
_NARROW, _WIDE = ["utf-8", "cp1252"], ["utf-8", "utf-16", "utf-32", "utf-16-le", "utf-16-be"]
_NOT_TEXT = {
    b"PK\x03\x04": "a Word, Excel or zip file; export it as text or CSV",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file; export it as text or CSV",
    b"%PDF-": "a PDF file; export it as text",
    b"\x1f\x8b": "compressed; unpack it, or pipe it in through zcat",
}


class Decoder:
    """A stream's text, in pieces as it arrives. A byte that is no character becomes a surrogate, and is not lost.

    Unless `encoding` is given, the first line that is not plain ASCII settles it for the whole stream.
    `has_flag` says that the user's --encoding applies to this stream, so that messages may name it.
    """

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None, has_flag: bool = False) -> None:
        self.name = name
        self.or_flag = ", or give --encoding" if has_flag else ""  # ends a message's remedy
        self._read = getattr(stream, "read1", stream.read)
        self._settled = encoding is not None
        self._head = b""
        while len(self._head) < 4 and not self._head.endswith(b"\n") and (more := self._read(_CHUNK)):
            self._head += more
        for signature, description in _NOT_TEXT.items():
            if self._head.startswith(signature):
                raise InputError(f"{name} is binary: it is {description}")
        self.encoding = _codec(encoding, self._head) if encoding else "utf-8"
        self._head = self._settle(self._head)
        mark = "\ufeff".encode(self.encoding, "ignore")
        self.mark = mark if self._head.startswith(mark) else b""  # the byte-order mark, if any

    def __iter__(self) -> Iterator[str]:
        data = self._head[len(self.mark) :] or self._read(_CHUNK)
        while data and not self._settled:
            yield data.decode()
            data = self._settle(self._read(_CHUNK))
        decoder = codecs.getincrementaldecoder(self.encoding)(_errors(self.encoding))
        try:
            while data:
                yield decoder.decode(data)
                data = self._read(_CHUNK)
            yield decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.name} is damaged {self.encoding.upper()} ({error.reason}); save it again as UTF-8"
            ) from error

    def _settle(self, data: bytes) -> bytes:
        """`data`, read on to a line's end if it is the first to show the encoding."""
        if self._settled or (data.isascii() and b"\0" not in data):
            return data
        while (line := _TELLING_LINE.search(data)) and line.end() == len(data) < 2 * _CHUNK:
            if not (more := self._read(_CHUNK)):
                break
            data += more
        assert line is not None
        # UTF-16 and UTF-32 have zeros in every space and line end. The sample is filled up to whole characters.
        is_wide = data.count(0) > 1 or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        sample = data + bytes(-len(data) % (4 if data.startswith(codecs.BOM_UTF32_LE) else 2)) if is_wide else line[0]
        self.encoding, self._settled = _codec(_detect(sample, is_wide, self.name, self.or_flag), data), True
        return data


def _detect(sample: bytes, is_wide: bool, name: str, or_flag: str) -> str:
    from charset_normalizer import from_bytes

    # A line can be too short to tell noise from text, so only a sample with zeros can be refused as noise.
    matches = from_bytes(sample, cp_isolation=_WIDE if is_wide else _NARROW, threshold=1.0 if is_wide else 100.0)
    fitting = [match.encoding for match in matches]  # the likeliest first
    if is_wide and not fitting:
        raise InputError(f"{name} is binary, or text in an unknown encoding; save it as UTF-8{or_flag}")
    if fitting == ["cp1252"]:
        logger.warning("%s is not UTF-8; reading it as Windows-1252. If wrong, save it as UTF-8%s", name, or_flag)
    return fitting[0] if is_wide or fitting == ["cp1252"] else "utf-8"


def _codec(encoding: str, head: bytes) -> str:
    """The codec of that name. Where Python's would add or drop a byte-order mark, the one that leaves it alone."""
    try:
        "".encode(encoding)
    except LookupError as error:
        raise InputError(f"there is no encoding {encoding!r}; name one such as utf-8 or cp1252") from error
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if head.startswith((b"\0", codecs.BOM_UTF16_BE)) else f"{name}-le"
    return name


def _errors(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def encode(text: str, encoding: str) -> bytes:
    """The bytes of decoded text, the undecodable ones included."""
    try:
        return text.encode(encoding, _errors(encoding))
    except UnicodeEncodeError:
        return text.encode(encoding, "surrogatepass")


@dataclass(frozen=True)
class Decoded:
    """A whole file's text, and how it was saved."""

    text: str
    encoding: str
    mark: bytes  # the byte-order mark, if any

    def encode(self, text: str) -> bytes:
        """`text` as this file would hold it."""
        return self.mark + text.encode(self.encoding)


def decode(data: bytes, name: str, encoding: str | None = None, has_flag: bool = False) -> Decoded:
    """A whole file's text. One with a byte that is no character is refused, with the line."""
    decoder = Decoder(io.BytesIO(data), name, encoding, has_flag)
    text = "".join(decoder)
    if fault := UNREADABLE.search(text):
        line = text.count("\n", 0, fault.start()) + 1
        if fault[0] == "\0":
            raise InputError(f"{name} has a NUL on line {line}, as only binary files do; remove that character")
        remedy = f"retype that character{decoder.or_flag}"
        raise InputError(f"{name} is {decoder.encoding.upper()} but for a byte on line {line}; {remedy}")
    return Decoded(text, decoder.encoding, decoder.mark)


def read_stream(stream: BinaryIO, name: str, encoding: str | None = None, has_flag: bool = False) -> Decoded:
    """All of a stream, up to the limit on a file's size."""
    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(
            f"{name} is over the limit of {LARGEST_FILE // 10**6} MB; split it, or stream it with --lines or --column"
        )
    return decode(data, name, encoding, has_flag)


def open_file(path: Path) -> BinaryIO:
    """The file opened for reading, or an error that a user can act on."""
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check the path") from error


def read_file(path: Path, encoding: str | None = None) -> Decoded:
    """A whole file's text."""
    with open_file(path) as file:
        return read_stream(file, str(path), encoding)

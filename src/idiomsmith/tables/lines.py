"""A stream's lines, one at a time, in any encoding that `text.decoding` knows."""

import codecs
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from idiomsmith.errors import InputError
from idiomsmith.text.decoding import LARGEST_FILE, is_mostly_utf8, refuse_known_binary, sniff

logger = logging.getLogger("idiomsmith")
LONGEST_LINE = 2_000_000  # characters
OVERLONG = f"is over the limit of {LONGEST_LINE:,} characters"
_CHUNK = 65_536
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Line:
    number: int
    text: str  # a byte that is no character stands here as a surrogate, so that it can be written back
    ending: str
    encoding: str
    problem: str | None = None  # why the line cannot be processed


class Lines:
    """Reads no further ahead than what the stream already has, so that a pipe gets each answer at once.

    A stream cannot be read twice, so without a byte-order mark each line is judged alone: it is UTF-8 if it can be.
    Otherwise it is Windows-1252, unless most lines with accents so far were UTF-8: then it is damaged.
    """

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.name = name
        self.consumed = 0  # bytes in the lines given out
        self.at_hand = False  # the next line has been read already
        self._read = getattr(stream, "read1", stream.read)
        self._head = b""
        while len(self._head) < 4 and not self._head.endswith(b"\n") and (more := self._read(_CHUNK)):
            self._head += more
        refuse_known_binary(self._head, name)
        self.encoding, self.mark = sniff(self._head[:4096])
        if self.encoding == "utf-8" and len(_CONTROL.findall(self._head)) > 8 + len(self._head) / 20:
            raise InputError(f"{name} is binary, or text in an unknown encoding; save it as UTF-8 text")
        self._modern = self._legacy = 0  # lines with accents so far, in UTF-8 and in Windows-1252
        self._latest = "utf-8" if is_mostly_utf8(self._head) else "cp1252"  # for the lines that could be either

    def __iter__(self) -> Iterator[Line]:
        for number, written in enumerate(self._split(), 1):
            encoding = self.encoding
            data = encode(written, encoding)
            self.consumed += len(data)
            if encoding == "utf-8" and not self.mark:
                written, encoding = (written, self._latest) if data.isascii() else self._judge(written, data, number)
            text = written.removesuffix("\n").removesuffix("\r")
            problem = f"it {OVERLONG}" if len(text) > LONGEST_LINE else None
            if _UNREADABLE.search(text):
                problem = "it holds bytes that are not text"
            yield Line(number, text, written[len(text) :], encoding, problem)

    def _judge(self, written: str, data: bytes, number: int) -> tuple[str, str]:
        if not _UNREADABLE.search(written):
            self._modern, self._latest = self._modern + 1, "utf-8"
        elif self._modern <= self._legacy and not is_mostly_utf8(data):
            legacy = data.decode("cp1252", "surrogateescape")
            if not _UNREADABLE.search(legacy):
                if not self._legacy:
                    logger.warning("line %d is not UTF-8; reading it, and others like it, as Windows-1252", number)
                self._legacy, self._latest = self._legacy + 1, "cp1252"
                return legacy, "cp1252"
        return written, "utf-8"

    def _split(self) -> Iterator[str]:
        """A lone carriage return ends a line only in a stream that has no line feeds, so that corpora stay aligned."""
        pending: list[str] = []
        size, ending = 0, ""
        for chunk in self._chunks():
            if not ending and ("\n" in chunk or "\r" in chunk[:-1]):
                ending = "\n" if "\n" in chunk else "\r"
            *whole, rest = chunk.split(ending or "\n")
            for count, text in enumerate(whole, 1):
                self.at_hand = count < len(whole)
                yield "".join([*pending, text, ending])
                pending, size = [], 0
            pending.append(rest)
            if (size := size + len(rest)) > LARGEST_FILE:
                raise InputError(f"{self.name} has no line break in {LARGEST_FILE:,} characters; give one item a line")
        if size:
            yield "".join(pending)

    def _chunks(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(_errors(self.encoding))
        try:
            yield decoder.decode(self._head[len(self.mark) :])
            while data := self._read(_CHUNK):
                yield decoder.decode(data)
            yield decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.name} is damaged {self.encoding.upper()} ({error.reason}); save it again as UTF-8"
            ) from error


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding in ("utf-8", "cp1252") else "surrogatepass"


def encode(text: str, encoding: str) -> bytes:
    """The bytes of a line, the undecodable ones included."""
    try:
        return text.encode(encoding, _errors(encoding))
    except UnicodeEncodeError:
        return text.encode(encoding, "surrogatepass")

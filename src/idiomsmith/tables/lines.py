"""A stream's lines, one at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from idiomsmith.errors import InputError
from idiomsmith.text.decoding import LARGEST_FILE, UNREADABLE, Decoder, encode

LONGEST_LINE = 2_000_000  # characters
OVERLONG = f"is over the limit of {LONGEST_LINE:,} characters"
_BREAK_OR_CELL = re.compile(r'(\r++\n?|\n)|"[^"]*+"?')


@dataclass(frozen=True)
class Line:
    """A line, or several that make one row."""

    number: int
    text: str  # a byte that is no character stands here as a surrogate, so that it can be written back
    ending: str
    problem: str | None = None  # why the line cannot be processed


class Lines:
    """Reads no further ahead than what the stream already has, so that a pipe gets each answer at once."""

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None, has_flag: bool = False) -> None:
        self.name = name
        self.decoder = Decoder(stream, name, encoding, has_flag)
        self.consumed = 0  # bytes in the lines given out
        self.at_hand = False  # the next line has been read already

    def __iter__(self) -> Iterator[Line]:
        return self.read()

    def read(self, as_table: bool = False) -> Iterator[Line]:
        """In a table, the line breaks inside quotes do not show how its rows end."""
        for number, written in enumerate(self._split(as_table), 1):
            self.consumed += len(encode(written, self.decoder.encoding))
            text = written.removesuffix("\n").removesuffix("\r")
            problem = f"it {OVERLONG}" if len(text) > LONGEST_LINE else None
            if UNREADABLE.search(text):
                problem = f"it holds bytes that are not {self.decoder.encoding.upper()} text"
            yield Line(number, text, written[len(text) :], problem)

    def _split(self, as_table: bool) -> Iterator[str]:
        """A lone carriage return ends a line only in a stream that has no line feeds, so that corpora stay aligned."""
        pending: list[str] = []
        size, ending = 0, ""
        for chunk in self.decoder:
            if not ending and ("\n" in chunk or "\r" in chunk[:-1]):
                ending = "\n" if "\n" in chunk and not (as_table and _rows_end_in_returns(chunk)) else "\r"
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


def _rows_end_in_returns(start: str) -> bool:
    """Whether the first row ends in a lone carriage return, and at least half of the rows do."""
    ends = [end[-1] for end in _BREAK_OR_CELL.findall(start) if end]
    return ends[:1] == ["\r"] and ends.count("\r") >= ends.count("\n")

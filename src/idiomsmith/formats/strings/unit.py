"""A source string under its key, and what the readers of such strings share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from idiomsmith.errors import InputError
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.passage import Passage, Piece, Splice
from idiomsmith.formats.strings import message

LONGEST_KEY = 1000  # characters; a longer one is cut
MOST_UNITS = 200_000
# A note of ours is known by both its ends, so that the words of others may stand on either side of it.
NOTE_START, NOTE_END = 'Idiom "', "[idiomsmith]"
NOTE = re.compile(rf"{NOTE_START}(?>(?!{NOTE_START}|{re.escape(NOTE_END)}).)*+{re.escape(NOTE_END)}", re.DOTALL)
_IGNORE = re.compile(r"idiomsmith:[ \t]*+ignore\b")


@dataclass(frozen=True)
class Unit:
    """One entry of a file."""

    key: str
    texts: Sequence[Sequence[Piece]]  # its source strings, with the file's own escapes resolved
    remarks: str = ""  # its comments and notes
    # Takes the notes of ours that it should have, and gives the changes for that. None if it has no place for any.
    with_notes: Callable[[Sequence[str]], list[Splice]] | None = None
    escape: Callable[[str], str | None] = str
    locked: str | None = None  # why no rewrite may change it


def passages(units: Iterable[Unit]) -> Iterator[Passage]:
    """The prose of the source strings. The whole file is parsed first, so a damaged one gives no findings."""
    for unit in listed(units):
        if not _IGNORE.search(unit.remarks):
            for pieces in (paragraph for text in unit.texts for paragraph in message.paragraphs(text, unit.key)):
                yield Passage(pieces, escape=_escaper(unit), key=shortened(unit.key), locked=unit.locked)


def listed(units: Iterable[Unit]) -> list[Unit]:
    """All the units, unless they are too many."""
    found = []
    for unit in units:
        found.append(unit)
        if len(found) > MOST_UNITS:
            raise InputError(f"the file is over the limit of {MOST_UNITS:,} strings; split it")
    return found


def _escaper(unit: Unit) -> Callable[[str], str | None]:
    return lambda words: None if unit.locked or not message.is_plain(words) else unit.escape(words)


def shortened(key: str) -> str:
    """A key within the limit."""
    return key if len(key) <= LONGEST_KEY else key[: LONGEST_KEY - 1] + "…"


def own_notes(text: str) -> list[str]:
    """The notes of ours in a text, each on one line again if a tool has wrapped it."""
    return [" ".join(note.split()) for note in NOTE.findall(text)]


def line_end(source: str) -> str:
    """How the file's lines end."""
    return found[0] if (found := LINE_END.search(source)) else "\n"


def space_before(source: str, at: int) -> str:
    """The line break and indent before a place, or the space there if it begins no line."""
    start = at
    while start and source[start - 1] in " \t":
        start -= 1
    found = re.compile(r"\r?\n\Z|\r\Z").search(source, max(0, start - 2), start)
    return source[found.start() if found else start : at]


def fault(source: str, at: int, kind: str, problem: str) -> InputError:
    """The error for a damaged file, with the place."""
    ends = [0, *(end.end() for end in LINE_END.finditer(source, 0, at))]
    return InputError(f"line {len(ends)}, column {at - ends[-1] + 1} is not valid {kind}: {problem}")

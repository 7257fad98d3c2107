"""A rewrite as a unified diff. The edits say what changed, so no search is needed and the time is linear."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice

from idiomsmith.errors import InputError
from idiomsmith.results import Edit, Rewrite
from idiomsmith.text.controls import visible
from idiomsmith.text.decoding import Decoded
from idiomsmith.text.edits import apply

_CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass
class _Change:
    first: int
    stop: int
    edits: list[Edit]


def patch(rewrite: Rewrite, name: str, file: Decoded) -> Iterator[bytes]:
    """The diff in the file's own encoding, as `git apply` compares bytes."""
    if rewrite.edits and "+\n".encode(file.encoding) != b"+\n":
        raise InputError(
            f"{name} is {file.encoding.upper()}, which git takes for binary, so no patch would apply; "
            "use --write or --output, or save it as UTF-8"
        )
    lines = unified(rewrite, name, file.mark.decode(file.encoding))
    yield from map(os.fsencode, islice(lines, 2))
    yield from (line.encode(file.encoding) for line in lines)


def unified(rewrite: Rewrite, name: str, mark: str = "") -> Iterator[str]:
    """The diff's lines, each with its line end. `mark` is a byte-order mark that the file has before its text."""
    lines = _LINE.findall(mark + rewrite.text)
    starts = list(accumulate(map(len, lines), initial=-len(mark)))
    hunks = _hunks(rewrite, starts)
    if hunks:
        yield from (f"--- {_spelt(name)}\n", f"+++ {_spelt(name)}\n")
    shift = 0
    for hunk in hunks:
        first, stop = max(0, hunk[0].first - _CONTEXT), min(len(lines), hunk[-1].stop + _CONTEXT)
        body, at = [], first
        for change in hunk:
            old, offset = lines[change.first : change.stop], starts[change.first]
            edits = (replace(edit, start=edit.start - offset, end=edit.end - offset) for edit in change.edits)
            body += [" " + line for line in lines[at : change.first]] + ["-" + line for line in old]
            body += ["+" + line for line in _LINE.findall(apply("".join(old), edits))]
            at = change.stop
        body += [" " + line for line in lines[at:stop]]
        size = sum(line[0] != "-" for line in body)
        yield f"@@ -{first + 1},{stop - first} +{first + 1 + shift},{size} @@\n"
        yield from (line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in body)
        shift += size - (stop - first)


def _spelt(name: str) -> str:
    """A file's name as git writes it. A tab shows where one with spaces ends."""
    if visible(name) == name and not re.search(r'["\\\t]', name):
        return f"{name}\t" if " " in name else name
    letters = (chr(it) if 32 <= it < 127 and it not in b'"\\' else f"\\{it:03o}" for it in os.fsencode(name))
    return f'"{"".join(letters)}"'


def _hunks(rewrite: Rewrite, starts: list[int]) -> list[list[_Change]]:
    hunks: list[list[_Change]] = []
    for edit in rewrite.edits:
        first, stop = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end - 1)
        if edit.end == starts[stop] and not (edit.start == starts[first] and edit.new[-1:] in "\n"):
            stop = min(stop + 1, len(starts) - 1)  # the new words may run on into the next line
        if first == len(starts) - 1 and not rewrite.text.endswith("\n"):
            first = max(0, first - 1)  # they extend the last line
        gap = first - hunks[-1][-1].stop if hunks else None
        if gap is None or gap > 2 * _CONTEXT:
            hunks.append([_Change(first, stop, [edit])])
        elif gap > 0:
            hunks[-1].append(_Change(first, stop, [edit]))
        else:
            hunks[-1][-1].stop = stop
            hunks[-1][-1].edits.append(edit)
    return hunks

"""Reading line-aligned files, and refusing those that do not line up."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.items import Item, clean, make_items
from idiomsmith.text.decoding import decode, open_file

logger = logging.getLogger("idiomsmith")

# Habits of writing that lower the overlap scores where two files differ in them: the habit's pattern, and its opposite.
_HABITS = {
    "is tokenised (`do n't`)": (r"\w (?:[.,?!](?!\S)|n't\b|'s\b)", r"\w(?:[.,?!](?!\S)|n't\b|'s\b)"),
    "has curly quotes": ("[‘’“”]", "['\"]"),
}


def read_lines(path: Path) -> list[str]:
    """Only a line end ends a line: a form feed or U+2028 in a model's output would shift all the rest."""
    with open_file(path) as file:
        text = decode(file.read(), str(path)).text
    end = "\n" if "\n" in text.rstrip() or "\r" not in text.rstrip() else "\r"
    return [clean(line) for line in text.removesuffix(end).split(end)] if text else []


def read_systems(
    source: Path, outputs: Sequence[Path], references: Sequence[Path], detokenise: bool = False
) -> list[list[Item]]:
    """Each output's items. A line that is blank in every file is skipped."""
    files = {path: read_lines(path) for path in dict.fromkeys((source, *references, *outputs))}
    count = _filled(files[source])
    if not count:
        raise InputError(f"{source} is empty; give --source a file with one input on each line")
    for path, lines in files.items():
        if not _filled(lines) <= count <= len(lines):
            found = _filled(lines) if len(lines) > count else len(lines)
            raise InputError(
                f"{path} has {found} line{'s' * (found != 1)} but {source} has {count}; "
                "give one line for each source line, in the same order"
            )
    kept = [at for at in range(count) if any(lines[at] for lines in files.values())]
    for at in kept:
        for group in ([source], references):
            if not any(files[path][at] for path in group):
                raise InputError(f"line {at + 1} of {group[0]} is blank; fill it in, or remove it from every file")
    for path in dict.fromkeys(outputs):
        _warn_of_blanks(path, [at + 1 for at in kept if not files[path][at]])
        for habit, patterns in () if detokenise else _HABITS.items():
            if {_prefers(files[one], *patterns) for one in (path, references[0])} == {True, False}:
                logger.warning("only one of %s and %s %s; add --detokenise", path, references[0], habit)
    text = {path: [lines[at] for at in kept] for path, lines in files.items()}
    return [make_items(text[source], text[path], [text[one] for one in references], detokenise) for path in outputs]


def _filled(lines: list[str]) -> int:
    """The number of the last line that is not blank."""
    return next((number for number in range(len(lines), 0, -1) if lines[number - 1]), 0)


def _warn_of_blanks(path: Path, numbers: list[int]) -> None:
    if numbers:
        more = f" and {len(numbers) - 1} more" if numbers[1:] else ""
        logger.warning("%s is blank on line %d%s; a blank is scored as an empty output", path, numbers[0], more)


def _prefers(lines: list[str], pattern: str, opposite: str) -> bool | None:
    text = "\n".join(lines)
    first, second = len(re.findall(pattern, text)), len(re.findall(opposite, text))
    return None if first == second else first > second

"""A sheet is numbered lines for a labeller to read, with a key beside it that says where each stands."""

import logging
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.lab.corpora import running
from idiomsmith.lab.corpora.labels import read_labels, write_labels
from idiomsmith.text.context import Context
from idiomsmith.text.decoding import read_file

logger = logging.getLogger("idiomsmith")
# By split, the folders and files of running text under the data folder.
SOURCES = {
    "train": ("text/train", "ewt/train.conllu", "narratives/train.jsonl"),
    "dev": ("text/dev",),
    "test": ("text/test",),
}
SENTENCE = range(30, 160)  # characters, of one that is worth a line
_BEFORE, _AFTER = 16, 12  # words shown around a span


@dataclass(frozen=True)
class Item:
    """One line of a sheet."""

    heading: str  # printed above the first of the items that share it
    shown: str
    key: dict[str, object]


def texts(data: Path, split: str) -> Iterator[running.Text]:
    """Every text of a split."""
    names = [name for source in SOURCES[split] for name in running.names(data, source)]
    if not names:
        raise InputError(f"{data} has no text of the {split} split; run `idiomsmith data fetch text`")
    return (running.text(data, name) for name in names)


def place_key(text: running.Text, start: int, end: int) -> dict[str, object]:
    """The columns by which every label names its text."""
    return {"file": text.name, "start": start, "end": end, "checksum": text.checksum(start, end)}


def bracketed(context: Context) -> str:
    """A span among its neighbours, as a sheet shows it."""
    window = context.window(_BEFORE, _AFTER)
    return f"{window.left} [{window.phrase}] {window.right}"


def write(items: Sequence[Item], folder: Path, name: str, size: int) -> list[Path]:
    """Sheets of `size` items, each with its key. No sheet that is there already is replaced."""
    paths = [folder / f"{name}-{number + 1:03}.txt" for number in range(-(-len(items) // size))]
    if taken := [path for path in paths if path.exists()]:
        raise InputError(f"{taken[0]} exists already; give --out another folder")
    for number, path in enumerate(paths):
        own, lines = items[number * size :][:size], []
        for at, item in enumerate(own):
            if at == 0 or item.heading != own[at - 1].heading:
                lines.append(f"## {item.heading}")
            lines.append(f"{at + 1}: {' '.join(item.shown.split())}")
        write_labels(_key_path(path), list(own[0].key), [list(item.key.values()) for item in own])
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in lines).encode())
    return paths


def key_of(sheet: Path) -> list[dict[str, str]]:
    """A row for each of the sheet's lines."""
    if not (rows := read_labels(_key_path(sheet))):
        raise InputError(f"there is no key {_key_path(sheet)}; give a sheet that `idiomsmith labels draw` wrote")
    return rows


def answers(path: Path, count: int) -> Iterator[tuple[str, int, list[str]]]:
    """For each answer: where it stands, the place of its item in the key, and its other fields.

    Empty rows, and the code fence of an answer that was copied from a chat, are passed over.
    """
    lines = enumerate(read_file(path).text.splitlines(), 1)
    written = [(number, line) for number, line in lines if line.replace("|", "").strip() and line[:3] != "```"]
    if not written:
        logger.warning("%s has no answers", path)
    for number, line in written:
        item, *fields = (field.strip() for field in line.split("|"))
        if not (item.isdecimal() and 1 <= int(item) <= count and fields):
            raise InputError(f"{path}, line {number}: begin it with a number from 1 to {count} and a `|`")
        yield f"{path}, line {number}", int(item) - 1, fields


def require_all(path: Path, answered: Container[int], count: int) -> None:
    """Refuse answers that leave out a line."""
    if missing := [str(at + 1) for at in range(count) if at not in answered]:
        raise InputError(f"{path} has no answer for {', '.join(missing[:20])}; give one for every line")


def label_named(given: str, labels: Sequence[str], where: str) -> str:
    """A label, which may be given by its first letter."""
    if found := [label for label in labels if given.lower() in (label, label[0])]:
        return found[0]
    raise InputError(f"{where}: {given!r} is no label; choose from {', '.join(labels)}")


def _key_path(sheet: Path) -> Path:
    return sheet.with_suffix(".key.tsv")

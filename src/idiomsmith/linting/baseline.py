"""A baseline: the findings that a project has accepted for now, so that only new ones are reported.

A use is known by its file, its idiom, and the words on each side of it in its sentence. Lines play no part.
The detector reads beyond the sentence, so an edit nearby can tip its verdict. The matches that it passed are kept too.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.linting.page import Page
from idiomsmith.linting.remark import Remark, Use, digest, sides
from idiomsmith.text.decoding import read_file

FORMAT = 1
_MARKS = re.compile(r"[0-9a-f]{4}-[0-9a-f]{4}(?: [0-9a-f]{4}-[0-9a-f]{4})*")
_PASSED = "(passed)"  # in the place of a headword, which has no brackets
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)

AnyRemark = TypeVar("AnyRemark", bound=Remark)


@dataclass
class _Record:
    """What a baseline knows of one document."""

    uses: list[Use] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # a digest of each match that was no finding


class Baseline:
    """The file at `path`. It names each document from its own folder, so it holds wherever a command is run."""

    def __init__(self, path: Path, files: dict[str, _Record] | None = None) -> None:
        self.path, self._files = path, files or {}
        self._folder = path.parent.resolve()

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        """The baseline in a file."""
        if not path.exists():
            raise InputError(f"the baseline {path} does not exist; write it with `idiomsmith check --update-baseline`")
        text = read_file(path).text
        if _CONFLICT.search(text):
            raise InputError(f"{path} has a merge conflict; take either side, and run `check --update-baseline`")
        try:
            return cls(path, _parse(json.loads(text), path) if text.strip() else None)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is no baseline ({error}); name another file, or delete this one") from error

    def new(self, document: Path, spots: Sequence[AnyRemark], lexicon: Lexicon) -> list[AnyRemark]:
        """The spots that it lacks. Each recorded use stands for one spot, the words on one side of which may differ."""
        unmatched = {spot: spot.use for spot in spots}
        record = self._files.get(self._name(document), _Record())
        stock = _take_unchanged(unmatched, record, lexicon)
        _pair_off(unmatched, stock, lambda use: (use[0], use[1]))
        _pair_off(unmatched, stock, lambda use: (use[0], use[2]))
        if unmatched:
            _take_unchanged(unmatched, self._of_vanished_files, lexicon)  # a file was renamed
        return list(unmatched)

    def record(self, document: Path, page: Page) -> None:
        """Accept a document as it is."""
        uses = [spot.use for spot in page.spots()]
        passed = [digest((idiom, *sides(text, start, end))) for idiom, text, start, end in page.near_misses()]
        self._files[self._name(document)] = _Record(uses, passed)

    def prune(self, folder: Path) -> None:
        """Forget the documents under a folder that no longer exist."""
        for name in self._vanished():
            if (self._folder / name).resolve().is_relative_to(folder.resolve()):
                del self._files[name]

    def write(self) -> int:
        """Store it, with one sorted line for each idiom of a file, which merges well. Returns the count of uses."""
        files = {name: lines for name in sorted(self._files) if (lines := _lines(self._files[name]))}
        with replacing(self.path) as file:
            file.write(json.dumps({"format": FORMAT, "files": files}, indent=2).encode() + b"\n")
        return sum(len(record.uses) for record in self._files.values())

    def _name(self, document: Path) -> str:
        return Path(os.path.relpath(document.resolve(), self._folder)).as_posix()

    def _vanished(self) -> list[str]:
        return [name for name in self._files if not os.path.exists(self._folder / name)]  # noqa: PTH110 (never raises)

    @cached_property
    def _of_vanished_files(self) -> _Record:
        records = [self._files[name] for name in self._vanished()]
        return _Record([use for it in records for use in it.uses], [mark for it in records for mark in it.passed])


def _lines(record: _Record) -> dict[str, str]:
    marks = defaultdict(list)
    for idiom, left, right in sorted(record.uses):
        marks[idiom].append(f"{left}-{right}")
    return {name: " ".join(each) for name, each in (marks | {_PASSED: sorted(record.passed)}).items() if each}


def _parse(stored: object, path: Path) -> dict[str, _Record]:
    if not (isinstance(stored, dict) and type(version := stored.get("format")) is int):
        raise ValueError("it states no format")
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this version reads up to {FORMAT}; upgrade idiomsmith")
    if not (isinstance(files := stored.get("files"), dict) and all(isinstance(it, dict) for it in files.values())):
        raise ValueError("it lists no files")
    records = {name: _Record() for name in files}
    for name, lines in files.items():
        for idiom, marks in lines.items():
            if not (isinstance(marks, str) and (idiom == _PASSED or _MARKS.fullmatch(marks))):
                raise ValueError(f"its line for {idiom!r} in {name} is damaged")
            if idiom == _PASSED:
                records[name].passed = marks.split()
            else:
                records[name].uses += [(idiom, mark[:4], mark[5:]) for mark in marks.split()]
    return records


def _take_unchanged(unmatched: dict[AnyRemark, Use], record: _Record, lexicon: Lexicon) -> Counter[Use]:
    """Take out the spots that a record has as they are. Returns its uses that are left over."""
    headwords = {idiom: entry.headword for idiom, *_ in record.uses if (entry := lexicon.get(idiom))}  # some merge
    stock = Counter((headwords.get(idiom, idiom), left, right) for idiom, left, right in record.uses)
    _pair_off(unmatched, stock, lambda use: use)
    passed = Counter(record.passed)
    for spot, use in list(unmatched.items()):
        if passed[mark := digest(use)] > 0:
            passed[mark] -= 1
            del unmatched[spot]
    return stock


def _pair_off(unmatched: dict[AnyRemark, Use], stock: Counter[Use], likeness: Callable[[Use], object]) -> None:
    """Take each spot and a recorded use that is like it out of their collections."""
    alike = defaultdict(list)
    for use in stock.elements():
        alike[likeness(use)].append(use)
    for spot, use in list(unmatched.items()):
        if partners := alike.get(likeness(use)):
            stock[partners.pop()] -= 1
            del unmatched[spot]

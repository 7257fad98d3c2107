"""A baseline: the findings that a project has accepted for now, so that only new ones are reported.

A use is known by its file, its idiom, and the words on each side of it in its sentence. Lines play no part.
"""

import hashlib
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.linting.page import Spot
from idiomsmith.text.decoding import read_file

FORMAT = 1
_WORDS_A_SIDE, _REACH = 3, 200  # words that count, and the characters among which they are sought
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*(?:\s|\Z)")
_MARKS = re.compile(r"[0-9a-f]{4}-[0-9a-f]{4}(?: [0-9a-f]{4}-[0-9a-f]{4})*")
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)

Use = tuple[str, str, str]  # an idiom, and digests of the words before and after it


def use_of(spot: Spot) -> Use:
    """What stays the same when a spot is moved, wrapped again or emphasised."""
    text = spot.passage.text
    before = _SENTENCE_END.split(text[max(0, spot.start - _REACH) : spot.start])[-1]
    after = _SENTENCE_END.split(text[spot.end : spot.end + _REACH])[0]
    sides = _words(before)[-_WORDS_A_SIDE:], _words(after)[:_WORDS_A_SIDE]
    left, right = (hashlib.sha256(" ".join(side).encode()).hexdigest()[:4] for side in sides)
    return spot.name, left, right


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Baseline:
    """The file at `path`. It names each document from its own folder, so it holds wherever a command is run."""

    def __init__(self, path: Path, files: dict[str, list[Use]] | None = None) -> None:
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
            return cls(path, _parse(json.loads(text), path))
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is no baseline ({error}); name another file, or delete this one") from error

    def new(self, document: Path, spots: Sequence[Spot], lexicon: Lexicon) -> list[Spot]:
        """The spots that it lacks. Each recorded use stands for one spot, the words on one side of which may differ."""
        name = self._name(document)
        unmatched = {spot: use_of(spot) for spot in spots}
        stock = _current(self._files.get(name, ()), lexicon)
        _pair_off(unmatched, stock, lambda use: use)
        _pair_off(unmatched, stock, lambda use: (use[0], use[1]))
        _pair_off(unmatched, stock, lambda use: (use[0], use[2]))
        if unmatched:
            _pair_off(unmatched, _current(self._of_vanished_files, lexicon), lambda use: use)  # a file was renamed
        return list(unmatched)

    def record(self, document: Path, spots: Iterable[Spot]) -> None:
        """Accept these spots, and no others, for a document."""
        self._files[self._name(document)] = [use_of(spot) for spot in spots]

    def prune(self, folder: Path) -> None:
        """Forget the documents under a folder that no longer exist."""
        for name in self._vanished():
            if (self._folder / name).resolve().is_relative_to(folder.resolve()):
                del self._files[name]

    def write(self) -> int:
        """Store it, with one sorted line for each idiom of a file, which merges well. Returns the count of uses."""
        files: dict[str, dict[str, str]] = {}
        for name, uses in sorted(self._files.items()):
            for idiom, left, right in sorted(uses):
                marks = files.setdefault(name, {})
                marks[idiom] = f"{marks.get(idiom, '')} {left}-{right}".lstrip()
        with replacing(self.path) as file:
            file.write(json.dumps({"format": FORMAT, "files": files}, indent=2).encode() + b"\n")
        return sum(map(len, self._files.values()))

    def _name(self, document: Path) -> str:
        return Path(os.path.relpath(document.resolve(), self._folder)).as_posix()

    def _vanished(self) -> list[str]:
        return [name for name in self._files if not os.path.exists(self._folder / name)]  # noqa: PTH110 (never raises)

    @cached_property
    def _of_vanished_files(self) -> list[Use]:
        return [use for name in self._vanished() for use in self._files[name]]


def _parse(stored: object, path: Path) -> dict[str, list[Use]]:
    if not (isinstance(stored, dict) and type(version := stored.get("format")) is int):
        raise ValueError("it states no format")
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this version reads up to {FORMAT}; upgrade idiomsmith")
    if not (isinstance(files := stored.get("files"), dict) and all(isinstance(it, dict) for it in files.values())):
        raise ValueError("it lists no files")
    parsed: dict[str, list[Use]] = defaultdict(list)
    for name, idioms in files.items():
        for idiom, marks in idioms.items():
            if not (isinstance(marks, str) and _MARKS.fullmatch(marks)):
                raise ValueError(f"its line for {idiom!r} in {name} is damaged")
            parsed[name] += [(idiom, mark[:4], mark[5:]) for mark in marks.split()]
    return dict(parsed)


def _current(uses: Iterable[Use], lexicon: Lexicon) -> Counter[Use]:
    """Under today's headwords, as a later lexicon may have merged or renamed an entry."""
    return Counter(((it.headword if (it := lexicon.get(idiom)) else idiom), left, right) for idiom, left, right in uses)


def _pair_off(unmatched: dict[Spot, Use], stock: Counter[Use], likeness: Callable[[Use], object]) -> None:
    """Take each spot and a recorded use that is like it out of their collections."""
    alike = defaultdict(list)
    for use in stock.elements():
        alike[likeness(use)].append(use)
    for spot, use in list(unmatched.items()):
        if partners := alike.get(likeness(use)):
            stock[partners.pop()] -= 1
            del unmatched[spot]

"""A project's settings: `idiomsmith.toml`, or the `[tool.idiomsmith]` table of `pyproject.toml`."""

import difflib
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from pathspec import GitIgnoreSpec

from idiomsmith.errors import InputError
from idiomsmith.text.decoding import read_file
from idiomsmith.verbs.options import Level, SimplifyOptions

FORMAT = 1
_KEYS = ("format", "allow", "lexicons", "exclude", "level")
_OWN_TABLE = re.compile(r"tool\s*\.\s*[\"']?idiomsmith\b|^\s*idiomsmith\s*[.=]", re.MULTILINE)


@dataclass(frozen=True)
class Settings:
    """What a project asks of `check` and of the verbs that read its files."""

    allow: tuple[str, ...] = ()  # idioms that are neither reported nor rewritten
    lexicons: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()  # as in .gitignore, from the folder of `path`
    level: Level = SimplifyOptions.level
    path: Path | None = None

    @classmethod
    def near(cls, folder: Path) -> "Settings":
        """The nearest settings at or above `folder`, or the defaults. Files further up are not merged in."""
        folder = folder.resolve()
        for place in (folder, *folder.parents):
            for path in (place / "idiomsmith.toml", place / "pyproject.toml"):
                if path.is_file() and (table := _table(path)) is not None:
                    return _parse(table, path)
        return cls()

    @classmethod
    def read(cls, path: Path) -> "Settings":
        """The settings in one file."""
        table = _table(path)
        if table is None:
            raise InputError(f"{path} has no [tool.idiomsmith] table; add one, or name another file")
        return _parse(table, path)

    def excludes(self, path: Path) -> bool:
        """Whether `exclude` covers a file or a folder."""
        root = self.path.parent.resolve() if self.path else Path.cwd()
        place = path.parent.resolve() / path.name
        if not (self.exclude and place.is_relative_to(root)):
            return False
        name = place.relative_to(root).as_posix()
        return self._excluded.match_file(f"{name}/" if path.is_dir() else name)

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines(self.exclude)


def _table(path: Path) -> Any:
    text = read_file(path).text
    shared = path.name == "pyproject.toml"
    if shared and not _OWN_TABLE.search(text):
        return None
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}; mend that line") from error
    tool = table.get("tool")
    own = tool.get("idiomsmith") if isinstance(tool, dict) else None
    return own if shared or (own is not None and len(table) == 1) else table


def _parse(table: Any, path: Path) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{path}: tool.idiomsmith is not a table; start it with the line [tool.idiomsmith]")
    version = table.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: format is {version!r}; write format = {FORMAT}")
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this version reads up to {FORMAT}; upgrade idiomsmith")
    for key in table:
        if key not in _KEYS:
            near = difflib.get_close_matches(key.lower(), _KEYS, 1, 0.5)
            remedy = f"did you mean {near[0]!r}?" if near else f"the settings are {', '.join(_KEYS)}"
            raise InputError(f"{path}: unknown setting {key!r}; {remedy}")
    level = table.get("level", Settings.level)
    if level not in get_args(Level):
        raise InputError(f"{path}: level is {level!r}; use 'opaque' or 'all'")
    allow, lexicons, exclude = (_strings(table, key, path) for key in ("allow", "lexicons", "exclude"))
    if bad := [pattern for pattern in exclude if not _is_pattern(pattern)]:
        raise InputError(f"{path}: cannot exclude {bad[0]!r}; write it as in .gitignore")
    return Settings(allow, tuple(path.parent / Path(name).expanduser() for name in lexicons), exclude, level, path)


def _strings(table: dict[str, Any], key: str, path: Path) -> tuple[str, ...]:
    given = table.get(key, [])
    items = [given] if isinstance(given, str) else given
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise InputError(f'{path}: {key} is {given!r}; write a list of strings, as in {key} = ["…"]')
    return tuple(items)


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True

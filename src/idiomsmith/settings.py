"""A project's settings: `idiomsmith.toml`, or the `[tool.idiomsmith]` table of `pyproject.toml`."""

import difflib
import re
import reprlib
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from idiomsmith.errors import InputError
from idiomsmith.formats.registry import FORMATS, SUFFIXES, syntax_of
from idiomsmith.lexicon.entries import KINDS
from idiomsmith.text.decoding import read_file
from idiomsmith.verbs.options import Level, SimplifyOptions

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FORMAT = 1
NAMES = ("idiomsmith.toml", "pyproject.toml")  # in one folder, the first wins
_KEYS = ("format", "allow", "wording", "lexicons", "include", "exclude", "formats", "level", "baseline")
_OWN_TABLE = re.compile(r"tool\s*\.\s*[\"']?idiomsmith\b|^\s*idiomsmith\s*[.=]", re.MULTILINE)
_ONLY_IF_INCLUDED = {".json"}  # most such files are data
_ANY_NAME = "\1"  # a pattern that matches this file name matches all in the folder


class Wording(NamedTuple):
    """A team's own plain words for an idiom, best first. With no `sense` they serve for all its senses."""

    idiom: str
    sense: str | None
    words: tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    """What a project asks of `check` and of the verbs that read its files. Patterns are as in .gitignore."""

    allow: tuple[str, ...] = ()  # idioms that are neither reported nor rewritten
    lexicons: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()  # patterns, from the folder of `path`
    level: Level = SimplifyOptions.level
    path: Path | None = None
    include: tuple[str, ...] = ()  # patterns of further files to read in a folder
    formats: tuple[tuple[str, str], ...] = ()  # each pattern with the name of a format
    allowed_senses: tuple[tuple[str, str], ...] = ()  # each idiom with words that name one of its senses
    allowed_kinds: tuple[str, ...] = ()
    wording: tuple[Wording, ...] = ()
    baseline: Path | None = None

    @classmethod
    def near(cls, folder: Path) -> "Settings":
        """The nearest settings at or above `folder`, or the defaults. Files further up are not merged in."""
        for path in places(folder):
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
        return self._matches(self.exclude, path)

    def includes(self, path: Path) -> bool:
        """Whether a file is read when its folder is. A pattern for a whole folder adds no unknown suffix."""
        suffix = path.suffix.lower()
        if self._format(path) or (suffix in SUFFIXES and suffix not in _ONLY_IF_INCLUDED):
            return True
        if not self._matches(self.include, path):
            return False
        by_name = (pattern for pattern in self.include if not self._matches((pattern,), path.with_name(_ANY_NAME)))
        return suffix in SUFFIXES or self._matches(tuple(by_name), path)

    def syntax_of(self, path: Path) -> str:
        """The name of a file's format: by the last pattern of `formats` that matches, or else by its suffix."""
        return self._format(path) or syntax_of(path)

    def _format(self, path: Path) -> str | None:
        return next((name for pattern, name in reversed(self.formats) if self._matches((pattern,), path)), None)

    def _matches(self, patterns: tuple[str, ...], path: Path) -> bool:
        if not patterns:
            return False
        root = self.path.parent.resolve() if self.path else Path.cwd()
        place = path.parent.resolve() / path.name
        if not place.is_relative_to(root):
            return False
        name = place.relative_to(root).as_posix()
        return _compiled(patterns).match_file(f"{name}/" if path.is_dir() else name)


def places(folder: Path) -> Iterator[Path]:
    """The files that could hold a folder's settings, nearest first."""
    folder = folder.resolve()
    return (place / name for place in (folder, *folder.parents) for name in NAMES)


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def _table(path: Path) -> Any:
    text = read_file(path).text
    shared = path.name == "pyproject.toml"
    if shared and not _OWN_TABLE.search(text):
        return None
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}; mend that line") from error
    except RecursionError:
        raise InputError(f"{path} has lists or tables nested too deeply to read; flatten them") from None
    tool = table.get("tool")
    own = tool.get("idiomsmith") if isinstance(tool, dict) else None
    return own if shared or (own is not None and len(table) == 1) else table


def _parse(table: Any, path: Path) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{path}: tool.idiomsmith is not a table; start it with the line [tool.idiomsmith]")
    version = table.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: format is {reprlib.repr(version)}; write format = {FORMAT}")
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this version reads up to {FORMAT}; upgrade idiomsmith")
    try:
        return _settings(table, path)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _settings(table: dict[str, Any], path: Path) -> Settings:
    for key in table:
        _choice("setting", key, _KEYS)
    level = table.get("level", Settings.level)
    if level not in get_args(Level):
        raise ValueError(f"level is {reprlib.repr(level)}; use 'opaque' or 'all'")
    baseline = table.get("baseline")
    if baseline is not None and not (isinstance(baseline, str) and baseline):
        raise ValueError(f'baseline is {reprlib.repr(baseline)}; name a file, as in baseline = "idioms.json"')
    idioms, senses, kinds = _allowances(table.get("allow", []))
    formats = _subtable(table, "formats", '"*.txt" = "markdown"')
    return Settings(
        allow=idioms,
        lexicons=tuple(
            path.parent / Path(name).expanduser() for name in _strings("lexicons", table.get("lexicons", []))
        ),
        exclude=_patterns("exclude", table.get("exclude", [])),
        level=level,
        path=path,
        include=_patterns("include", table.get("include", [])),
        formats=tuple((it, _choice("format", formats[it], FORMATS)) for it in _patterns("match", list(formats))),
        allowed_senses=senses,
        allowed_kinds=kinds,
        wording=tuple(_wordings(_subtable(table, "wording", '"spill the beans" = "tell the secret"'))),
        baseline=path.parent / Path(baseline).expanduser() if baseline else None,
    )


def _allowances(given: Any) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...], tuple[str, ...]]:
    """The idioms, the senses and the kinds."""
    idioms, senses, kinds = [], [], []
    for item in given if isinstance(given, list) else [given]:
        match item:
            case str(idiom):
                idioms.append(idiom)
            case {"idiom": str(idiom)} if len(item) == 1:
                idioms.append(idiom)
            case {"idiom": str(idiom), "sense": str(sense)} if len(item) == 2:
                senses.append((idiom, sense))
            case {"kind": kind} if len(item) == 1:
                kinds.append(_choice("kind", kind, KINDS))
            case _:
                raise ValueError(
                    f"allow has {reprlib.repr(item)}; write a list of strings, "
                    'or of tables such as { idiom = "…", sense = "…" } and { kind = "…" }'
                )
    return tuple(idioms), tuple(senses), tuple(kinds)


def _wordings(table: dict[str, Any]) -> Iterator[Wording]:
    for idiom, value in table.items():
        for sense, given in value.items() if isinstance(value, dict) else [(None, value)]:
            words = tuple(" ".join(it.replace("’", "'").split()) for it in _strings(f'wording."{idiom}"', given))
            if not (words and all(it.strip(" ~=") for it in words)):
                raise ValueError(f"the wording for {idiom!r} is empty; give the words to use in its place")
            yield Wording(idiom, sense, words)


def _subtable(table: dict[str, Any], key: str, example: str) -> dict[str, Any]:
    given = table.get(key, {})
    if not isinstance(given, dict):
        raise ValueError(f"{key} is {reprlib.repr(given)}; write a table, as in {key} = {{ {example} }}")
    if stray := [name for name in given if name in _KEYS]:
        raise ValueError(f"{stray[0]} stands in the table {key}; move it above that table's heading")
    return given


def _choice(what: str, given: Any, choices: Collection[str]) -> str:
    if isinstance(given, str) and given in choices:
        return given
    near = difflib.get_close_matches(given.lower(), choices, 1, 0.5) if isinstance(given, str) else []
    remedy = f"did you mean {near[0]!r}?" if near else f"the {what}s are {', '.join(choices)}"
    raise ValueError(f"unknown {what} {reprlib.repr(given)}; {remedy}")


def _strings(key: str, given: Any) -> tuple[str, ...]:
    items = [given] if isinstance(given, str) else given
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise ValueError(f'{key} is {reprlib.repr(given)}; write a list of strings, as in {key} = ["…"]')
    return tuple(items)


def _patterns(verb: str, given: Any) -> tuple[str, ...]:
    patterns = _strings(verb, given)
    for pattern in patterns:
        try:
            _compiled((pattern,))
        except (ValueError, re.error) as error:
            raise ValueError(f"cannot {verb} {pattern!r}; write it as in .gitignore") from error
    return patterns

"""The settings, lexicons and baselines that open documents follow, read again when their files change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from idiomsmith.editor import Editor
from idiomsmith.formats.registry import FORMATS, SUFFIXES
from idiomsmith.linting.baseline import Baseline
from idiomsmith.linting.page import Page, Spot
from idiomsmith.settings import Settings, places

_LANGUAGES = {  # editors' names for the formats, where they differ from ours
    "plaintext": "text",
    "gitcommit": "text",
    "git-commit": "text",
    "restructuredtext": "rst",
}


class Projects(Protocol):
    """The settings and the editor for each folder's files."""

    def settings(self, folder: Path | None) -> Settings: ...

    def editor(self, folder: Path | None) -> Editor: ...


@dataclass(frozen=True)
class Buffer:
    """One version of a document in the editor. An unsaved one has no `path`, and counts as in `folder`."""

    text: str
    version: int | None
    language: str | None
    path: Path | None
    folder: Path


@dataclass(frozen=True)
class Checked:
    """A buffer's findings."""

    buffer: Buffer
    page: Page
    spots: list[Spot]


class Workspace:
    """`projects` starts afresh on each call. `files` are those that flags name. For use from one thread."""

    def __init__(self, projects: Callable[[], Projects], files: Iterable[Path] = ()) -> None:
        self._start, self._files = projects, list(files)
        self._forget()

    def check(self, buffer: Buffer, earlier: Checked | None = None) -> Checked | None:
        """None for what is no document. Passages that `earlier` had are not judged again."""
        self._watch([*self._files, *places(buffer.folder)])
        settings = self._projects.settings(buffer.folder)
        self._watch(filter(None, [*settings.lexicons, settings.baseline]))
        if not (syntax := _syntax(buffer, settings)):
            return None
        editor = self._projects.editor(buffer.folder)
        page = Page(editor, buffer.text, syntax)
        spots = list(page.spots(earlier.page.judged if earlier and earlier.page.editor is editor else None))
        if settings.baseline and buffer.path:
            if settings.baseline not in self._baselines or not earlier:  # a newly opened file may be a renamed one
                self._baselines[settings.baseline] = Baseline.read(settings.baseline)
            spots = self._baselines[settings.baseline].new(buffer.path, spots, editor.smith.lexicon)
        return Checked(buffer, page, spots)

    def refresh(self) -> bool:
        """Whether a file that a check depended on has changed, appeared or gone. If so, all are read again."""
        if has_changed := any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
            self._forget()
        return has_changed

    def _forget(self) -> None:
        self._projects = self._start()
        self._baselines: dict[Path, Baseline] = {}
        self._stamps: dict[Path, object] = {}

    def _watch(self, paths: Iterable[Path]) -> None:
        """Before they are read, so that no change falls between the two."""
        self._stamps |= {path: _stamp(path) for path in paths if path not in self._stamps}


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _syntax(buffer: Buffer, settings: Settings) -> str | None:
    """As `check` would read the file. Where its name says nothing, by the editor's language."""
    path, language = buffer.path, _LANGUAGES.get(buffer.language or "", buffer.language)
    if path and settings.excludes(path):
        return None
    if path and settings.includes(path):
        syntax: str | None = settings.syntax_of(path)
    else:
        syntax = None if (path and path.suffix.lower() in SUFFIXES) or language == "json" else language
    return syntax if syntax in FORMATS and not FORMATS[syntax].package else None

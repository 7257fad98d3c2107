"""A project's documents, and the settings and the editor that apply in each folder."""

import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from idiomsmith.errors import InputError
from idiomsmith.formats.opening import Opened, open_path, open_stream

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith
    from idiomsmith.editor import Editor
    from idiomsmith.models.protocols import Networks
    from idiomsmith.settings import Settings

logger = logging.getLogger("idiomsmith")
STDIN = Path("-")


@dataclass(frozen=True)
class Selection:
    """What a command was given, sorted into what it reads and what it does not."""

    documents: list[Path]
    skipped: list[Path]  # files in a folder that are no documents
    excluded: list[Path]  # files and folders that the settings exclude


class Projects:
    """Built from a command's flags. Folders whose settings name the same lexicons share their models."""

    def __init__(
        self,
        config: Path | None,
        models: list[Path] | None,
        lexicons: list[Path] | None,
        device: str,
        networks: "Networks | None",
    ) -> None:
        self._device, self._networks = device, networks
        self._config, self._models, self._lexicons = config, models, lexicons or []
        self._settings: dict[Path | None, Settings] = {}
        self._smiths: dict[tuple[Path, ...], Idiomsmith] = {}
        self._editors: dict[Settings, Editor] = {}

    def settings(self, folder: Path | None) -> "Settings":
        """Text that is in no folder has only the settings of --config."""
        from idiomsmith.settings import Settings

        key = self._config or folder
        if key not in self._settings:
            self._settings[key] = (Settings.read if self._config else Settings.near)(key) if key else Settings()
        return self._settings[key]

    def editor(self, folder: Path | None) -> "Editor":
        """The editor for a folder's files."""
        settings = self.settings(folder)

        from idiomsmith.api import Idiomsmith
        from idiomsmith.editor import Editor

        if settings.lexicons not in self._smiths:
            lexicons = [*settings.lexicons, *self._lexicons]
            self._smiths[settings.lexicons] = Idiomsmith(self._models, lexicons, self._device, networks=self._networks)
        if settings not in self._editors:
            self._editors[settings] = Editor(settings, self._smiths[settings.lexicons])
        return self._editors[settings]

    def open(self, path: Path, syntax: str | None, encoding: str | None) -> Opened:
        """A file or standard input, in the format that its settings give it unless `syntax` names another."""
        if path == STDIN:
            return open_stream(sys.stdin.buffer, "standard input", syntax, encoding, has_flag=True)
        return open_path(path, syntax or self.settings(path.parent).syntax_of(path), encoding)

    def files(self, paths: list[Path]) -> list[Path]:
        """The documents among some files and folders."""
        return self.select(paths).documents

    def select(self, paths: list[Path]) -> Selection:
        """Each file once. One that is named is read even if git ignores it, but not if the settings exclude it."""
        from idiomsmith.formats.walk import files_under

        excluded: set[Path] = set()

        def is_excluded(path: Path) -> bool:
            if answer := self.settings(path.parent).excludes(path):
                excluded.add(path.resolve())
            return answer

        documents: dict[Path, Path] = {}
        others: set[Path] = set()
        for path in (each for given in paths for each in _expanded(given)):
            if path != STDIN and not path.exists():
                raise InputError(f"{path} does not exist; check the path")
            if path.is_dir():
                files = files_under(path, is_excluded)
                wanted = [file for file in files if self.settings(file.parent).includes(file)]
                others.update(file.resolve() for file in files)
                if not wanted:
                    logger.warning("%s has no file to check; `include` in the settings adds files", path)
            else:
                wanted = [] if is_excluded(path) else [path]
            for file in wanted:
                documents.setdefault(file.resolve(), file)
        return Selection(list(documents.values()), sorted(others - documents.keys()), sorted(excluded))


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform == "win32" and not path.exists():
        return sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor)))) or [path]
    return [path]

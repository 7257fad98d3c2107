"""A project's documents, and the settings and the editor that apply in each folder."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from idiomsmith.errors import InputError
from idiomsmith.formats.registry import SUFFIXES

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith
    from idiomsmith.editor import Editor
    from idiomsmith.models.protocols import Networks
    from idiomsmith.settings import Settings

logger = logging.getLogger("idiomsmith")
STDIN = Path("-")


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

    def files(self, paths: list[Path]) -> Iterator[Path]:
        """Each document once. One that is named is read even if git ignores it, but not if the settings exclude it."""
        from idiomsmith.formats.walk import documents

        def is_excluded(path: Path) -> bool:
            return self.settings(path.parent).excludes(path)

        seen: set[Path] = set()
        for path in (each for given in paths for each in _expanded(given)):
            if path != STDIN and not path.exists():
                raise InputError(f"{path} does not exist; check the path")
            files = documents(path, is_excluded) if path.is_dir() else [] if is_excluded(path) else [path]
            if path.is_dir() and not files:
                logger.warning("%s has no file to check; a folder's documents end in %s", path, " ".join(SUFFIXES))
            for file in files:
                if file.resolve() not in seen:
                    seen.add(file.resolve())
                    yield file


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform == "win32" and not path.exists():
        return sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor)))) or [path]
    return [path]

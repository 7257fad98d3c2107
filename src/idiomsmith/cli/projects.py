"""The settings, and the editor, that apply in each folder."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith
    from idiomsmith.editor import Editor
    from idiomsmith.models.protocols import Networks
    from idiomsmith.settings import Settings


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

"""The settings, and the editor, that apply in each folder."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith
    from idiomsmith.editor import Editor
    from idiomsmith.settings import Settings


class Editors:
    def __init__(
        self, config: Path | None, models: list[Path] | None, lexicons: list[Path] | None, device: str
    ) -> None:
        self._device = device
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
        settings = self.settings(folder)

        from idiomsmith.api import Idiomsmith
        from idiomsmith.editor import Editor

        if settings.lexicons not in self._smiths:
            self._smiths[settings.lexicons] = Idiomsmith(
                self._models, [*settings.lexicons, *self._lexicons], self._device
            )
        if settings not in self._editors:
            self._editors[settings] = Editor(settings, self._smiths[settings.lexicons])
        return self._editors[settings]

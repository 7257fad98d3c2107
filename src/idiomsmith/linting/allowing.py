"""Adding an idiom to `allow` in a project's settings file, whose comments and layout stay."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from idiomsmith.files import replacing
from idiomsmith.settings import NAMES, Settings
from idiomsmith.text.decoding import Decoded, read_file


def settings_file(settings: Settings, folder: Path, project: Path) -> Path:
    """The file that holds a folder's settings. A new one goes at the top of its repository, or else of `project`."""
    if settings.path:
        return settings.path
    folder, project = folder.resolve(), project.resolve()
    top = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)
    return (top or (project if folder.is_relative_to(project) else folder)) / NAMES[0]


def allow(path: Path, idiom: str) -> None:
    """Write `idiom` into the settings at `path`, which need not exist yet."""
    if path.exists() and idiom in Settings.read(path).allow:
        return
    file = read_file(path) if path.exists() else Decoded("", "utf-8", b"")
    document: Any = tomlkit.parse(file.text.replace("\r\n", "\n"))
    table = document["tool"]["idiomsmith"] if "tool" in document else document
    allowed = table.get("allow")
    if isinstance(allowed, AoT):  # written as [[allow]]
        allowed.append({"idiom": idiom})
    elif isinstance(allowed, list):
        allowed.append(idiom)
    else:
        items = tomlkit.array()
        items.extend([idiom] if allowed is None else [allowed.unwrap(), idiom])
        table["allow"] = items
    with replacing(path) as draft:
        draft.write(file.encode(tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in file.text else "\n")))

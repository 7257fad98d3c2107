"""Putting the parts of several model folders into one, so that they can be calibrated and shipped together."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.files import staged
from idiomsmith.models import calibration
from idiomsmith.models.manifest import Part, read_manifest, write_manifest


def join(folders: Sequence[Path], target: Path) -> None:
    """Each part, and each verb's calibration, comes from the first folder that has or serves it, as under `--model`.

    `target` may be one of the folders. It is replaced whole or not at all.
    """
    parts: dict[str, Part] = {}
    for part in (part for folder in folders for part in read_manifest(folder)):
        part.verify()
        parts.setdefault(part.name, part)
    if target.exists():
        _refuse_other_files(target)
    served = {verb: part.folder for part in reversed(parts.values()) for verb in part.verbs}
    weights = {verb: tables for verb, folder in served.items() if (tables := calibration.stored(folder).get(verb))}
    with staged(target.resolve()) as draft:
        for part in parts.values():
            for name in part.files:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(part.folder / name, draft / name)
        write_manifest(draft, sorted(parts.values(), key=lambda part: part.name))
        if weights:
            (draft / calibration.FILE).write_text(calibration.to_json(weights), "utf-8")


def _refuse_other_files(target: Path) -> None:
    if not target.is_dir():
        raise InputError(f"{target} is a file; give --out a folder")
    files = {path.relative_to(target).as_posix() for path in target.rglob("*") if path.is_file()}
    if "manifest.json" in files:
        files -= {"manifest.json", calibration.FILE, *(name for part in read_manifest(target) for name in part.files)}
    if files:
        raise InputError(f"{target} holds {min(files)}, which is no part of a model; give --out another folder")

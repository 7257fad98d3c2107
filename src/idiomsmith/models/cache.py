"""The cache of converted models. A part is converted once, and after that needs neither its backbone nor a network."""

import hashlib
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from idiomsmith.errors import ModelError
from idiomsmith.files import cache_folder, findings_folder, sha256, staged
from idiomsmith.models.hub import backbone_folder, is_fetched
from idiomsmith.models.manifest import PART_NAMES, Part

if TYPE_CHECKING:
    from filelock import FileLock

logger = logging.getLogger("idiomsmith")
_GENERATOR_VERSION, _ENCODER_VERSION = 3, 4  # raise one when its graphs change
_DIGESTS = "sha256.json"
_OURS = re.compile(rf"\.?({'|'.join(PART_NAMES)})-[0-9a-f]{{16}}(\..*)?")
_COMPILED_LEXICON = re.compile(r"lexicon-[0-9a-f]{16}\.(json|lines)")


def _converted_folder(part: Part, device: str) -> Path:
    version = _GENERATOR_VERSION if part.name == "generator" else _ENCODER_VERSION
    facts = [version, part.files, part.lora_scale, part.hub and part.hub.revision]
    identity = json.dumps(facts if device == "cpu" else [*facts, device], sort_keys=True)
    return cache_folder() / f"{part.name}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def is_converted(part: Part, device: str) -> bool:
    """Whether `prepare` has nothing to do."""
    return _converted_folder(part, device).is_dir()


def announce(parts: Iterable[Part], device: str = "cpu") -> None:
    """State the size of what preparing these parts will download."""
    hubs = {part.hub for part in parts if part.hub and not is_converted(part, device)}
    if missing := sorted((hub for hub in hubs if not is_fetched(hub)), key=lambda hub: hub.size):
        names = " and ".join(hub.repository for hub in missing)
        logger.info(
            "Downloading %d MB from huggingface.co, once: %s", round(sum(hub.size for hub in missing) / 1e6), names
        )


def prepare(part: Part, device: str = "cpu") -> Path:
    """The part's converted folder, which appears whole or not at all. A GPU gets fp32: the int8 products need a CPU."""
    folder = _converted_folder(part, device)
    if folder.is_dir():
        return folder
    part.verify()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _lock(folder):
            if not folder.is_dir():
                _convert(part, folder, int8=device == "cpu")
    except OSError as error:
        raise ModelError(
            f"cannot write to {folder.parent} ({error.strerror}); set IDIOMSMITH_CACHE to a writable folder with space"
        ) from error
    return folder


def _lock(folder: Path) -> "FileLock":
    from filelock import FileLock, Timeout

    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
        lock.release()
    except Timeout:
        logger.info("Waiting for another process that is preparing the same model")
    return lock


def _convert(part: Part, folder: Path, int8: bool) -> None:
    from idiomsmith.models.onnx.convert import convert

    for stale in folder.parent.glob(f".{folder.name}.*"):  # left by a process that was killed
        shutil.rmtree(stale, ignore_errors=True)
    backbone = backbone_folder(part)
    logger.info("Converting the %s to %s, once", part.name, "int8" if int8 else "fp32")
    with staged(folder) as draft:
        convert(part, backbone, draft, int8)
        (draft / _DIGESTS).write_text(json.dumps(_digests(draft)), "utf-8")
        for path in draft.iterdir():  # ONNX writes weights for their owner alone, and an image may run as another user
            path.chmod(0o644)


def _digests(folder: Path) -> dict[str, str]:
    return {path.name: sha256(path) for path in sorted(folder.iterdir())}


def verify(part: Part, device: str = "cpu") -> Path | None:
    """Check every byte of a part and of its converted folder, which is returned. None if it is not converted yet."""
    part.verify()
    folder = _converted_folder(part, device)
    if not folder.is_dir():
        return None
    if (folder / _DIGESTS).exists():
        try:
            expected = dict(json.loads((folder / _DIGESTS).read_bytes()))
        except (ValueError, TypeError):
            expected = {_DIGESTS: ""}
    else:  # an earlier release recorded none, and converting again gives the same bytes
        with tempfile.TemporaryDirectory() as scratch:
            _convert(part, again := Path(scratch) / folder.name, int8=device == "cpu")
            expected = json.loads((again / _DIGESTS).read_bytes())
    for name, digest in expected.items():
        if not (path := folder / name).is_file() or sha256(path) != digest:
            raise ModelError(f"{path} is {'damaged' if path.exists() else 'missing'}; run `idiomsmith models clear`")
    return folder


def clear() -> int:
    """Delete the converted models, compiled lexicons and findings, and nothing else there. Returns the bytes freed."""
    freed = 0
    for path in cache_folder().glob("*"):
        if path.is_dir() and (_OURS.fullmatch(path.name) or path == findings_folder()):
            freed += sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
            shutil.rmtree(path)
        elif _COMPILED_LEXICON.fullmatch(path.name):
            freed += path.stat().st_size
            path.unlink()
    return freed

"""The model folder: `manifest.json`, and for each part an adapter, a whole backbone, or both."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from idiomsmith.errors import ModelError
from idiomsmith.files import sha256

FORMAT = 2  # 1 keys a retriever's prototypes by definition, and has no calibration
INPUT_FORMATS = {"generator": (1,), "detector": (1, 2), "retriever": (1,), "tagger": (1,), "verifier": (1,)}
SHIPPED = Path(__file__).parent / "shipped"
SMALL = Path(__file__).parent / "small"  # a second generator, which spares `simplify` the download of the first
BACKBONE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
PART_NAMES = tuple(INPUT_FORMATS)
_REMEDY = "copy the folder again, or export it again with `idiomsmith train`"


@dataclass(frozen=True)
class Hub:
    """A public backbone at a pinned revision."""

    repository: str
    revision: str
    size: int  # bytes to download


@dataclass(frozen=True)
class Part:
    """One network of a model."""

    name: str
    folder: Path
    verbs: tuple[str, ...]
    hub: Hub | None  # None: the backbone's files are in the folder
    lora_scale: float
    files: dict[str, str] = field(hash=False)  # path in the folder -> SHA-256
    input_format: int = 1

    @property
    def adapter(self) -> Path:
        """LoRA matrices (`<layer>.lora_A`, `<layer>.lora_B`) and heads (`head.*`); either may be absent."""
        return self.folder / f"{self.name}.safetensors"

    @property
    def notes(self) -> Path:
        """Optional facts about the training data."""
        return self.folder / f"{self.name}.json"

    @property
    def own_backbone(self) -> Path:
        return self.folder / self.name

    def verify(self) -> None:
        """Refuse a part whose files are not those that its manifest lists."""
        for name, digest in self.files.items():
            path = self.folder / name
            if not path.is_file() or sha256(path) != digest:
                raise ModelError(f"{path} is {'damaged' if path.exists() else 'missing'}; {_REMEDY}")


def read_manifest(folder: Path) -> list[Part]:
    """The parts of a model folder."""
    path = folder / "manifest.json"
    if not path.is_file():
        raise ModelError(f"{folder} has no manifest.json; give the `model` folder that `idiomsmith train` exported")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] not in range(1, FORMAT + 1):
            raise ModelError(
                f"{path} has format {manifest['format']}, and this release reads up to {FORMAT}; upgrade idiomsmith"
            )
        parts = [_part(name, folder, fields) for name, fields in manifest["parts"].items()]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path} is damaged ({type(error).__name__}: {error}); {_REMEDY}") from error
    if not parts:
        raise ModelError(f"{path} lists no parts; {_REMEDY}")
    return parts


def _part(name: str, folder: Path, fields: dict[str, Any]) -> Part:
    if fields["input_format"] not in INPUT_FORMATS.get(name, ()):
        raise ModelError(f"this release cannot run the {name} in {folder}; upgrade idiomsmith")
    hub = Hub(**fields["hub"]) if fields["hub"] else None
    return Part(
        name,
        folder,
        tuple(fields["verbs"]),
        hub,
        float(fields["lora_scale"]),
        dict(fields["files"]),
        fields["input_format"],
    )


def write_manifest(folder: Path, parts: list[Part]) -> None:
    """Describe the parts, whose files are in `folder`."""
    described = {
        part.name: {
            "verbs": part.verbs,
            "input_format": part.input_format,
            "hub": asdict(part.hub) if part.hub else None,
            "lora_scale": part.lora_scale,
            "files": part.files,
        }
        for part in parts
    }
    (folder / "manifest.json").write_text(json.dumps({"format": FORMAT, "parts": described}, indent=2) + "\n", "utf-8")

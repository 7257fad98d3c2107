"""The parts that serve each verb: those of the user's model folders, else the shipped ones. Each loads on first use."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from idiomsmith.errors import IdiomsmithError, InputError, ModelError
from idiomsmith.models import cache
from idiomsmith.models.manifest import SHIPPED, Part, read_manifest

if TYPE_CHECKING:
    from idiomsmith.models.onnx.encoders import Detector, Retriever
    from idiomsmith.models.onnx.generator import Generator

Network = TypeVar("Network")


class Bundle:
    def __init__(self, folders: Iterable[Path] = (), device: str = "cpu") -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"device is {device!r}; use 'cpu' or 'cuda'")
        if device != "cpu":
            from idiomsmith.models.onnx.session import check_device

            check_device(device)
        self.device = device
        own = [part for folder in folders for part in read_manifest(folder)]
        for part in own:
            part.verify()
        self.parts = own + [
            part for folder in sorted(SHIPPED.iterdir()) if folder.is_dir() for part in read_manifest(folder)
        ]
        self._loaded: dict[Part, Any] = {}
        self._lock = threading.Lock()

    def generator(self, verb: str) -> "Generator":
        from idiomsmith.models.onnx.generator import Generator

        return self._load(self._part("generator", verb), Generator)

    def detector(self, verb: str = "find") -> "Detector":
        from idiomsmith.models.onnx.encoders import Detector

        return self._load(self._part("detector", verb), Detector)

    def retriever(self, verb: str = "idiomize") -> "Retriever":
        from idiomsmith.models.onnx.encoders import Retriever

        return self._load(self._part("retriever", verb), Retriever)

    def _part(self, name: str, verb: str) -> Part:
        for part in self.parts:
            if part.name == name and verb in part.verbs:
                return part
        raise ModelError(f"no {name} serves `{verb}`, so this installation is incomplete; install idiomsmith again")

    def _load(self, part: Part, kind: Callable[[Path, str], Network]) -> Network:
        with self._lock:
            if part not in self._loaded:
                cache.announce([part], self.device)
                folder = cache.prepare(part, self.device)
                try:
                    self._loaded[part] = kind(folder, self.device)
                except (IdiomsmithError, AttributeError, ImportError):  # the last two come from a library, not a file
                    raise
                except Exception as error:  # the engine and the tokenizer raise plain `Exception`s
                    raise ModelError(
                        f"{folder} is damaged ({type(error).__name__}); run `idiomsmith models clear`"
                    ) from error
            return self._loaded[part]

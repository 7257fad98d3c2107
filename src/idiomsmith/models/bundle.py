"""The parts that serve each verb: those of the user's model folders, else the shipped ones. Each loads on first use."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from idiomsmith.errors import IdiomsmithError, InputError, ModelError
from idiomsmith.models import cache, calibration
from idiomsmith.models.calibration import Weights
from idiomsmith.models.manifest import PART_NAMES, SHIPPED, SMALL, Part, read_manifest
from idiomsmith.models.protocols import Detector, Generator, Networks, Retriever, Tagger, Verifier

_ON_THE_ENGINE = {  # by part and input format
    ("detector", 1): "idiomsmith.models.onnx.encoders:OnnxDetector",
    ("detector", 2): "idiomsmith.models.onnx.encoders:OnnxSenseDetector",
    ("retriever", 1): "idiomsmith.models.onnx.encoders:OnnxRetriever",
    ("generator", 1): "idiomsmith.models.onnx.generator:OnnxGenerator",
    ("tagger", 1): "idiomsmith.models.onnx.encoders:OnnxTagger",
    ("verifier", 1): "idiomsmith.models.onnx.encoders:OnnxVerifier",
}


class Bundle:
    """The networks and the weights of every verb."""

    def __init__(self, folders: Iterable[Path] = (), device: str = "cpu", networks: Networks | None = None) -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"device is {device!r}; use 'cpu' or 'cuda'")
        if device != "cpu":
            from idiomsmith.models.onnx.session import check_device

            check_device(device)
        self.device = device
        own = [part for folder in folders for part in read_manifest(folder)]
        for part in own:
            part.verify()
        self.parts = own + read_manifest(SHIPPED) + read_manifest(SMALL)
        self._networks = networks or Networks()
        self._weights = {verb: self._find_weights(verb) for verb in calibration.uncalibrated()}
        self._loaded: dict[Part, Any] = {}
        self._locks = {part: threading.Lock() for part in self.parts}  # so that one download holds up no other part

    def generator(self, verb: str) -> Generator:
        """The generator that serves a verb."""
        return self._networks.generator or self._load("generator", verb)

    def detector(self, verb: str = "find") -> Detector:
        """The detector that serves a verb."""
        return self._networks.detector or self._load("detector", verb)

    def retriever(self, verb: str = "idiomize") -> Retriever:
        """The retriever that serves a verb."""
        return self._networks.retriever or self._load("retriever", verb)

    def tagger(self) -> Tagger:
        """The tagger, which serves `--discover`."""
        return self._networks.tagger or self._load("tagger", "discover")

    def verifier(self, verb: str) -> Verifier:
        """The verifier that serves a rewriting verb."""
        return self._networks.verifier or self._load("verifier", verb)

    @property
    def retriever_chooses_senses(self) -> bool:
        """Whether a retriever for `explain` comes before any detector, so that its user expects it to have the say."""
        if self._networks.retriever or self._networks.detector:
            return self._networks.detector is None
        first = next((it for it in self.parts if "find" in it.verbs or "explain" in it.verbs), None)
        return first is not None and first.name == "retriever"

    @property
    def identity(self) -> str | None:
        """A text that differs whenever the answers may. None if a network is a caller's own object."""
        if any(getattr(self._networks, name) for name in PART_NAMES):
            return None
        return repr([self.device, self._weights, [replace(part, folder=Path()) for part in self.parts]])

    def is_prepared(self, verbs: Iterable[str]) -> bool:
        """Whether the first part that serves each of the verbs needs neither a download nor a conversion."""
        firsts = (next((part for part in self.parts if verb in part.verbs), None) for verb in verbs)
        return all(getattr(self._networks, it.name) or cache.is_converted(it, self.device) for it in firsts if it)

    def weights(self, verb: str) -> Weights:
        """Those of the first folder that serves the verb. Values fitted to one network never apply to another."""
        return self._weights[verb]

    def reweigh(self, verb: str, weights: Weights) -> None:
        """Give a verb other weights, before its first use."""
        self._weights[verb] = weights

    def prepare(self, discover: bool) -> None:
        """Fetch and convert every part. The tagger is large, and waits to be asked for."""
        parts = [part for part in self.parts if discover or part.name != "tagger"]
        cache.announce(parts, self.device)
        for part in parts:
            cache.prepare(part, self.device)

    def _find_weights(self, verb: str) -> Weights:
        serving = [part for part in self.parts if verb in part.verbs]
        is_replaced = any(getattr(self._networks, part.name) for part in serving)
        folder = self._networks.calibration if is_replaced or not serving else serving[0].folder
        return calibration.weights_of(verb, calibration.stored(folder) if folder else {})

    def _load(self, name: str, verb: str) -> Any:
        part = next((part for part in self.parts if part.name == name and verb in part.verbs), None)
        if part is None:
            raise ModelError(f"no {name} serves `{verb}`, so this installation is incomplete; install idiomsmith again")
        with self._locks[part]:
            if part not in self._loaded:
                cache.announce([part], self.device)
                folder, kind = cache.prepare(part, self.device), resolve_name(_ON_THE_ENGINE[name, part.input_format])
                try:
                    self._loaded[part] = kind(folder, self.device)
                except (IdiomsmithError, AttributeError, ImportError):  # the last two come from a library, not a file
                    raise
                except Exception as error:  # the engine and the tokenizer raise plain `Exception`s
                    raise ModelError(
                        f"{folder} is damaged ({type(error).__name__}); run `idiomsmith models clear`"
                    ) from error
            return self._loaded[part]

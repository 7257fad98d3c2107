"""A backbone's tensors with an adapter merged in, read one at a time."""

import re
from pathlib import Path

import numpy as np
from safetensors import safe_open


class Weights:
    def __init__(self, backbone: Path, adapter: dict[str, np.ndarray], lora_scale: float, int8: bool) -> None:
        self.int8 = int8  # how a graph is to store them
        self._file = safe_open(backbone, "numpy")
        self._names = {_usual_name(name): name for name in self._file.keys()}  # noqa: SIM118 - not a dict
        self._adapter, self._lora_scale = adapter, lora_scale

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> np.ndarray:
        tensor = self._file.get_tensor(self._names[name]).astype(np.float32)
        layer = name.removesuffix(".weight")
        if f"{layer}.lora_A" in self._adapter:
            down, up = (self._adapter[f"{layer}.lora_{side}"].astype(np.float32) for side in "AB")
            tensor += self._lora_scale * (up @ down)
        return tensor


def _usual_name(name: str) -> str:
    """Checkpoints differ in a prefix, and old ones in what they call a layer norm's weights."""
    return re.sub(r"^(model|bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")

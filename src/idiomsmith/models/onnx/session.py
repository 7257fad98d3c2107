"""Running a converted graph."""

import os
import threading
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from idiomsmith.errors import ModelError
from idiomsmith.lanes import is_lane, threads

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import; without it the engine reports to its makers
import onnxruntime

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_BATCH = 8  # sequences; more gain nothing
_GPU_REMEDY = "replace the package onnxruntime with onnxruntime-gpu[cuda,cudnn], or use --device cpu"


def check_device(device: str) -> None:
    if device == "cuda":
        if _CUDA not in onnxruntime.get_available_providers():
            raise ModelError(f"this build of ONNX Runtime cannot use a GPU; {_GPU_REMEDY}")
        onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installed


def _open(path: Path, device: str, width: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = width
    # The graphs are written already fused, so optimising them only slows the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every length of input
    options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores to the next graph
    providers = [_CUDA, _CPU] if device == "cuda" else [_CPU]
    session = onnxruntime.InferenceSession(str(path), options, providers=providers)
    if providers[0] not in session.get_providers():  # the engine falls back to the CPU without a word
        raise ModelError("ONNX Runtime could not start on the GPU; check `nvidia-smi`, or use --device cpu")
    return session


class Session:
    """The engine fixes its threads when it opens a graph, so lanes share a one-thread copy, opened on demand."""

    def __init__(self, path: Path, device: str = "cpu") -> None:
        self._path, self._device, self._threads = path, device, threads()
        self._copies: dict[int, onnxruntime.InferenceSession] = {}
        self._lock = threading.Lock()
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    @property
    def _session(self) -> onnxruntime.InferenceSession:
        width = 1 if is_lane() and self._device == "cpu" else self._threads
        with self._lock:
            if width not in self._copies:
                self._copies[width] = _open(self._path, self._device, width)
            return self._copies[width]

    def run(self, values: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Values that the graph does not take are ignored."""
        results = self._session.run(None, {name: values[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))

    def encode(self, ids: list[int]) -> dict[str, np.ndarray]:
        return self.run({"ids": np.array(ids, np.int64), "positions": np.arange(len(ids), dtype=np.int64)})

    def states(self, asked: Sequence[tuple[list[int], Sequence[int]]]) -> list[np.ndarray]:
        """For each sequence of ids, an encoder's last states at some places. None depends on the others."""
        size = _BATCH if "lengths" in self._inputs else 1
        return [states for at in range(0, len(asked), size) for states in self._batch(asked[at : at + size])]

    def _batch(self, asked: Sequence[tuple[list[int], Sequence[int]]]) -> list[np.ndarray]:
        values: dict[str, list[int]] = {"ids": [], "positions": [], "lengths": [], "wanted": []}
        ends = []
        for ids, places in asked:
            values["wanted"] += [len(values["ids"]) + place for place in places]
            values["ids"] += ids
            values["positions"] += range(len(ids))
            values["lengths"].append(len(ids))
            ends.append(len(values["wanted"]))
        states = self.run({name: np.array(it, np.int64) for name, it in values.items()})["states"]
        return [states[start:end] for start, end in pairwise([0, *ends])]

"""Merging a part's adapter into its backbone, and writing the result as graphs."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from idiomsmith.errors import ModelError
from idiomsmith.models.manifest import Part
from idiomsmith.models.onnx import bart, bert, t5
from idiomsmith.models.onnx.weights import Weights

FAMILIES = {"t5": t5.build, "bart": bart.build, "bert": bert.build, "roberta": bert.build}


def convert(part: Part, backbone: Path, target: Path, int8: bool) -> None:
    """Fill `target` with everything that running the part needs."""
    try:
        config = json.loads((backbone / "config.json").read_bytes())
        adapter = load_file(part.adapter)
        graphs = FAMILIES[config["model_type"]](
            config, Weights(backbone / "model.safetensors", adapter, part.lora_scale, int8)
        )
    except (KeyError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"cannot convert the backbone in {backbone} ({type(error).__name__}: {error}); it must be a whole "
            f"{' or '.join(FAMILIES)} model, so delete it if its download was damaged"
        ) from error
    target.mkdir()
    for name, graph in graphs.items():
        graph.save(target / f"{name}.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(backbone / name, target / name)
    if part.notes.exists():
        shutil.copyfile(part.notes, target / "notes.json")
    heads = {
        name.removeprefix("head."): tensor.astype(np.float32)
        for name, tensor in adapter.items()
        if name.startswith("head.")
    }
    np.savez(target / "head.npz", allow_pickle=False, **heads)

"""Writing a trained part as a model folder that the tool loads."""

import json
import shutil
from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from idiomsmith.files import sha256, staged
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Recipe
from idiomsmith.lab.training.adapters import adapter_weights
from idiomsmith.models.manifest import BACKBONE_FILES, Hub, Part, write_manifest


def export(
    objective: Objective, recipe: Recipe, backbone: Path, hub: Hub | None, notes: dict[str, Any], target: Path
) -> None:
    """An adapter on a Hub backbone is stored alone. Any other model is stored whole, so the folder can be moved."""
    hub = hub if recipe.lora else None
    with staged(target) as folder:
        folder.mkdir()
        verbs = tuple(sorted({source.task for source in recipe.data}))
        scale = recipe.lora.alpha / recipe.lora.rank if recipe.lora else 0.0
        part = Part(recipe.part, folder, verbs, hub, scale, {}, input_format=2 if recipe.senses else 1)
        save_file({name: weight.cpu().half() for name, weight in adapter_weights(objective).items()}, part.adapter)
        if notes:
            part.notes.write_text(json.dumps(notes, indent=0) + "\n", "utf-8")
        if hub is None:
            part.own_backbone.mkdir()
            for name in BACKBONE_FILES:
                shutil.copyfile(backbone / name, part.own_backbone / name)
        if recipe.lora is None:
            state = dict(objective.backbone.named_parameters()) | dict(objective.backbone.named_buffers())
            weights = {name: weight.detach().cpu().contiguous() for name, weight in state.items()}
            save_file(weights, part.own_backbone / "model.safetensors", {"format": "pt"})
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        part.files.update({path.relative_to(folder).as_posix(): sha256(path) for path in paths})
        write_manifest(folder, [part])

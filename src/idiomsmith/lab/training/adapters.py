"""LoRA: adding it to a backbone, and moving trained weights in and out of a model folder's naming."""

import re
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file
from torch import nn

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Lora
from idiomsmith.lab.training.checkpoint import trained_weights

_LAYER = re.compile(r"encoder\.layer\.(\d+)\.")


def add_lora(objective: Objective, lora: Lora, bf16: bool) -> None:
    """Freeze the backbone, and adapt every attention and feed-forward projection."""
    backbone = objective.backbone
    if bf16:  # frozen weights need no full-precision copy, and casting them at every step is slow
        backbone.to(torch.bfloat16)
    targets = [name for name, module in backbone.named_modules() if isinstance(module, nn.Linear) and name != "lm_head"]
    if lora.last_layers:
        first = backbone.config.num_hidden_layers - lora.last_layers
        targets = [name for name in targets if (layer := _LAYER.match(name)) and int(layer[1]) >= first]
        if not targets:
            raise TrainingError("last_layers is for a BERT or RoBERTa backbone; remove it")
    inject_adapter_in_model(LoraConfig(r=lora.rank, lora_alpha=lora.alpha, target_modules=targets), backbone)
    for module in backbone.modules():
        if isinstance(module, LoraLayer):
            module.lora_A.float()
            module.lora_B.float()
            module.cast_input_dtype_enabled = False  # autocast sees to it


def merge_lora(objective: Objective) -> Any:
    """Fold any adapters into the backbone, which is then a plain Transformers model in fp32."""
    model = objective.backbone.float()
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    model._hf_peft_config_loaded = False
    return model


def adapter_weights(objective: Objective) -> dict[str, torch.Tensor]:
    """LoRA matrices and heads under a model folder's names. The tensors share memory with the model."""
    return {
        re.sub(r"^backbone\.(model\.)?|\.default\.weight$", "", name): weight
        for name, weight in trained_weights(objective).items()
        if ".lora_" in name or name.startswith("head.")
    }


def load_adapter(objective: Objective, path: Path) -> None:
    stored, own = load_file(path), adapter_weights(objective)
    if {name: weight.shape for name, weight in stored.items()} != {name: weight.shape for name, weight in own.items()}:
        raise TrainingError(f"{path} does not fit this recipe; start_from needs the same backbone and [lora] section")
    for name, weight in own.items():
        weight.copy_(stored[name])

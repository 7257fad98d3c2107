"""The pretrained networks behind the fluency metrics. Nothing is fetched unless the settings allow it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import UnavailableError
from idiomsmith.lab.metrics.settings import MetricSettings

_LONGEST = 512


@dataclass(frozen=True)
class Network:
    model: Any
    tokenizer: Any
    label: str  # for signatures

    def windows(self, text: str) -> Iterator[tuple[torch.Tensor, list[int]]]:
        """The text in pieces that fit the model: token ids (1, length), and where the text's own tokens are."""
        room = min(self.tokenizer.model_max_length, getattr(self.model.config, "max_position_embeddings", _LONGEST))
        pieces = self.tokenizer(
            [text],
            truncation=True,
            max_length=min(room, _LONGEST),
            return_overflowing_tokens=True,
            return_special_tokens_mask=True,
        )
        for ids, special in zip(pieces["input_ids"], pieces["special_tokens_mask"], strict=True):
            if own := [at for at, flag in enumerate(special) if not flag]:
                yield torch.tensor([ids], device=self.model.device), own


def language_model(settings: MetricSettings) -> Network:
    return _load(settings.language_model, "AutoModelForMaskedLM", "--language-model", settings)


def classifier(settings: MetricSettings) -> Network:
    if settings.cola_model is None:
        raise UnavailableError("no CoLA classifier is set; give --cola-model a folder or a Hugging Face name")
    network = _load(settings.cola_model, "AutoModelForSequenceClassification", "--cola-model", settings)
    if (labels := network.model.config.num_labels) != 2:
        raise UnavailableError(f"{network.label} has {labels} labels, not 2; give --cola-model a CoLA classifier")
    return network


@lru_cache(maxsize=2)
def _load(name: str, kind: str, option: str, settings: MetricSettings) -> Network:
    device, is_folder = _device(settings.device), Path(name).is_dir()
    source = {"local_files_only": not settings.download, "trust_remote_code": False}
    try:
        with _quiet():
            model, report = getattr(transformers, kind).from_pretrained(
                name, dtype=torch.float32, output_loading_info=True, **source
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
    except Exception as error:  # the Hub's client, the tokenizers and safetensors each raise their own
        if is_folder or not isinstance(error, OSError):
            problem = f"{name} does not load as an {kind} ({type(error).__name__}); give {option} such a model"
        elif settings.download:
            problem = f"could not download {name}; check the name and the network, or give {option} a folder"
        else:
            problem = f"{name} is not on this machine; add --download to fetch it, or give {option} a folder"
        raise UnavailableError(problem) from error
    if missing := sorted(report["missing_keys"]):  # Transformers fills these with random numbers
        raise UnavailableError(f"{name} has no weights for {missing[0]}; give {option} a model trained as an {kind}")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):  # and makes up a tokenizer where there is none
        raise UnavailableError(f"{name} has no tokenizer; save the model's tokenizer into the same folder")
    label = Path(name).resolve().name if is_folder else _with_commit(name)
    return Network(model.to(device).eval().requires_grad_(False), tokenizer, label)


def _with_commit(name: str) -> str:
    config = try_to_load_from_cache(name, "config.json")  # in a folder named after the commit
    return f"{name}@{Path(config).parent.name[:8]}" if isinstance(config, str) else name


def _device(name: str) -> str:
    usable = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
    if name not in ("auto", *usable):
        raise InputError(f"the device {name!r} is not available; choose from auto, {', '.join(usable)}")
    return usable[-1] if name == "auto" else name


@contextmanager
def _quiet() -> Iterator[None]:
    """Without the report on BERT's unused heads. `_load` checks the part of it that matters."""
    logs = transformers.utils.logging
    level, bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
    logs.set_verbosity_error()
    logs.disable_progress_bar()
    try:
        yield
    finally:
        logs.set_verbosity(level)
        if bars:
            logs.enable_progress_bar()

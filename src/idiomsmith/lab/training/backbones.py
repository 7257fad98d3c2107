"""Finding a pretrained model's files."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from transformers.utils import logging as transformers_logging

from idiomsmith.errors import TrainingError

_NEEDED = ("config.json", "tokenizer.json")


def locate(backbone: str, revision: str = "main") -> Path:
    """A local folder, or a Hub model's snapshot. Older models, such as BART-large, have no safetensors file."""
    quieten()
    if (folder := Path(backbone)).is_dir():
        if missing := [name for name in _NEEDED if not (folder / name).is_file()]:
            raise TrainingError(f"{folder} lacks {', '.join(missing)}; save the model and its tokenizer there")
        return folder
    try:
        for name in _NEEDED:
            hf_hub_download(backbone, name, revision=revision)
        try:
            return Path(hf_hub_download(backbone, "model.safetensors", revision=revision)).parent
        except EntryNotFoundError:
            return Path(hf_hub_download(backbone, "pytorch_model.bin", revision=revision)).parent
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise TrainingError(
            f"backbone {backbone} is not a folder and could not be downloaded ({type(error).__name__}); check its "
            f"name, that it has {' and '.join(_NEEDED)}, and the network"
        ) from error


def quieten() -> None:
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()

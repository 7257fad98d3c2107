"""Fetching a backbone's files from the Hugging Face Hub."""

import logging
from pathlib import Path

from idiomsmith.errors import ModelError
from idiomsmith.models.manifest import BACKBONE_FILES, Hub, Part

logger = logging.getLogger("idiomsmith")


def backbone_folder(part: Part) -> Path:
    return fetch(part.hub.repository, part.hub.revision) if part.hub else part.own_backbone


def is_fetched(hub: Hub) -> bool:
    from huggingface_hub import try_to_load_from_cache

    found = (try_to_load_from_cache(hub.repository, name, revision=hub.revision) for name in BACKBONE_FILES)
    return all(isinstance(path, str) for path in found)


def fetch(repository: str, revision: str) -> Path:
    """The snapshot's folder, which is named after its commit. The Hub's client locks files and shows progress."""
    from huggingface_hub import constants, hf_hub_download

    try:
        paths = [hf_hub_download(repository, name, revision=revision) for name in BACKBONE_FILES]
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        logger.debug("download failed", exc_info=True)
        if constants.HF_HUB_OFFLINE:
            cause = ", as HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set; unset it"
        else:
            cause = f" ({type(error).__name__}); check the network and the free disk space"
        raise ModelError(
            f"could not download {repository} from huggingface.co{cause}, "
            "or run `idiomsmith models download` elsewhere and copy `idiomsmith models path` here"
        ) from error
    return Path(paths[0]).parent

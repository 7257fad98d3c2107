"""`idiomsmith models`: the cache of converted models, and the guides of a trained one."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from idiomsmith.cli import options

logger = logging.getLogger("idiomsmith")
app = Typer(help="Download, locate or clear the models, or fit a guide.", rich_markup_mode=None)


@app.command()
def download(
    model: options.Models = None, lexicon: options.Lexicons = None, device: options.DeviceOption = options.Device.cpu
) -> None:
    """Fetch and convert every model now, so that later runs need no network."""
    from idiomsmith.api import Idiomsmith
    from idiomsmith.models.cache import cache_folder

    Idiomsmith(model, lexicon, device).download()
    logger.info("The models are ready in %s", cache_folder())


@app.command()
def guide(
    model: Annotated[Path, Argument(help="A generator's model folder, from `idiomsmith train`.")],
    data: Annotated[Path, Option(metavar="DIR", help="The folder that holds pie/, magpie/ and mermaid/.")] = Path(
        "data"
    ),
) -> None:
    """Fit the classifiers that steer `fill` and `metaphor`, and add them to a model folder."""
    from idiomsmith.lab.guides.folder import add_guides

    add_guides(model, data)
    print(model)


@app.command()
def path() -> None:
    """Print the cache folder. Copy it to use idiomsmith on a machine with no network."""
    from idiomsmith.models.cache import cache_folder

    print(cache_folder())


@app.command()
def clear() -> None:
    """Delete the converted models. The next use converts them again."""
    from idiomsmith.models import cache

    logger.info("Freed %d MB. The backbones are in the Hugging Face cache: see `hf cache ls`.", cache.clear() / 1e6)

"""`idiomsmith models`: the cache of converted models."""

import logging

from typer import Typer

from idiomsmith.cli import options

logger = logging.getLogger("idiomsmith")
app = Typer(help="Download, locate or clear the models.", rich_markup_mode=None)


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
def path() -> None:
    """Print the cache folder. Copy it to use idiomsmith on a machine with no network."""
    from idiomsmith.models.cache import cache_folder

    print(cache_folder())


@app.command()
def clear() -> None:
    """Delete the converted models. The next use converts them again."""
    from idiomsmith.models import cache

    logger.info("Freed %d MB. The backbones are in the Hugging Face cache: see `hf cache ls`.", cache.clear() / 1e6)

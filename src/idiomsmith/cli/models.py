"""`idiomsmith models`: the cache of converted models, and the steps that follow training."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from idiomsmith.cli import flags

logger = logging.getLogger("idiomsmith")
app = Typer(help="Download, verify or clear the models, or finish one that you trained.", rich_markup_mode=None)


@app.command()
def download(
    discover: Annotated[bool, Option("--discover", help="Also the tagger that --discover needs.")] = False,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
) -> None:
    """Fetch and convert every model now, so that later runs need no network."""
    from idiomsmith.api import Idiomsmith
    from idiomsmith.files import cache_folder

    Idiomsmith(model, lexicon, device).download(discover=discover)
    logger.info("The models are ready in %s", cache_folder())


@app.command()
def guide(
    model: Annotated[Path, Argument(help="A generator's model folder, from `idiomsmith train`.")],
    data: flags.Data = Path("data"),
) -> None:
    """Fit the classifiers that steer `fill` and `metaphor`, and add them to a model folder."""
    from idiomsmith.lab.guides.folder import add_guides

    add_guides(model, data)
    print(model)


@app.command()
def join(
    models: Annotated[list[Path], Argument(help="Model folders. Of two parts of one kind, the first is taken.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, which may be one of them.")],
) -> None:
    """Put the parts of several model folders into one."""
    from idiomsmith.models import joining

    joining.join(models, out)
    print(out)


@app.command()
def calibrate(
    model: Annotated[Path, Argument(help="A model folder. The shipped models serve whatever it does not.")],
    data: flags.Data = Path("data"),
    verb: Annotated[list[str] | None, Option(metavar="NAME", help="Fit only this verb. Repeatable.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Read at most this many texts of each labelled set.")] = None,
    sheets: Annotated[Path | None, Option(metavar="DIR", help="Write the edits that have no label there.")] = None,
) -> None:
    """Fit the weights and thresholds of the verbs that a model folder serves, and report them as JSON Lines."""
    from idiomsmith.lab.calibration.folder import calibrate

    for report in calibrate(model, data, verb, limit, sheets):
        print(json.dumps(report), flush=True)


@app.command()
def verify(model: flags.Models = None, device: flags.DeviceOption = flags.Device.cpu) -> None:
    """Check every byte of the models, and of their converted copies in the cache."""
    from idiomsmith.models import cache
    from idiomsmith.models.bundle import Bundle

    for part in Bundle(model or (), device).parts:
        folder = cache.verify(part, device)
        print(f"{part.name}: intact, and " + (f"so is {folder}" if folder else "not converted yet"))


@app.command()
def path() -> None:
    """Print the cache folder. Copy it to use idiomsmith on a machine with no network."""
    from idiomsmith.files import cache_folder

    print(cache_folder())


@app.command()
def clear() -> None:
    """Delete the converted models and the cached findings. The next use makes them again."""
    from idiomsmith.models import cache

    logger.info("Freed %d MB. The backbones are in the Hugging Face cache: see `hf cache ls`.", cache.clear() / 1e6)

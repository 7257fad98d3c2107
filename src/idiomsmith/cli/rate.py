"""`idiomsmith rate`: sheets for human raters, and the report on their ratings."""

import json
import logging
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from idiomsmith.cli.extras import require
from idiomsmith.cli.flags import given
from idiomsmith.errors import InputError

logger = logging.getLogger("idiomsmith")
app = Typer(help="Have people rate systems' outputs: make blind sheets, then report on them.", rich_markup_mode=None)

_RATERS = ["rater1", "rater2"]
_METRICS = ["bleu", "sari-huggingface"]


@app.command()
def sample(
    protocol: Annotated[str, Option(metavar="NAME", help="pie, idiom, metaphor, or a TOML file of your own.")],
    source: Annotated[Path, Option(metavar="FILE", help="The systems' inputs, one on each line.")],
    output: Annotated[list[str], Option(metavar="[NAME=]FILE", help="A system's outputs. Repeat for each system.")],
    reference: Annotated[list[Path], Option(metavar="FILE", help="The right answers. Repeat for several.")],
    sheets: Annotated[Path, Option(metavar="DIR", help="A new folder, for what the raters get.")],
    key: Annotated[Path, Option(metavar="FILE", help="A new file outside that folder, for you alone.")],
    rater: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"Repeat for each rater. By default, {' and '.join(_RATERS)}.")
    ] = None,
    size: Annotated[int, Option(min=1, metavar="N", help="How many lines to draw.")] = 100,
    seed: Annotated[int, Option(min=0, metavar="N", help="The seed of the sample and of its order.")] = 0,
    kind: Annotated[Literal["xlsx", "csv"], Option("--format", help="The sheets' file format.")] = "xlsx",
    detokenise: Annotated[
        bool, Option("--detokenise", "--detokenize", help="Rejoin `do n't` and `word ,`, which can betray a system.")
    ] = False,
) -> None:
    """Draw lines, hide and shuffle the systems, and write a sheet for each rater."""
    require("train", "pydantic", "openpyxl")
    from idiomsmith.lab.rating.protocol import load_protocol
    from idiomsmith.lab.rating.sample import draw
    from idiomsmith.lab.rating.sheets import write_study

    study = draw(load_protocol(protocol), source, _systems(output), reference, rater or _RATERS, size, seed, detokenise)
    print(*write_study(study, key, sheets, as_csv=kind == "csv"), sep="\n")
    logger.info("Each sheet has %d rows. Keep %s from the raters: it names the systems.", len(study.units), key)


@app.command()
def report(
    sheets: Annotated[list[Path], Argument(metavar="SHEET...", help="The filled sheets, or a folder of them.")],
    key: Annotated[Path, Option(metavar="FILE", help="The key that was made with them.")],
    metrics: Annotated[
        list[str] | None,
        Option(metavar="A,B", help=f"To correlate with, as for evaluate, or none. By default, {','.join(_METRICS)}."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    wordnet: Annotated[Path | None, Option(metavar="DIR", help="As for evaluate.")] = None,
    language_model: Annotated[str | None, Option(metavar="MODEL", help="As for evaluate.")] = None,
    cola_model: Annotated[str | None, Option(metavar="MODEL", help="As for evaluate.")] = None,
    focus_threshold: Annotated[float | None, Option(min=-1, max=1, metavar="X", help="As for evaluate.")] = None,
    download: Annotated[bool, Option("--download", help="Let models be fetched from huggingface.co.")] = False,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.")] = None,
) -> None:
    """Print each system's means, the raters' agreement, and Spearman correlations with automatic metrics."""
    require("train", "pydantic", "openpyxl", "scipy", "sacrebleu", "rouge_score", "nltk")
    from idiomsmith.lab.metrics import table
    from idiomsmith.lab.metrics.settings import MetricSettings
    from idiomsmith.lab.rating.key import read_key
    from idiomsmith.lab.rating.matching import read_ratings

    names = [name for listed in metrics or _METRICS for name in listed.replace(",", " ").split()]
    if names != ["none"] and table.choose(names).keys() & table.MODEL_METRICS.keys():
        require("train", "torch", "transformers")
    study = read_key(key)
    ratings = read_ratings(study, sheets)  # before SciPy and the models, which load slowly

    from idiomsmith.lab.rating.rendering import as_text
    from idiomsmith.lab.rating.report import summarise

    models = {"language_model": language_model, "cola_model": cola_model, "device": device}
    settings = MetricSettings(
        download=download, **given({"wordnet": wordnet, "focus_threshold": focus_threshold, **models})
    )
    found = summarise(study, ratings, {} if names == ["none"] else table.load_metrics(names, settings))
    for rater, count in found["raters"].items():
        if count["rated"] < count["asked"]:
            logger.warning("%s gave %d of %d ratings; the rest are left out", rater, count["rated"], count["asked"])
    print(json.dumps(found) if as_json else as_text(found))


def _systems(outputs: list[str]) -> dict[str, Path]:
    """A system with no name takes its file's path."""
    systems: dict[str, Path] = {}
    for output in outputs:
        name, _, path = output.partition("=")
        if not (name and path) or Path(output).exists():
            name = path = output
        if name in systems:
            raise InputError(f"two systems are named {name!r}; tell them apart, as in --output mine=FILE")
        systems[name] = Path(path)
    return systems

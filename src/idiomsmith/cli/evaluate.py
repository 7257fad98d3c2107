"""`idiomsmith evaluate`."""

import json
import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from idiomsmith.cli.extras import require

logger = logging.getLogger("idiomsmith")

_FEW_LINES = 30


def evaluate(
    source: Annotated[Path, Option(metavar="FILE", help="The system's inputs, one on each line.")],
    output: Annotated[
        list[Path], Option(metavar="FILE", help="Its outputs. Repeat to test other systems against the first.")
    ],
    reference: Annotated[list[Path], Option(metavar="FILE", help="The right answers. Repeat for several.")],
    metrics: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Such as bleu,accuracy,perplexity, or all. By default, those that need no model."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, keyed by metric.")] = False,
    confidence: Annotated[bool, Option("--confidence", help="Add 95% intervals. Two outputs imply it.")] = False,
    resamples: Annotated[int | None, Option(min=100, max=10**6, metavar="N", help="The bootstrap's size.")] = None,
    seed: Annotated[int | None, Option(min=0, metavar="N", help="The bootstrap's seed.")] = None,
    detokenise: Annotated[
        bool, Option("--detokenise", "--detokenize", help="Rejoin `do n't` and `word ,` in every file first.")
    ] = False,
    wordnet: Annotated[Path | None, Option(metavar="DIR", help="WordNet's database files, for meteor.")] = None,
    language_model: Annotated[
        str | None, Option(metavar="MODEL", help="A masked language model's folder or name, in place of BERT.")
    ] = None,
    cola_model: Annotated[
        str | None, Option(metavar="MODEL", help="A CoLA classifier's folder or name, for gruen.")
    ] = None,
    focus_threshold: Annotated[
        float | None, Option(min=-1, max=1, metavar="X", help="For gruen: a lower cosine is a break of focus.")
    ] = None,
    download: Annotated[bool, Option("--download", help="Let models be fetched from huggingface.co.")] = False,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.")] = None,
) -> None:
    """Score any system's line-aligned files, or test one system against another."""
    require("train", "sacrebleu", "rouge_score", "nltk")
    from idiomsmith.lab.metrics import files, rendering, scoring, table
    from idiomsmith.lab.metrics.settings import MetricSettings

    names = [name for given in metrics or ["default"] for name in given.replace(",", " ").split()]
    if table.choose(names).keys() & table.MODEL_METRICS.keys():
        require("train", "torch", "transformers")
    systems = files.read_systems(source, output, reference, detokenise)  # before the models, which load slowly
    if (confidence or len(systems) > 1) and len(systems[0]) < _FEW_LINES:
        logger.warning("intervals and p-values from under %d lines are too confident; score more lines", _FEW_LINES)
    given: dict[str, Any] = {
        "wordnet": wordnet,
        "language_model": language_model,
        "cola_model": cola_model,
        "focus_threshold": focus_threshold,
        "download": download,
        "device": device,
        "resamples": resamples,
        "seed": seed,
    }
    settings = MetricSettings(**{key: value for key, value in given.items() if value is not None})
    results = {}
    for name, metric in table.load_metrics(names, settings).items():
        if name in table.MODEL_METRICS:
            logger.info("computing %s", name)
        results[name] = scoring.evaluate(metric, systems, confidence, detokenise)
    labels = [str(path) for path in output]
    print(json.dumps(rendering.as_json(results, labels)) if as_json else rendering.as_table(results, labels))

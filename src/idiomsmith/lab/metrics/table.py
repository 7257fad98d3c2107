"""The metrics by name. A metric's module is imported when it is chosen."""

import logging
from collections.abc import Sequence
from importlib import import_module

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import Metric, UnavailableError
from idiomsmith.lab.metrics.settings import MetricSettings

logger = logging.getLogger("idiomsmith")

STRING_METRICS = {
    "bleu": "bleu.Bleu",
    "bleu2": "bleu.Bleu2",
    "bleu4": "bleu.Bleu4",
    "rouge1": "rouge.Rouge1",
    "rouge2": "rouge.Rouge2",
    "rougeL": "rouge.RougeL",
    "meteor": "meteor.Meteor",
    "sari-original": "sari.SariOriginal",
    "sari-huggingface": "sari.SariHuggingFace",
    "sari-easse": "sari.SariEasse",
    "accuracy": "phrases.Accuracy",
    "phrase-bleu": "phrases.PhraseBleu",
    "phrase-rouge": "phrases.PhraseRouge",
    "context-preserved": "phrases.ContextPreserved",
    "target-included": "phrases.TargetIncluded",
    "left-unchanged": "phrases.LeftUnchanged",
}
MODEL_METRICS = {
    "perplexity": "perplexity.Perplexity",
    "pseudo-perplexity": "perplexity.PseudoPerplexity",
    "gruen": "gruen.Gruen",
}
METRICS = STRING_METRICS | MODEL_METRICS
_NEED_FILES = ("meteor", *MODEL_METRICS)
GROUPS = {"default": STRING_METRICS, "all": METRICS}


def choose(names: Sequence[str]) -> dict[str, bool]:
    """Each chosen metric, and whether it was named rather than brought in by a group."""
    spellings = {_loose(name): name for name in (*METRICS, *GROUPS)}
    chosen: dict[str, bool] = {}
    for given in names:
        if (name := spellings.get(_loose(given))) is None:
            near = [name for name in METRICS if _loose(given) in _loose(name)]
            raise InputError(f"unknown metric {given!r}; choose from {', '.join(near or spellings.values())}")
        for member in GROUPS.get(name, [name]):
            chosen[member] = chosen.get(member) or member == name
    if not chosen:
        raise InputError(f"no metric is named; choose from {', '.join(spellings.values())}")
    return chosen


def load_metrics(names: Sequence[str], settings: MetricSettings) -> dict[str, Metric]:
    """An absent model or WordNet is an error for a metric that was named, and a warning for one of a group."""
    metrics = {}
    for name, named in choose(names).items():
        try:
            metrics[name] = _kind(name)(settings)
        except UnavailableError as error:
            if named:
                raise UnavailableError(f"cannot compute {name}: {error}") from error
            logger.warning("%s is left out: %s", name, error)
    return metrics


def load_for_totals(names: Sequence[str], settings: MetricSettings) -> dict[str, Metric]:
    """Metrics that can only aggregate stored statistics, and so need no model and no WordNet."""
    metrics = {}
    for name in names:
        if name in _NEED_FILES:
            metrics[name] = object.__new__(_kind(name))
            Metric.__init__(metrics[name], settings)
        else:
            metrics[name] = _kind(name)(settings)
    return metrics


def _kind(name: str) -> type[Metric]:
    module, kind = METRICS[name].split(".")
    return getattr(import_module(f"{__package__}.{module}"), kind)


def _loose(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))

"""The weights and thresholds with which the verbs turn the networks' outputs into decisions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import isfinite
from pathlib import Path

from idiomsmith.errors import ModelError

FORMAT = 1
FILE = "calibration.json"
SETTINGS = "settings"  # the table of a verb's thresholds and other single values
_UNCALIBRATED = Path(__file__).with_name("uncalibrated.json")

Features = Mapping[str, float]
Tables = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Weights:
    """One verb's tables: for each of its scorers a weight by feature, and its settings."""

    tables: Tables

    def total(self, scorer: str, features: Features) -> float:
        """The weighted sum. A feature that has no weight yet counts for nothing."""
        weights = self.tables[scorer]
        return sum(weights.get(name, 0.0) * value for name, value in features.items())

    def setting(self, name: str) -> float:
        """A threshold, or another single value."""
        return self.tables[SETTINGS][name]


@cache
def uncalibrated() -> dict[str, Tables]:
    """By verb, the values for a model folder that has none of its own."""
    return _read(_UNCALIBRATED)


def stored(folder: Path) -> dict[str, Tables]:
    """By verb, the values in a model folder."""
    return _read(folder / FILE) if (folder / FILE).exists() else {}


def weights_of(verb: str, own: Mapping[str, Tables]) -> Weights:
    """A folder's values for a verb. The uncalibrated ones fill in any scorer or setting that it lacks."""
    usual, given = uncalibrated()[verb], own.get(verb, {})
    return Weights(usual | given | {SETTINGS: usual[SETTINGS] | given.get(SETTINGS, {})})


def to_json(verbs: Mapping[str, Tables]) -> str:
    """The text of a calibration file."""
    return json.dumps({"format": FORMAT, "verbs": dict(sorted(verbs.items()))}, indent=2) + "\n"


def _read(path: Path) -> dict[str, Tables]:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ModelError(
                f"{path} has format {document['format']}, and this release reads {FORMAT}; upgrade idiomsmith"
            )
        return {
            verb: {scorer: {name: _number(it) for name, it in table.items()} for scorer, table in tables.items()}
            for verb, tables in document["verbs"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{path} is damaged ({type(error).__name__}: {error}); delete it, and run `idiomsmith models calibrate`"
        ) from error


def _number(value: float) -> float:
    if not isfinite(value):
        raise ValueError(f"{value} is no weight")
    return float(value)

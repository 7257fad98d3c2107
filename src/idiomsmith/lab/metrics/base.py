"""What a metric is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import metadata

import numpy as np
from numpy.typing import NDArray

from idiomsmith.errors import IdiomsmithError
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.settings import MetricSettings

Array = NDArray[np.float64]


class UnavailableError(IdiomsmithError):
    """A metric's model or WordNet is absent."""


class Metric(ABC):
    """A score that depends on the lines only through the sums of their statistics."""

    signature: str

    def __init__(self, settings: MetricSettings) -> None:
        self.settings = settings

    @abstractmethod
    def measure(self, item: Item) -> Sequence[float]:
        """One line's statistics."""

    @abstractmethod
    def aggregate(self, totals: Array) -> float:
        """The score of the lines whose statistics sum to `totals`."""

    def statistics(self, items: Sequence[Item]) -> Array:
        return np.array([self.measure(item) for item in items], dtype=np.float64)  # (lines, statistics)

    def score(self, items: Sequence[Item]) -> float:
        return self.aggregate(self.statistics(items).sum(axis=0))


class Mean(Metric):
    """The mean over lines of a value between 0 and 1, as a percentage."""

    @abstractmethod
    def value(self, item: Item) -> float: ...

    def measure(self, item: Item) -> Sequence[float]:
        return self.value(item), 1

    def aggregate(self, totals: Array) -> float:
        return float(100 * totals[0] / totals[1])


def version(package: str) -> str:
    return f"{package}:{metadata.version(package)}"

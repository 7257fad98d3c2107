"""The Matthews correlation of a two-way classifier, by which CoLA is scored."""

import math
from collections.abc import Sequence

from idiomsmith.lab.metrics.base import Array, Metric
from idiomsmith.lab.metrics.items import Item

_CELLS = (("1", "1"), ("0", "0"), ("1", "0"), ("0", "1"))  # the output and the reference


class Matthews(Metric):
    """From -100 to 100. An item's output and reference are each `0` or `1`."""

    signature = "matthews"

    def measure(self, item: Item) -> Sequence[float]:
        return [float((item.output, item.references[0]) == cell) for cell in _CELLS]

    def aggregate(self, totals: Array) -> float:
        hits, rejections, alarms, misses = totals.tolist()
        spread = math.sqrt((hits + alarms) * (hits + misses) * (rejections + alarms) * (rejections + misses))
        return 100 * (hits * rejections - alarms * misses) / spread if spread else 0.0

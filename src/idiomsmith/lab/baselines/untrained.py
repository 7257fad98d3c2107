"""The two rows that need no training."""

from collections.abc import Sequence

from idiomsmith.lab.baselines.system import System
from idiomsmith.lab.baselines.task import Query


class Copy(System):
    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        return [query.text for query in queries]


class Shipped(System):
    """The tool with its shipped models, made to give its best edit however low that scores."""

    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        from idiomsmith.api import Idiomsmith

        smith = Idiomsmith()
        texts = [query.text for query in queries]
        if self.task.direction == "s2i":
            return [smith.idiomize(text, always=True).output for text in texts]
        return [smith.simplify(text, level="all", always=True).output for text in texts]

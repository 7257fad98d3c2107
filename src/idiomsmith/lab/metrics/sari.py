"""SARI (Xu et al. 2016), in its three incompatible definitions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from idiomsmith.lab.metrics.base import Array, Mean, Metric
from idiomsmith.lab.metrics.bleu import tokens_13a
from idiomsmith.lab.metrics.items import Item

Grams = Counter[tuple[str, ...]]
_ORDERS = (1, 2, 3, 4)


class Operation(NamedTuple):
    """The n-grams that the output added, kept or deleted, and those that the references did."""

    done: Grams
    wanted: Grams

    @property
    def right(self) -> Grams:
        return self.done & self.wanted


class Operations(NamedTuple):
    add: Operation
    keep: Operation
    delete: Operation
    referenced: Grams


def _operations(item: Item, tokenise: Callable[[str], list[str]]) -> Iterator[Operations]:
    """For each order. Source and output count once for each reference, and an added n-gram just once."""
    texts = [tokenise(text.lower()) for text in (item.source, item.output, *item.references)]
    for order in _ORDERS:
        first, second, *rest = ([tuple(t[at : at + order]) for at in range(len(t) - order + 1)] for t in texts)
        source, output = Counter(first * len(rest)), Counter(second * len(rest))
        references = Counter(gram for grams in rest for gram in grams)
        yield Operations(
            Operation(Counter(output.keys() - source.keys()), Counter(references.keys() - source.keys())),
            Operation(source & output, source & references),
            Operation(source - output, source - references),
            references,
        )


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


class SariOriginal(Mean):
    signature = "case:lower|tok:spaces|pool:line|keep-recall:types|delete:precision|0/0:0"
    tokenise: Callable[[str], list[str]] = staticmethod(str.split)
    undefined = 0.0

    def value(self, item: Item) -> float:
        scores = []
        for add, keep, delete, references in _operations(item, self.tokenise):
            scores += [
                _f1(self.mean_share(add.right, add.done), self.mean_share(add.right, add.wanted)),
                _f1(self.mean_share(keep.right, keep.done), self.keep_recall(keep)),
                self.mean_share(delete.done - references, delete.done),
            ]
        return fmean(scores)

    def mean_share(self, part: Grams, whole: Grams) -> float:
        return fmean(part[gram] / count for gram, count in whole.items()) if whole else self.undefined

    def keep_recall(self, keep: Operation) -> float:
        return self.mean_share(keep.right, keep.wanted)


class SariHuggingFace(SariOriginal):
    signature = "case:lower|tok:13a|pool:line|keep-recall:sums|delete:precision|0/0:1"
    tokenise = staticmethod(tokens_13a)
    undefined = 1.0

    def keep_recall(self, keep: Operation) -> float:
        return keep.right.total() / keep.wanted.total() if keep.wanted else self.undefined


class SariEasse(Metric):
    signature = "case:lower|tok:13a|pool:corpus|keep-recall:sums|delete:f1|0/0:0"

    def measure(self, item: Item) -> Sequence[float]:
        return [
            grams.total()
            for found in _operations(item, tokens_13a)
            for operation in (found.add, found.keep, found.delete)
            for grams in (operation.right, operation.done, operation.wanted)
        ]

    def aggregate(self, totals: Array) -> float:
        rows = totals.reshape(-1, 3).tolist()
        return 100 * fmean(_f1(right / done, right / wanted) if right else 0.0 for right, done, wanted in rows)

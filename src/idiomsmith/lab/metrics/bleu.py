"""BLEU, from sacreBLEU."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU, BLEUScore

from idiomsmith.lab.metrics.base import Array, Metric, version
from idiomsmith.lab.metrics.items import Item

_COUNTER = BLEU(effective_order=True)  # only its counts are used, and the setting does not touch those


def tokens_13a(text: str) -> list[str]:
    return _COUNTER.tokenizer(text).split()


class Bleu(Metric):
    signature = f"case:mixed|eff:no|tok:13a|smooth:exp|{version('sacrebleu')}"

    def measure(self, item: Item) -> Sequence[float]:
        found = _COUNTER.sentence_score(item.output, item.references)
        return *found.counts, *found.totals, found.sys_len, found.ref_len

    def aggregate(self, totals: Array) -> float:
        return min(_compute(totals, "exp").score, 100.0)  # rounding takes a perfect score just over


class Bleu2(Bleu):
    """One order's precision alone, with the brevity penalty."""

    order = 2
    signature = f"case:mixed|tok:13a|precision:single-order|smooth:none|{version('sacrebleu')}"

    def aggregate(self, totals: Array) -> float:
        found = _compute(totals, "none")
        return found.bp * found.precisions[self.order - 1]


class Bleu4(Bleu2):
    order = 4


def _compute(totals: Array, smoothing: str) -> BLEUScore:
    counts = [round(total) for total in totals.tolist()]
    return BLEU.compute_bleu(counts[:4], counts[4:8], counts[8], counts[9], smooth_method=smoothing)

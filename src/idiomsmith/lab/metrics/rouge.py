"""ROUGE F1, from Google's rouge-score."""

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from idiomsmith.lab.metrics.base import Mean, version
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.settings import MetricSettings


class RougeL(Mean):
    kind = "rougeL"
    signature = f"case:lower|measure:f1|stem:no|refs:best|{version('rouge-score')}"

    def __init__(self, settings: MetricSettings) -> None:
        super().__init__(settings)
        # Left to pick the same tokenizer itself, the library logs it, and so configures the root logger.
        self.scorer = RougeScorer([self.kind], tokenizer=DefaultTokenizer(use_stemmer=False))

    def value(self, item: Item) -> float:
        return self.scorer.score_multi(item.references, item.output)[self.kind].fmeasure


class Rouge1(RougeL):
    kind = "rouge1"


class Rouge2(RougeL):
    kind = "rouge2"

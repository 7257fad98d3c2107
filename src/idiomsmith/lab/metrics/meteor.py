"""METEOR (Lavie and Agarwal 2007), from NLTK."""

from nltk.translate.meteor_score import meteor_score

from idiomsmith.lab.metrics.base import Mean, version
from idiomsmith.lab.metrics.bleu import tokens_13a
from idiomsmith.lab.metrics.items import Item
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.wordnet import load_wordnet


class Meteor(Mean):
    def __init__(self, settings: MetricSettings) -> None:
        super().__init__(settings)
        self.wordnet = load_wordnet(settings.wordnet)
        self.signature = f"case:lower|tok:13a|refs:best|wordnet:{self.wordnet.get_version()}|{version('nltk')}"

    def value(self, item: Item) -> float:
        references = [tokens_13a(reference) for reference in item.references]
        return meteor_score(references, tokens_13a(item.output), wordnet=self.wordnet)

"""The five baselines that are one model each."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from idiomsmith.lab.baselines.lstm import Lstm
from idiomsmith.lab.baselines.network import Network
from idiomsmith.lab.baselines.system import System
from idiomsmith.lab.baselines.task import Case, Query, text
from idiomsmith.lab.baselines.transformer import Transformer
from idiomsmith.lab.baselines.vocabulary import Vocabulary, WordPair
from idiomsmith.lab.baselines.word_model import CopyModel, WordModel
from idiomsmith.lab.objectives.sentence import Sentence


class FromScratch(System):
    network: ClassVar[type[Network]]
    kind: ClassVar[type[WordModel]] = WordModel

    def train(self, folder: Path) -> int:
        section = getattr(self.settings, self.sections[0])
        vocabulary = Vocabulary(_word_pairs(self.task.train[: section.train_limit]), section.min_count)
        self.model = self.kind(self.network, vocabulary, section)
        return self.fit(self.model, _word_pairs, section, folder)

    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        return [text(words) for words in self.model.generate([query.words for query in queries])]


class PlainLstm(FromScratch):
    network, sections = Lstm, ("lstm",)


class CopyLstm(PlainLstm):
    kind = CopyModel


class PlainTransformer(FromScratch):
    network, sections = Transformer, ("transformer",)


class CopyTransformer(PlainTransformer):
    kind = CopyModel


class Bart(System):
    sections = ("bart",)

    def train(self, folder: Path) -> int:
        self.model = self.load(Sentence, self.settings.bart)
        return self.fit(self.model, _sentence_pairs, self.settings.bart, folder)

    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        return self.model.generate([query.text for query in queries], self.settings.bart.decoding)


def _word_pairs(cases: Sequence[Case]) -> list[WordPair]:
    return [(case.query.words, case.target) for case in cases]


def _sentence_pairs(cases: Sequence[Case]) -> list[tuple[str, str]]:
    return [(case.query.text, case.reference) for case in cases]

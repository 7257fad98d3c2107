"""Metrics that look at the generated phrase and its context apart, and so do not reward copying the input."""

from abc import abstractmethod
from types import SimpleNamespace

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from idiomsmith.lab.corpora.records import Words
from idiomsmith.lab.metrics.alignment import Recovered, edit_distance
from idiomsmith.lab.metrics.base import Mean, version
from idiomsmith.lab.metrics.items import Item, words

_WORDS = "case:lower|tok:idiomsmith"
_ALIGNED = f"{_WORDS}|align:1|refs:best"
_BLEU = BLEU(tokenize="none", effective_order=True)
_ROUGE = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))


class _Aligned(Mean):
    signature = _ALIGNED

    @abstractmethod
    def judge(self, found: Recovered) -> float: ...

    def value(self, item: Item) -> float:
        return max(self.judge(found) for found in item.recovered)


class Accuracy(_Aligned):
    def judge(self, found: Recovered) -> float:
        return found.phrase == found.slot.target


class PhraseBleu(_Aligned):
    signature = f"{_ALIGNED}|pool:line|eff:yes|smooth:exp|{version('sacrebleu')}"

    def judge(self, found: Recovered) -> float:
        if found.phrase == found.slot.target:  # even where both are empty
            return 1
        return _BLEU.sentence_score(" ".join(found.phrase), [" ".join(found.slot.target)]).score / 100


class PhraseRouge(_Aligned):
    signature = f"{_ALIGNED}|measure:rougeL-f1|{version('rouge-score')}"

    def judge(self, found: Recovered) -> float:
        if found.phrase == found.slot.target:
            return 1
        return _ROUGE.score(" ".join(found.slot.target), " ".join(found.phrase))["rougeL"].fmeasure


class ContextPreserved(_Aligned):
    def judge(self, found: Recovered) -> float:
        sides = (found.slot.left, found.left), (found.slot.right, found.right)
        size = sum(max(len(wanted), len(kept)) for wanted, kept in sides)
        return 1 - sum(edit_distance(wanted, kept) for wanted, kept in sides) / max(size, 1)


class TargetIncluded(_Aligned):
    """The reference's phrase is in the output, and not merely because the context has the same words."""

    def judge(self, found: Recovered) -> float:
        slot = found.slot
        if found.phrase == slot.target or not slot.target:
            return found.phrase == slot.target
        given = _count(slot.target, slot.left) + _count(slot.target, slot.right)
        return _count(slot.target, found.left + found.phrase + found.right) > given


class LeftUnchanged(Mean):
    signature = _WORDS

    def value(self, item: Item) -> float:
        return words(item.output) == words(item.source)


def _count(phrase: Words, text: Words) -> int:
    return sum(text[at : at + len(phrase)] == phrase for at in range(len(text)))

"""Retrieve an idiom or a sense, delete the phrase that it replaces, and generate the sentence."""

import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean

from idiomsmith.lab.baselines.classifiers import Matcher, Tagger
from idiomsmith.lab.baselines.shortlist import Shortlist
from idiomsmith.lab.baselines.system import System
from idiomsmith.lab.baselines.task import Case, Query, text
from idiomsmith.lab.corpora.records import Words
from idiomsmith.lab.objectives.sentence import Sentence


class Pipeline(System):
    """Each stage trains alone, on the right answers of the stages before it."""

    sections = ("retriever", "tagger", "bart")

    def train(self, folder: Path) -> int:
        settings = self.settings
        self.matcher = None  # stays so where no training sentence has a choice
        if self._matches(self.task.train[: settings.retriever.train_limit]):
            self.matcher = self.load(Matcher, settings.retriever)
            self.fit(self.matcher, self._matches, settings.retriever, folder / "retriever")
        self.tagger = self.load(Tagger, settings.tagger)
        self.fit(self.tagger, _tagged, settings.tagger, folder / "tagger")
        self.writer = self.load(Sentence, settings.bart)
        return self.fit(self.writer, self._drafts, settings.bart, folder / "generator")

    def rewrite(self, queries: Sequence[Query]) -> list[str]:
        self.retrieved = [self._retrieve(query) for query in queries]
        self.labels = self.tagger.tag([query.words for query in queries], self.settings.tagger.training.scored_at_once)
        drafts = list(map(draft, (query.words for query in queries), self.labels, self.retrieved))
        return self.writer.generate(drafts, self.settings.bart.decoding)

    def diagnose(self, cases: Sequence[Case]) -> dict[str, float]:
        choices = [(self._answer(case), self._candidates(case.query)) for case in cases]
        shares = {
            "retrieval-accuracy": fmean(it == own for it, (own, _) in zip(self.retrieved, choices, strict=True)),
            "retrieval-chance": fmean((own in listed) / len(listed) for own, listed in choices),
            "deletion-f1": deletion_f1(self.labels, [case.labels for case in cases]),
        }
        if self.shortlist:
            shares["shortlist-first"] = fmean(own == listed[0] for own, listed in choices)
            shares["shortlist-recall"] = fmean(own in listed for own, listed in choices)
        return {name: round(share, 4) for name, share in shares.items()}

    @cached_property
    def shortlist(self) -> Shortlist | None:
        return Shortlist(self.task) if self.task.direction == "s2i" and self.settings.retriever.shortlist else None

    def _answer(self, case: Case) -> str:
        return case.idiom if self.task.direction == "s2i" else case.sense

    def _candidates(self, query: Query) -> Sequence[str]:
        if self.task.direction == "i2s":
            return self.task.senses[query.idiom]
        if self.shortlist:
            return self.shortlist.rank(query.words)[: self.settings.retriever.shortlist]
        return list(self.task.senses)

    def _rivals(self, query: Query) -> Sequence[str]:
        """Where the negatives are drawn from."""
        from_all = self.shortlist and self.settings.retriever.hard_negatives is False
        return list(self.task.senses) if from_all else self._candidates(query)

    def _retrieve(self, query: Query) -> str:
        candidates = self._candidates(query)
        if self.matcher is None or len(candidates) == 1:
            return candidates[0]
        return self.matcher.choose(query.text, candidates, self.settings.retriever.training.scored_at_once)

    def _matches(self, cases: Sequence[Case]) -> list[tuple[str, str, bool]]:
        """A sentence with one candidate has nothing to teach."""
        rng, records = random.Random(self.seed), []
        for case in cases:
            if wrong := [it for it in self._rivals(case.query) if it != self._answer(case)]:
                drawn = rng.sample(wrong, min(len(wrong), self.settings.retriever.negatives))
                records += [(case.query.text, it, it not in drawn) for it in (self._answer(case), *drawn)]
        return records

    def _drafts(self, cases: Sequence[Case]) -> list[tuple[str, str]]:
        return [(draft(case.query.words, case.labels, self._answer(case)), case.reference) for case in cases]


def draft(words: Words, labels: Words, retrieved: str) -> str:
    """The words tagged O, with what was retrieved in brackets at the first deletion, or else at the end."""
    kept = [word for word, label in zip(words, labels, strict=True) if label == "O"]
    at = next((at for at, label in enumerate(labels) if label != "O"), len(words))
    return text([*kept[:at], f"[ {retrieved} ]", *kept[at:]])


def deletion_f1(found: Sequence[Words], wanted: Sequence[Words]) -> float:
    """Over all words, of being deleted. B and I count alike."""
    words = [(a != "O", b != "O") for pair in zip(found, wanted, strict=True) for a, b in zip(*pair, strict=True)]
    marked = sum(map(sum, words))
    return 2 * sum(map(all, words)) / marked if marked else 1.0


def _tagged(cases: Sequence[Case]) -> list[tuple[Words, Words]]:
    return [(case.query.words, case.labels) for case in cases]

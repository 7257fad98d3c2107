"""A cheap ranking of idioms for a plain sentence, so that the cross-encoder need not read them all."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from idiomsmith.lab.baselines.task import Task
from idiomsmith.lab.corpora.records import Words

_STEM = 5  # letters


class Shortlist:
    """An idiom is described by its senses, and by the phrases that it replaces in training.

    It scores the cosine between the sentence and its nearest description, as sets of stems weighted by rarity.
    A training sentence is ranked without its own phrase, and so gets a shortlist as hard as a new sentence's.
    """

    def __init__(self, task: Task) -> None:
        self.idioms = list(task.senses)
        described = [(idiom, _stems(sense.split())) for idiom, senses in task.senses.items() for sense in senses]
        self.own: dict[Words, list[int]] = defaultdict(list)  # the descriptions that each sentence gave
        for case in task.train:
            self.own[case.query.words].append(len(described))
            phrase = (word for word, label in zip(case.query.words, case.labels, strict=True) if label != "O")
            described.append((case.idiom, _stems(phrase)))
        counts = Counter(stem for case in task.train for stem in _stems(case.query.words))
        self.owners = [idiom for idiom, _ in described]
        self.index: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, (_, stems) in enumerate(described):
            weights = {stem: math.log((len(task.train) + 2) / (counts[stem] + 1)) for stem in stems}
            length = math.hypot(*weights.values())
            for stem, weight in weights.items():
                self.index[stem].append((number, weight**2 / length))

    def rank(self, words: Words) -> list[str]:
        """Every idiom, the likeliest first."""
        scores: dict[int, float] = defaultdict(float)
        for stem in _stems(words):
            for number, weight in self.index.get(stem, ()):
                scores[number] += weight
        for number in self.own.get(words, ()):
            scores.pop(number, None)
        found = [self.owners[number] for number in sorted(scores, key=lambda number: -scores[number])]
        return list(dict.fromkeys(found + self.idioms))


def _stems(words: Iterable[str]) -> list[str]:
    return sorted({word.lower()[:_STEM] for word in words})

"""A word vocabulary, which each source sentence extends with its own unknown words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomsmith.lab.corpora.records import Words

PAD, START, END, UNKNOWN = range(4)
WordPair = tuple[Words, Words]  # a source and its target


@dataclass(frozen=True, slots=True)
class Example:
    """Both end with `END`. An id beyond the vocabulary is a place in `unknown`."""

    source: list[int]
    target: list[int]
    unknown: Words

    def __len__(self) -> int:
        return len(self.source) + len(self.target)


class Vocabulary:
    def __init__(self, pairs: Iterable[WordPair], min_count: int) -> None:
        """A pair counts a word once: its two sides are nearly the same, and rare words must stay to be copied."""
        counts = Counter(word for source, target in pairs for word in {*source, *target})
        self.words = ["", "", "", "unk", *sorted(word for word, count in counts.items() if count >= min_count)]
        self.ids = {word: number for number, word in enumerate(self.words) if number > UNKNOWN}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, source: Words, target: Words) -> Example:
        unknown = tuple(dict.fromkeys(word for word in source if word not in self.ids))
        own = {word: number for number, word in enumerate(unknown, len(self))}
        source_ids, target_ids = (
            [*(self.ids.get(word) or own.get(word, UNKNOWN) for word in side), END] for side in (source, target)
        )
        return Example(source_ids, target_ids, unknown)

    def decode(self, ids: Sequence[int], unknown: Words) -> Words:
        """The words before the first `END`."""
        ids = ids[: ids.index(END)] if END in ids else ids
        return tuple(self.words[it] if it < len(self) else unknown[it - len(self)] for it in ids)

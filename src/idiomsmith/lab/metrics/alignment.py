"""Recovering the phrase that a system generated, even where it disturbed the words around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from idiomsmith.lab.corpora.records import Words, shared_ends

# A lost or changed context word costs twice an added one, so a word that survives a short insertion still anchors the
# cut. Text before or after the whole sentence has a capped cost, so a model that runs on does not move the cut.
_LOST, _OVERHANG = 2, 3


@dataclass(frozen=True)
class Slot:
    """The context that an output should keep, and the phrase that the reference puts in it."""

    left: Words
    target: Words
    right: Words

    @classmethod
    def between(cls, left: Words, right: Words, reference: Words) -> "Slot":
        start, end = _cut(left, right, reference, None)
        return cls(left, reference[start:end], right)

    @classmethod
    def of_change(cls, source: Words, reference: Words) -> "Slot":
        """The phrase runs from the first word that the reference changes to the last."""
        head, tail = shared_ends(source, reference)
        stop = len(reference) - tail
        return cls(reference[:head], reference[head:stop], reference[stop:])


@dataclass(frozen=True)
class Recovered:
    slot: Slot
    left: Words
    phrase: Words
    right: Words


def recover(slot: Slot, output: Words) -> Recovered:
    start, end = _cut(slot.left, slot.right, output, slot.target)
    return Recovered(slot, output[:start], output[start:end], output[end:])


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    return 0 if first == second else int(_prefix_costs(first, second, 1, len(second))[-1])


def _prefix_costs(pattern: Sequence[str], text: Sequence[str], lost: int, overhang: int) -> NDArray[np.int64]:
    """For each n, the cost of editing `pattern` into `text[:n]`. An added word costs 1."""
    ids = {word: number for number, word in enumerate(text)}
    found = np.array([ids[word] for word in text], dtype=np.int64)
    steps = np.arange(len(text) + 1, dtype=np.int64)
    row = np.minimum(steps, overhang)
    for word in pattern:
        below = row + lost
        below[1:] = np.minimum(below[1:], row[:-1] + lost * (found != ids.get(word, -1)))
        row = np.minimum.accumulate(below - steps) + steps  # lets words be added, all along the row at once
    return row


def _cut(left: Words, right: Words, text: Words, target: Words | None) -> tuple[int, int]:
    """The span whose two sides are closest to `left` and `right`.

    A word beside the phrase may be a changed context word or part of the phrase. Such ties go to the target itself,
    then to the length nearest the target's; with no target, to the longest span.
    """
    start, end = len(left), len(text) - len(right)
    if start <= end and text[:start] == left and text[end:] == right:
        return start, end
    before = _prefix_costs(left, text, _LOST, _OVERHANG)
    after = _prefix_costs(right[::-1], text[::-1], _LOST, _OVERHANG)[::-1]
    cheapest_after = np.minimum.accumulate(after[::-1])[::-1]
    totals = before + cheapest_after
    length = len(text) if target is None else len(target)
    spans = []
    for start in np.flatnonzero(totals == totals.min()).tolist():
        sizes = np.flatnonzero(after[start:] == cheapest_after[start])
        spans.append((start, start + int(sizes[np.abs(sizes - length).argmin()])))
    return min(spans, key=lambda span: (text[span[0] : span[1]] != target, abs(span[1] - span[0] - length)))

"""GRUEN's signs that two sentences say the same thing."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from idiomsmith.lab.metrics.alignment import edit_distance


def signs_of_redundancy(first: str, second: str) -> int:
    """From 0 to 4: a long common substring, a long common run of words, few edits, and mostly the same words."""
    a, b = first.split(), second.split()
    fewest_words = min(len(a), len(b))
    return sum(
        (
            _longest_run(first, second) > 0.8 * min(len(first), len(second)),
            _longest_run(a, b) > 0.8 * fewest_words,
            edit_distance(first, second) < 0.6 * max(len(first), len(second)),
            len(set(a) & set(b)) > 0.8 * min(len(set(a)), len(set(b))),
        )
    )


def _longest_run(first: Sequence[str], second: Sequence[str]) -> int:
    return SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size

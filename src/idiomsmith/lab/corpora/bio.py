"""BIO labels derived by aligning a pair's sentences, and how the released labels differ from them."""

import re

from idiomsmith.lab.corpora.records import SIDES, Pair, Words, shared_ends

FAULTS = ("malformed", "no_span", "broken_span", "other_span")


def derive(pair: Pair) -> dict[str, Words]:
    """Each side's span is what remains when the words that the two share at both ends are stripped."""
    head, tail = shared_ends(*(pair.words(side) for side in SIDES))
    sizes = {side: len(pair.words(side)) - head - tail for side in SIDES}
    return {side: tuple("O" * head + ("B" + "I" * size)[:size] + "O" * tail) for side, size in sizes.items()}


def fault(released: Words, derived: Words) -> str | None:
    """The first of `FAULTS` that applies. None where the labels agree, or none were released."""
    if not released or released == derived:
        return None
    if len(released) != len(derived) or not set(released) <= {"B", "I", "O"}:
        return "malformed"
    if set(released) == {"O"}:
        return "no_span"
    return "other_span" if re.fullmatch("O*BI*O*", "".join(released)) else "broken_span"


def labelled(pair: Pair) -> dict[str, object]:
    """A row of a pairs file with the derived labels, and the released ones where they disagree."""
    derived = derive(pair)
    row: dict[str, object] = {"line": pair.line, "idiom": pair.headword or None, "sense": pair.sense or None}
    for side in SIDES:
        row |= {side: " ".join(pair.words(side)), f"{side}_label": " ".join(derived[side])}
        if kind := fault(pair.labels.get(side, ()), derived[side]):
            row |= {f"{side}_released": " ".join(pair.labels[side]), f"{side}_fault": kind}
    return row

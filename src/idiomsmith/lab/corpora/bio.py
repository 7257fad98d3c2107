"""BIO labels derived by aligning a pair's sentences, and how the released labels differ from them."""

import re

from idiomsmith.lab.corpora.parallel import SIDES, Twin, Words

FAULTS = ("malformed", "no_span", "broken_span", "other_span")


def derive(twin: Twin) -> dict[str, Words]:
    """Each side's span is what remains when the words that the two share at both ends are stripped."""
    first, second = (twin.words[side] for side in SIDES)
    shortest = min(len(first), len(second))
    head = next((i for i in range(shortest) if first[i] != second[i]), shortest)
    tail = next((i for i in range(shortest - head) if first[-1 - i] != second[-1 - i]), shortest - head)
    sizes = {side: len(twin.words[side]) - head - tail for side in SIDES}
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


def labelled(twin: Twin) -> dict[str, object]:
    """A row of a pairs file with the derived labels, and the released ones where they disagree."""
    derived = derive(twin)
    row: dict[str, object] = {"line": twin.line, "idiom": twin.idiom or None, "sense": twin.sense or None}
    for side in SIDES:
        row |= {side: " ".join(twin.words[side]), f"{side}_label": " ".join(derived[side])}
        if kind := fault(twin.labels[side], derived[side]):
            row |= {f"{side}_released": " ".join(twin.labels[side]), f"{side}_fault": kind}
    return row

"""The ways to write an idiom into a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from idiomsmith.lexicon.entries import Entry, unmarked
from idiomsmith.lexicon.patterns import SLOTS
from idiomsmith.lexicon.rendering import Place, render
from idiomsmith.text import grammar
from idiomsmith.text.inflection import FORMS, Form

_LONGEST_COMPOUND = 5  # words


def templates(entry: Entry) -> Iterator[str]:
    """The headword, then each variant with its alternatives spelt out and its optional words left out."""
    for pattern in entry.patterns:
        chunks = re.sub(r"\([^()]*\)", "", pattern).split()
        options = [[f"~{word.lstrip('~')}" if "~" in chunk else word for word in chunk.split("/")] for chunk in chunks]
        yield from map(" ".join, product(*options))


def wordings(
    template: str, role: str, forms: Sequence[Form] = FORMS, fillers: Sequence[tuple[str, str]] = ()
) -> Iterator[str]:
    """A template in each of the verb forms, in both numbers, and with and without a leading article."""
    first, _, rest = template.partition(" ")
    head, _, last = template.rpartition(" ")
    versions = [template]
    if SLOTS.get(last) == "object":  # the object may be in the sentence already
        versions.append(head)
    if first in grammar.ARTICLES and (" " in rest or "-" in rest):
        versions.append(rest)
    inflected = role == "verb" or (role != "noun" and "~" in template)
    for version in versions:
        for form in (forms if role == "verb" else ("s", "past")) if inflected else (None,):
            yield from render(version, role, Place(form, fillers=fillers))
    if role == "noun" and "~" in template:
        yield from render(rest if first in ("a", "an") else template, role, Place(plural=True, fillers=fillers))


def compound(template: str, role: str) -> str | None:
    """The template as it stands before a noun: `a [state-of-the-art] kitchen`, `a [last-ditch] effort`."""
    chunks = unmarked(template).split()
    chunks = chunks[chunks[0] in grammar.ARTICLES :]
    fits = role in ("modifier", "noun") and 1 < len(chunks) <= _LONGEST_COMPOUND and "," not in template
    return "-".join(chunks) if fits and SLOTS.keys().isdisjoint(chunks) else None

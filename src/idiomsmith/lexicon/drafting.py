"""A lexicon file for a team to complete, from the words that `--discover` found in its documents."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable

from idiomsmith.lexicon.schema import FORMAT
from idiomsmith.text import grammar
from idiomsmith.text.context import Context, tidy
from idiomsmith.text.inflection import can_be, verb_lemmas
from idiomsmith.text.tokens import words

_MOST_USES = 3  # shown for an entry
_HEADER = f"""\
# Words that may be figurative and are in no lexicon, commonest first. Delete the entries that you do not want.
# In the others, write the headword in its dictionary form, a definition, and plain substitutes; or add `term = true`
# to the sense, and it is never flagged. `idiomsmith lexicon check` says what is still missing.
format = {FORMAT}
"""


def draft(uses: Iterable[tuple[str, Context]], fewest: int = 1) -> str:
    """The file's text, from each use with its place. Forms of one expression share an entry."""
    groups: dict[tuple[str, ...], list[tuple[str, Context]]] = defaultdict(list)
    for place, context in uses:
        groups[tuple(_base(word) for word in words(context.phrase) if word not in grammar.ARTICLES)].append(
            (place, context)
        )
    common = sorted((group for group in groups.values() if len(group) >= fewest), key=lambda group: -len(group))
    return "\n".join([_HEADER, *map(_entry, common)])


def _base(word: str) -> str:
    if word.endswith("s") and can_be("noun", word[:-1]):
        return word[:-1]
    return next(iter(verb_lemmas(word)), word)


def _entry(uses: list[tuple[str, Context]]) -> str:
    spellings = Counter(_as_pattern(context.phrase) for _, context in uses)
    headword = min(spellings, key=lambda spelling: (len(spelling), -spellings[spelling]))  # likeliest to be uninflected
    lines = ["# 1 use" if len(uses) == 1 else f"# {len(uses)} uses"]
    for place, context in uses[:_MOST_USES]:
        window = context.window(8, 8)
        lines.append(f"# {tidy(place)}: {window.left} [{window.phrase}] {window.right}".rstrip())
    lines += ["[[idiom]]", f"headword = {json.dumps(headword, ensure_ascii=False)}"]
    return "\n".join([*lines, "[[idiom.sense]]", 'definition = ""', "substitutes = []", ""])


def _as_pattern(phrase: str) -> str:
    """In lower case, and without the marks that the pattern language reserves."""
    return " ".join(tidy(phrase).lower().translate(str.maketrans(dict.fromkeys('/()~="', " "))).split())

"""The lexicon's verb metaphors: examples such as `Snow [blanketed|covered] the fields.`, looked up by literal verb."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import DATA
from idiomsmith.text.context import Context
from idiomsmith.text.inflection import Form, forms_of, inflect, verb_forms, verb_lemmas, verb_spellings


@dataclass(frozen=True)
class Metaphor:
    example: Context  # with the literal verb
    verb: str  # the metaphorical one, as it stands in the example

    def spellings(self, forms: Iterable[Form]) -> list[str]:
        """There are none where the verb is not a known one."""
        shown = set(verb_forms(self.example.phrase.lower()))
        lemmas = [lemma for lemma in verb_lemmas(self.verb) if shown.intersection(forms_of(self.verb, lemma))]
        return [word for lemma in lemmas[:1] for form in forms for word in inflect(lemma, form)]


@cache
def _lines() -> dict[str, list[str]]:
    by_literal: dict[str, list[str]] = {}
    for path in (*sorted(DATA.glob("verbs/*.txt")), DATA / "metaphors.txt"):
        for line in path.read_text("utf-8").splitlines():
            by_literal.setdefault(line.partition("|")[2].partition("]")[0].lower(), []).append(line)
    return by_literal


def metaphors_for(literal: str) -> list[Metaphor]:
    """For any form of the verb."""
    spellings = sorted({word for lemma in verb_lemmas(literal) for word in verb_spellings(lemma)})
    pairs = (twins(line) for word in spellings for line in _lines().get(word, ()))
    return [Metaphor(plain, figurative.phrase.lower()) for figurative, plain in pairs]

"""Writing out a headword or a substitute for one place in a sentence: inflected, and with its slots filled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from idiomsmith.lexicon.patterns import SLOTS, lemma_of
from idiomsmith.text import grammar
from idiomsmith.text.inflection import Form, can_be, inflect, inflect_phrase, plural

_PERSONS = {"object": grammar.OBJECTS, "possessive": grammar.POSSESSIVES, "reflexive": grammar.REFLEXIVES[:8]}
_SUBJECTS_OWN = ("one's", "oneself")


@dataclass(frozen=True)
class Place:
    """What a place in a sentence asks of a phrase."""

    form: Form | None = None  # None: as written
    plural: bool = False
    fillers: Sequence[tuple[str, str]] = ()  # (slot, words), as in a `Match`
    auxiliaries: str = ""  # to stand before a clause's verb


def has_object_slot(template: str) -> bool:
    return any(chunk in SLOTS and chunk not in _SUBJECTS_OWN for chunk in re.findall(r"[=\w']+", template))


def render(template: str, role: str, place: Place) -> list[str]:
    """Every way to write `template` there. A slot that nothing fills takes each pronoun in turn."""
    chunks = template.split()
    verb = verb_place(chunks)
    unused = list(place.fillers)
    options: list[Sequence[str]] = []
    for at, chunk in enumerate(chunks):
        word, mark = re.findall(r"(.*?)([,;:!?]*)$", chunk)[0]
        if word in SLOTS:
            spellings = _fill(word, unused, place.fillers)
        elif role == "verb" and _is_noun(word, chunks[1:at]):
            spellings = [word.replace("~", "")]
        elif role == "noun" or not ("~" in word or (role == "verb" and at == verb)):
            bare = word.replace("~", "").lstrip("=")
            spellings = [plural(bare) if place.plural and "~" in word else bare]
        else:
            spellings = _conjugated([word.replace("~", ""), *chunks[at + 1 :]], role, place)
        options.append([spelling + mark for spelling in spellings])
    return [" ".join(words) for words in product(*options)]


def verb_place(chunks: Sequence[str]) -> int:
    """Where the verb of a verb phrase stands: after any adverbs, as in `only just pass`."""
    is_adverb = [(grammar.is_adverb(word) or word == "later") and not can_be("verb", word) for word in chunks]
    return next((at for at, passed in enumerate(is_adverb) if not passed), len(chunks))


def _is_noun(word: str, before: list[str]) -> bool:
    """In `land a ~client` the mark is for a plural, and in `wine and ~dine` for a verb."""
    is_opened = any(it in grammar.ARTICLES or it.endswith("'s") for it in before[-2:])
    return "~" in word and is_opened and before[-1] not in grammar.CONJUNCTIONS and can_be("noun", word.strip("~"))


def _conjugated(phrase: list[str], role: str, place: Place) -> Sequence[str]:
    word = phrase[0]
    if place.form is None:
        return [word]
    if role == "verb":
        return inflect_phrase(phrase, place.form)
    lemma = lemma_of(word) or word
    if place.auxiliaries:
        return [f"{place.auxiliaries} {inflect(lemma, place.form)[0]}"]
    if place.form in ("base", "s"):  # a clause brings its own subject, so its present tense stays as written
        return list(dict.fromkeys([word, lemma] if place.form == "base" else [word]))  # `did the penny drop`
    past_of_be = {"is": "was", "am": "was", "are": "were"}
    return [past_of_be[word]] if place.form == "past" and word in past_of_be else inflect(lemma, place.form)


def _fill(slot: str, unused: list[tuple[str, str]], fillers: Sequence[tuple[str, str]]) -> Sequence[str]:
    own = slot in _SUBJECTS_OWN
    alike = [filler for filler in (fillers if own else unused) if (filler[0] in _SUBJECTS_OWN) == own]
    if not alike:
        return ("it", "them") if slot == "something" else _PERSONS[SLOTS[slot]]
    filler = next((filler for filler in alike if filler[0].removesuffix("'s") == slot.removesuffix("'s")), alike[0])
    if not own:
        unused.remove(filler)
    return _recast(filler[1], SLOTS[filler[0]], SLOTS[slot])


def _recast(words: str, old: str, new: str) -> Sequence[str]:
    """`my` as `me` or `myself`, and `Dana's` as `Dana`."""
    if old == new:
        return [words]
    for person, forms in enumerate(zip(grammar.OBJECTS, grammar.POSSESSIVES, strict=True)):
        if words.lower() in forms or words.lower() == grammar.REFLEXIVES[person]:
            return [_PERSONS[new][person]]
    if new == "reflexive" or old == "reflexive":
        return _PERSONS[new]
    return [
        re.sub(r"\s*(?:['’]|&[#\w]+;)[sS]?$", "", words)
        if new == "object"
        else words + ("'" if words.endswith("s") else "'s")
    ]

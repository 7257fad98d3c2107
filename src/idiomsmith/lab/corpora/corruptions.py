"""Ways to spoil a good rewrite as the verbs do when they go wrong. Each gives None where it does not apply."""

import random
from collections.abc import Callable

from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.inflection import FORMS, can_be, indefinite_article, inflect, plural, verb_lemmas
from idiomsmith.text.tokens import words

Corruption = Callable[[list[str], Context, random.Random], list[str] | None]
_LINKS = ("to", "of", "on", "with", "for", "at")
_STRAY_LINKS = 0.3  # they suit almost any verb, and would outnumber the other kinds


def corrupted(new: str, context: Context, chance: random.Random) -> str | None:
    """`new` with one fault, of a kind drawn among those that apply."""
    phrase = new.split()
    is_capital = new[0].isupper() and phrase[0] != "I"
    phrase[0] = phrase[0].lower() if is_capital else phrase[0]
    for corruption in chance.sample(_CORRUPTIONS, len(_CORRUPTIONS)):
        if (spoilt := corruption(phrase, context, chance)) and spoilt != phrase:
            written = " ".join(spoilt)
            return written[0].upper() + written[1:] if is_capital else written
    return None


def _wrong_form(phrase: list[str], _: Context, chance: random.Random) -> list[str] | None:
    if not (lemmas := verb_lemmas(phrase[0])):
        return None
    others = {word for form in FORMS if form != "past" for word in inflect(lemmas[0], form)} - {phrase[0]}
    return [chance.choice(sorted(others)), *phrase[1:]]


def _lost_link(phrase: list[str], _: Context, __: random.Random) -> list[str] | None:
    return phrase[:-1] if phrase[-1] in grammar.PREPOSITIONS else None


def _stray_link(phrase: list[str], _: Context, chance: random.Random) -> list[str] | None:
    is_bare_verb = verb_lemmas(phrase[0]) and phrase[-1] not in grammar.PREPOSITIONS
    return [*phrase, chance.choice(_LINKS)] if is_bare_verb and chance.random() < _STRAY_LINKS else None


def _wrong_article(phrase: list[str], context: Context, _: random.Random) -> list[str] | None:
    if phrase[0] in ("a", "an"):
        return phrase[1:]
    is_opened = "".join(words(context.left)[-1:]) in grammar.DETERMINERS | set(grammar.POSSESSIVES)
    return [indefinite_article(phrase[0]), *phrase] if is_opened else None


def _wrong_number(phrase: list[str], _: Context, __: random.Random) -> list[str] | None:
    return [*phrase[:-1], plural(phrase[-1])] if phrase[0] in ("a", "an") and can_be("noun", phrase[-1]) else None


def _echo(phrase: list[str], context: Context, chance: random.Random) -> list[str] | None:
    previous, following = "".join(words(context.left)[-1:]), "".join(words(context.right)[:1])
    if verb_lemmas(previous) and chance.random() < 0.5:
        return [verb_lemmas(previous)[0], *phrase]
    return [*phrase, following] if following in grammar.PREPOSITIONS else None


def _second_object(phrase: list[str], context: Context, chance: random.Random) -> list[str] | None:
    if not verb_lemmas(phrase[0]) or "".join(words(context.right)[:1]) not in grammar.DETERMINERS:
        return None
    at = chance.choice((1, len(phrase)))
    return [*phrase[:at], chance.choice(grammar.OBJECTS), *phrase[at:]]


def _wrong_person(phrase: list[str], _: Context, chance: random.Random) -> list[str] | None:
    for at, word in enumerate(phrase):
        for persons in (grammar.POSSESSIVES, grammar.REFLEXIVES, grammar.OBJECTS):
            if word in persons:
                return [*phrase[:at], chance.choice(persons), *phrase[at + 1 :]]
    return None


def _wrong_role(phrase: list[str], _: Context, __: random.Random) -> list[str] | None:
    """An adjective for an adverb, or the reverse."""
    *head, last = phrase
    if last.endswith("ly") and can_be("adj", last[:-2]):
        return [*head, last[:-2]]
    return [*head, f"{last}ly"] if can_be("adj", last) and not verb_lemmas(phrase[0]) else None


_CORRUPTIONS: tuple[Corruption, ...] = (
    _wrong_form,
    _lost_link,
    _stray_link,
    _wrong_article,
    _wrong_number,
    _echo,
    _second_object,
    _wrong_person,
    _wrong_role,
)

"""What stands around a verb, judged from the nearest words alone."""

import re

from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.inflection import can_be, verb_forms, verb_lemmas
from idiomsmith.text.tokens import words

_RUN = re.compile(r"(?: [\w'’-]+){1,6}")
_LONGEST_OBJECT = 4
_NEARBY = 7  # words
_OPENERS = grammar.DETERMINERS - {"that"} | set(grammar.POSSESSIVES)
_CLOSERS = grammar.PREPOSITIONS | grammar.CONJUNCTIONS | grammar.TIMES | grammar.AUXILIARIES
_POSSESSIVE_OF = {
    pronoun: possessive
    for pronouns in (grammar.NOMINATIVES, grammar.OBJECTS)
    for pronoun, possessive in zip(pronouns, grammar.POSSESSIVES, strict=True)
}
_CONTINUING = frozenset({"of", "and", "or", "who", "which", "whom", "whose"})


def frame(context: Context) -> str:
    """A preposition, `that`, `infinitive`, `gerund`, `object` or `nothing`. A passive counts as having an object."""
    before = [word for word in words(context.left[-80:]) if not grammar.is_adverb(word)]
    if before and before[-1] in grammar.BE and "participle" in verb_forms(context.phrase.lower()):
        return "object"
    after = [word for word in words(context.right[:80]) if not grammar.is_adverb(word)]
    if not after or not after[0][0].isalnum() or after[0] in ("and", "but", "or", "when", "as", "while", "until"):
        return "nothing"
    if after[0] == "that" or after[0] in grammar.SUBJECTS:
        return "that"
    if after[0] == "to" and len(after) > 1 and can_be("verb", after[1]):
        return "infinitive"
    if after[0] in grammar.PREPOSITIONS | grammar.PARTICLES:
        return after[0]
    return "gerund" if verb_forms(after[0]) == ("ing",) else "object"


def following_object(right: str) -> str:
    """The short noun phrase with which `right` begins, after a space. Empty unless it is plain where that ends."""
    run = found[0].split() if (found := _RUN.match(right)) else []
    ends = (at for at, word in enumerate(run) if word in _CLOSERS or (at and word in grammar.ADVERBS))
    size = next(ends, len(run))
    phrase, rest = run[:size], run[size:]
    if not 0 < size <= _LONGEST_OBJECT or _CONTINUING.intersection(rest[:1]):
        return ""
    is_opened = size > 1 and phrase[0] in _OPENERS and grammar.FUNCTION_WORDS.isdisjoint(phrase[1:])
    is_name = all(word.istitle() and word != "I" for word in phrase)
    return " ".join(phrase) if is_opened or is_name or (size == 1 and phrase[0] in grammar.OBJECTS) else ""


def opens_object(right: str) -> bool:
    """Whether `right` plainly begins with a noun phrase, other than one of time."""
    first, second = [*words(right[:60]), "", ""][:2]
    is_time = first in ("every", "each") or second in grammar.TIMES or second in grammar.PERIODS
    return not is_time and (first in _OPENERS or first in grammar.OBJECTS)


def subject_before(left: str) -> str:
    """The possessive that answers to a pronoun which plainly is the subject of what follows `left`; else empty."""
    passed = grammar.AUXILIARIES | {"to"}
    rest = [word for word in words(left[-60:]) if word not in passed and not grammar.is_adverb(word)]
    return _POSSESSIVE_OF.get(rest[-1], "") if rest else ""


def echoes(context: Context, new: str) -> bool:
    """Whether new words would repeat their neighbour, as in `have to go [go back]` or `[turn to] to`."""
    own, previous = words(new), "".join(words(context.left[-40:])[-1:])
    repeats_verb = previous not in grammar.AUXILIARIES and set(verb_lemmas(previous)) & set(verb_lemmas(own[0]))
    return bool(repeats_verb) or own[0] == previous or own[-1:] == words(context.right[:40])[:1]


def repeats(context: Context, new: str) -> bool:
    """Whether new words bring in a telling word that stands nearby already, as in `a fair and [fair] way`."""
    window = context.window(_NEARBY, _NEARBY)
    return not (_telling(new) - _telling(context.phrase)).isdisjoint(_telling(f"{window.left} {window.right}"))


def _telling(text: str) -> set[str]:
    found = (word for word in words(text) if word.isalpha() and word not in grammar.FUNCTION_WORDS)
    return {lemma for word in found for lemma in verb_lemmas(word) or [word.removesuffix("s")]}

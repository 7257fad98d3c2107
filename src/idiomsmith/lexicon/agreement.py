"""The likeliest tense, number and person for a substitute, where the idiom's own spelling leaves them open."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from idiomsmith.lexicon.matcher import Match
from idiomsmith.text import grammar
from idiomsmith.text.inflection import Form, governor, verb_forms

_COORDINATORS = frozenset({"and", "or", "but", ","})
_BOUNDARIES = (
    (grammar.CONJUNCTIONS | {"that", "as", "so", "before", "after", "until", *".;:?!"}) - _COORDINATORS - {"than"}
)
_BEFORE_PARTICIPLE = grammar.BE | grammar.HAVE | grammar.GET
_BEFORE_BASE = grammar.MODALS | grammar.DO | {"to", "please", "than", "why"}
_CAUSING = grammar.BEFORE_BARE_INFINITIVE - {"that"} | grammar.PERCEIVING
_PLURAL_SUBJECTS = frozenset({"we", "you", "they", "people", "men", "women", "children", "these", "those"})
_PERSONS = {
    word: person
    for pronouns in (grammar.POSSESSIVES, grammar.OBJECTS, grammar.NOMINATIVES, grammar.REFLEXIVES)
    for person, word in zip(grammar.POSSESSIVES, pronouns, strict=False)
}


def likeliest_forms(match: Match) -> list[Form]:
    """The forms that the idiom's verb may have: `cut` is three."""
    if len(match.forms) < 2:
        return list(match.forms)
    order: list[Form] = ["base", "past"] if _is_infinitive(match) or _is_present(match) else ["past", "base"]
    order.insert(0 if _is_participle(match) else 2, "participle")
    return [form for form in (*order, "ing", "s") if form in match.forms]


def likeliest_first(phrases: Iterable[str], match: Match) -> list[str]:
    """Phrases that differ only in their form of `be` and in their pronouns, by how well they suit the subject."""
    person = subject(match) or "your"

    def clashes(phrase: str) -> int:
        first, *rest = phrase.split()
        return (not _suits(first, match)) + sum(_PERSONS.get(word, person) != person for word in rest)

    return sorted(phrases, key=clashes)


def subject(match: Match) -> str:
    """The possessive that answers to the subject, if the words before the idiom show it."""
    before = [word for word in match.before if not grammar.is_adverb(word)]
    if not before or before[-1] in ".:?!-":
        return "your"  # a command
    for word in reversed(before):
        if word in grammar.NOMINATIVES and word != "it":
            return _PERSONS[word]
        if _is_plural(word):
            return "their"
    return ""


def person_of(word: str) -> str:
    """The possessive that answers to a pronoun; for another word, nothing."""
    return _PERSONS.get(word, "")


def _suits(verb: str, match: Match) -> bool:
    if verb not in ("be", "am", "is", "are", "was", "were"):
        return True
    if match.verb in grammar.BE - {"'s"}:
        return verb == match.verb
    if "base" in match.forms and _is_infinitive(match):
        return verb == "be"
    nearest = next((word for word in reversed(match.before) if word.isalpha() and not _is_link(word)), "")
    if nearest == "i":
        return verb in ("am", "was")
    return verb in (("are", "were") if _is_plural(nearest) else ("are", "is", "was"))


def _is_link(word: str) -> bool:
    return word in ("that", "which", "who") or grammar.is_adverb(word)


def _is_plural(word: str) -> bool:
    is_noun = word.isalpha() and word not in grammar.FUNCTION_WORDS and not grammar.is_adverb(word)
    return word in _PLURAL_SUBJECTS or (is_noun and word.endswith("s") and not word.endswith(("ss", "us", "is")))


def _clause(before: Sequence[str]) -> Sequence[str]:
    """The words since the clause began."""
    start = max((at + 1 for at, word in enumerate(before) if word in _BOUNDARIES), default=0)
    return before[start:]


def _has_past(before: Sequence[str]) -> bool:
    return any("past" in forms and "base" not in forms for forms in map(verb_forms, before))


def _is_participle(match: Match) -> bool:
    """`got [hit on]`, `was praised and [put on a pedestal]`, `had he [run out]`, `the rules [set forth] in it`."""
    previous, clause = governor(match.before), _clause(match.before)
    following = match.after[0].word if match.after else ""
    if previous in _BEFORE_PARTICIPLE:
        return True
    if previous in _COORDINATORS:
        return any(word in _BEFORE_PARTICIPLE and "participle" in verb_forms(after) for word, after in pairwise(clause))
    if previous in _PERSONS or not grammar.MODALS.isdisjoint(clause):
        return False
    lacks_object = not match.fillers and (following in grammar.PREPOSITIONS or not following.isalnum())
    return following == "by" or match.shape.voice == "slot-passive" or (match.shape.object_follows and lacks_object)


def _is_infinitive(match: Match) -> bool:
    """Also a command, which is spelt alike."""
    previous, clause = governor(match.before), _clause(match.before)
    if previous in _COORDINATORS:
        return not _BEFORE_BASE.isdisjoint(clause) or not _has_past(clause)
    is_command = not previous.isalnum() and previous != ")"
    return is_command or previous in _BEFORE_BASE or not _CAUSING.isdisjoint(clause)


def _is_present(match: Match) -> bool:
    """A verb that has no `-s` is in the present only with a plural subject. `I` and `we` mostly tell of the past."""
    nearest = next((word for word in reversed(match.before) if not _is_link(word)), "")
    return _is_plural(nearest) and nearest != "we" and not _has_past(match.before[:-2])

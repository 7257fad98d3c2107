"""Signs that a substitute will not join the words around an idiom. Each is mostly right, so none is a veto."""

from collections.abc import Callable
from itertools import pairwise

from idiomsmith.lexicon import agreement
from idiomsmith.lexicon.matcher import Match
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import echoes, opens_object
from idiomsmith.text.inflection import can_be, governor, plural, verb_forms
from idiomsmith.text.tokens import words

_Words = list[str]
_NEVER_PASSIVE = frozenset({"come", "become", "gone", "been", "had", "appeared", "happened"})
_AFTER_A_NOUN = grammar.MODALS | {"is", "are", "was", "were", "has", "have", "of"}
_BEFORE_A_NOUN = frozenset({"of", "with", "for", "in", "on", "from", "by", "at"})


def misfits(match: Match, context: Context, new: str) -> bool:
    """Whether there is any sign against `new` in place of the context's phrase."""
    own = words(new)
    return any(sign(match, context, own) for sign in _SIGNS)


def _doubles_a_word(_: Match, context: Context, new: _Words) -> bool:
    """`getting through through it`."""
    return echoes(context, " ".join(new)) or any(first == second for first, second in pairwise(new))


def _guesses_a_person(match: Match, context: Context, new: _Words) -> bool:
    """`Staff must [follow through]` is not `keep my promise`."""
    old = words(context.phrase)
    persons = {agreement.person_of(word) for word in new[1:] if word != "it"} - {""}
    return "'s" not in old and not persons <= {agreement.subject(match), *map(agreement.person_of, old)}


def _loses_an_ending(match: Match, context: Context, new: _Words) -> bool:
    """`[leaner]` is not `small`, and `[close loopholes]` is not `fix a gap`."""
    own, old = words(match.entry.headword), set(words(context.phrase))
    if match.entry.role == "verb":
        has_plural = any(plural(word) in old for word in set(own[1:]) - old if can_be("noun", word))
        is_singular = not {"a", "an", *grammar.POSSESSIVES}.isdisjoint(new)
        return has_plural and is_singular and not any(word.endswith("s") for word in new[1:])
    stems = tuple(word[:-1] for word in own if can_be("adj", word) and word not in old and len(word) > 2)
    is_compared = any(word.startswith(stems) and word.endswith(("er", "est")) for word in old.difference(own))
    return is_compared and not any(word.endswith(("er", "est")) or word in ("more", "most", "less") for word in new)


def _cannot_be_passive(match: Match, _: Context, new: _Words) -> bool:
    """`It was [shipped with] it` is not `was come with`."""
    is_passive = governor(match.before) in grammar.BE - {"'s"} and "participle" in match.forms
    return is_passive and (new[0] in _NEVER_PASSIVE or not grammar.ARTICLES.isdisjoint(new[1:2]))


def _takes_no_object(match: Match, context: Context, new: _Words) -> bool:
    """`It would [suck] your soul away` is not `be terrible your soul`."""
    is_state = match.entry.role == "verb" and new[0] in grammar.BE and new[-1] not in grammar.PREPOSITIONS | {"than"}
    return is_state and context.right.startswith(" ") and opens_object(context.right)


def _leaves_a_particle(match: Match, context: Context, _: _Words) -> bool:
    """In `[lift] up the young` the verb is another."""
    return match.entry.role == "verb" and _following(context) in grammar.PARTICLES


def _is_adverb_for_adjective(match: Match, context: Context, new: _Words) -> bool:
    """`This is [by design].` is not `is deliberately`."""
    is_predicate = governor(match.before) in grammar.BE and not _following(context)
    return is_predicate and len(new) == 1 and grammar.is_adverb(new[0]) and not can_be("adj", new[0])


def _is_verb_for_noun(match: Match, context: Context, new: _Words) -> bool:
    """`a clumsy [botch]`, `the team's [pitch]`, `[tempers] may rise`."""
    if match.entry.role != "verb" or not set(match.forms) <= {"base", "s"} or not verb_forms(new[0]):
        return False
    *_, second, previous = "", "", *match.before
    is_owned = previous == "'s" and second not in grammar.NEVER_OWNERS
    is_described = second in grammar.NOUN_OPENERS and can_be("adj", previous)
    is_subject = " " not in context.phrase and _following(context) in _AFTER_A_NOUN
    return is_owned or is_described or is_subject or previous in _BEFORE_A_NOUN


def _is_noun_for_verb(match: Match, context: Context, new: _Words) -> bool:
    """`We [fall back] on it` is not `We backup`."""
    is_verb = governor(match.before) in grammar.SUBJECTS | grammar.MODALS and verb_forms(words(context.phrase)[0])
    return match.entry.role in ("noun", "modifier") and bool(is_verb) and not verb_forms(new[0])


def _lacks_an_opening(match: Match, _: Context, new: _Words) -> bool:
    """`much [food for thought]` is not `much something`, nor `she had [been there]` `had I have tried it`."""
    previous = "".join(match.before[-1:])
    if new[0] in ("something", "someone"):
        return previous in grammar.QUANTIFIERS | grammar.DETERMINERS | {"of"}
    return new[0] in grammar.SUBJECTS and previous in grammar.AUXILIARIES | grammar.ARTICLES


def _has_a_verb_for_object(match: Match, _: Context, __: _Words) -> bool:
    """In `the [building caved in]`, nothing is built in."""
    ends = [words(filler)[-1] for slot, filler in match.fillers if slot in ("someone", "something")]
    nouns = [it for it in ends if can_be("noun", it) or can_be("noun", it[:-1]) or it in grammar.FUNCTION_WORDS]
    return any(verb_forms(word) and not word.endswith("ing") for word in ends if word not in nouns)


def _following(context: Context) -> str:
    """The next word, unless a mark comes first."""
    first = "".join(words(context.right[:40])[:1])
    return first if first.isalnum() else ""


_SIGNS: tuple[Callable[[Match, Context, _Words], bool], ...] = (
    _doubles_a_word,
    _guesses_a_person,
    _loses_an_ending,
    _cannot_be_passive,
    _takes_no_object,
    _leaves_a_particle,
    _is_adverb_for_adjective,
    _is_verb_for_noun,
    _is_noun_for_verb,
    _lacks_an_opening,
    _has_a_verb_for_object,
)

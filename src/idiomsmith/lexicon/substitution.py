"""The plain phrases that can stand where a matched idiom stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from idiomsmith.lexicon.agreement import likeliest_first, likeliest_forms
from idiomsmith.lexicon.entries import Sense, unmarked
from idiomsmith.lexicon.matcher import Match
from idiomsmith.lexicon.patterns import SLOTS
from idiomsmith.lexicon.rendering import Place, has_object_slot, render, verb_place
from idiomsmith.lexicon.standing import precedes_noun
from idiomsmith.text import grammar
from idiomsmith.text.inflection import agrees, can_be, can_modify_noun, governor, indefinite_article
from idiomsmith.text.tokens import Token, words

_ARTICLE = re.compile(r"(?:an?|the) ")
_NOUN_OPENERS = grammar.NOUN_OPENERS | {"another", "every", "each"}
_NEGATED_AUXILIARIES = grammar.MODALS | grammar.DO | {"sha", "ai"}
_NUMBER = {"was": "were", "is": "are", "has": "have", "gets": "get"}


@dataclass(frozen=True)
class Substitution:
    """Candidates for the text from the match's start to `end`, which may take in a preposition after it."""

    end: int
    hints: tuple[str, ...]  # the substitutes as the lexicon has them, for the generator to read
    phrases: dict[str, int]  # each with its substitute's place in the lexicon's order; several forms may share one

    @property
    def settled(self) -> list[str]:
        """Each substitute in its likeliest form, but for those that would have to guess at a person."""
        forms: dict[int, list[str]] = {}
        for phrase, place in self.phrases.items():
            forms.setdefault(place, []).append(phrase)
        return [own[0] for own in forms.values() if len({phrase.partition(" ")[2] for phrase in own}) == 1]


def substitution(match: Match, sense: Sense) -> Substitution:
    """The sense's substitutes as they could stand at the match."""
    if _ends_a_comparison(match):
        return Substitution(match.end, sense.plain_words, {})
    following = match.after[0] if match.after else None
    linked = sense.with_preposition.get(following.word, ()) if following else ()
    forms = [list(_fitted(template, match)) for template in sense.substitutes]
    if not (following and linked):
        return Substitution(match.end, sense.plain_words, _usable(forms, match, match.after))
    joined = [list(_fitted(template, match)) for template in linked]
    if following.word == "to" and len(match.after) > 1 and can_be("verb", match.after[1].word):  # perhaps an infinitive
        joined += [[f"{phrase} to" for phrase in phrases] for phrases in forms]
    return Substitution(following.end, tuple(map(unmarked, linked)), _usable(joined, match, match.after[1:]))


def _ends_a_comparison(match: Match) -> bool:
    """In `as dark and silent as the grave`, the earlier `as` needs the idiom's."""
    own = [element.written for element in match.shape.elements]
    return own[1:2] == ["as"] and "as" in match.before[-4:-2] and match.before[-1] in ("and", "or", "but")


def _usable(forms: list[list[str]], match: Match, after: tuple[Token, ...]) -> dict[str, int]:
    pronoun_follows = bool(after) and after[0].word in ("me", "him", "it", "us", "them")
    before_noun = match.entry.role == "modifier" and precedes_noun(match)
    needs_not = match.shape.elements[0].written == "not" and governor(match.before) in _NEGATED_AUXILIARIES

    def is_usable(phrase: list[str]) -> bool:
        if pronoun_follows and phrase[-1] in grammar.PARTICLES:  # `throw away it`
            return False
        if needs_not and phrase[0] != "not":  # `wo[n't budge]`
            return False
        if before_noun and (grammar.FUNCTION_WORDS.intersection(phrase) or not can_modify_noun(phrase[-1])):
            return False
        return match.entry.role != "verb" or match.shape.voice == "noun-passive" or agrees(phrase[0], match.before)

    return {phrase: at for at, phrases in enumerate(forms) for phrase in phrases if is_usable(phrase.split())}


def _fitted(template: str, match: Match) -> Iterator[str]:
    role = match.entry.role
    shaped = _with_slots_of(match, template)
    if shaped and role == "noun" and precedes_noun(match):
        yield from _as_adjective(shaped, match)
        return
    if shaped and role == "noun":
        shaped = _with_article_of(match, shaped)
    if not shaped:
        return
    if not match.has_article and _is_determined(match.before) and (article := _ARTICLE.match(shaped)):
        shaped = shaped[article.end() :]  # `another [forty winks]` is `another short sleep`
    if role == "modifier":
        shaped = _graded_once(shaped, match.before)
    if role == "verb" and not match.entry.own and _lacks_verb(shaped):  # a sense in which the verb is used as a noun
        yield from render(shaped, "noun", Place(plural="s" in match.forms)) if "ing" not in match.forms else ()
        return
    if match.shape.voice == "noun-passive":
        yield from _passive(shaped, match)
        return
    auxiliaries = " ".join(word for word in match.inserted if word in grammar.AUXILIARIES)
    for form in likeliest_forms(match) or (None,):
        for phrase in likeliest_first(
            render(shaped, role, Place(form, match.plural, match.fillers, auxiliaries)), match
        ):
            if role == "verb" and form in ("ing", "participle") and _may_modify_noun(match):
                yield from _adverb_first(phrase)
            yield phrase


def _lacks_verb(template: str) -> bool:
    """A word that the table lacks altogether is taken for a verb."""
    chunks = unmarked(template).split()
    word = "".join(chunks[verb_place(chunks) :][:1])
    return word != "be" and not can_be("verb", word) and (can_be("noun", word) or can_be("adj", word))


def _may_modify_noun(match: Match) -> bool:
    """A verb of one word, before a word that may be a noun or its adjective, and with no auxiliary of its own."""
    following = match.after[0].word if match.after else ""
    is_open = following.isalnum() and following not in grammar.FUNCTION_WORDS and not grammar.is_adverb(following)
    return is_open and len(match.shape.elements) == 1 and governor(match.before) not in grammar.AUXILIARIES


def _adverb_first(phrase: str) -> Iterator[str]:
    """`[soaring] rates` are `sharply rising rates`."""
    verb, _, adverb = phrase.partition(" ")
    if adverb.endswith("ly") and grammar.is_adverb(adverb) and " " not in adverb:
        yield f"{adverb} {verb}"


def _as_adjective(template: str, match: Match) -> Iterator[str]:
    """A noun's substitute, where the idiom modifies another: `a [live-wire] manner` is `an energetic manner`."""
    phrase = unmarked(template)
    if can_be("adj", phrase.split()[-1]) and grammar.FUNCTION_WORDS.isdisjoint(phrase.split()):
        article = "the" if match.shape.article == "the" else indefinite_article(phrase)
        yield f"{article} {phrase}" if match.has_article else phrase


def _graded_once(template: str, before: tuple[str, ...]) -> str:
    """`so [dry as dust]` is `so boring`, and not `so very boring`."""
    first, _, rest = template.partition(" ")
    graded = bool(before) and before[-1] in grammar.DEGREES and first in grammar.DEGREES
    return rest if graded and can_be("adj", rest) else template


def _is_determined(before: tuple[str, ...]) -> bool:
    """By a determiner, which may have an adjective after it: `a recurring [check-in]`."""
    *_, second, previous = "", "", *(word for word in before if word not in "\"'")
    is_adjective = can_be("adj", previous) or previous.endswith(("ing", "ed"))
    return previous in _NOUN_OPENERS or (
        second in _NOUN_OPENERS and is_adjective and previous not in grammar.FUNCTION_WORDS
    )


def _with_slots_of(match: Match, template: str) -> str | None:
    """The template with a slot for whatever filled the idiom's, and with none for an object that stands elsewhere."""
    chunks = template.split()
    filled = [slot for slot, _ in match.fillers if has_object_slot(slot)]
    slots = [at for at, chunk in enumerate(chunks) if has_object_slot(chunk)]
    if len(slots) > len(filled):
        passive = match.shape.voice == "slot-passive"
        at = slots[0] if passive else slots[-1]
        rest = chunks[at + 1 :]
        if SLOTS.get(chunks[at]) != "object":
            return None
        if passive:
            movable = chunks[0] not in ("be", "have", "become") and (at == 1 or (at == 2 and not rest))
        else:
            movable = not rest or (len(rest) == 1 and rest[0] in grammar.PARTICLES | {"on", "over", "in"})
        return " ".join(chunks[:at] + rest) if movable and len(chunks) > 1 else None
    if match.shape.voice == "slot-passive" and not slots and chunks[-1] in grammar.PREPOSITIONS - grammar.PARTICLES:
        return template if len(chunks) == 2 else None  # `was dealt with`, but not `was cut the power to`
    if filled and not slots and SLOTS[filled[0]] == "object" and not has_object_slot(match.entry.patterns[0]):
        at = len(chunks) - (chunks[-1] in grammar.PARTICLES)  # `figure it out`, of the entry `figure out`
        return " ".join([*chunks[:at], filled[0], *chunks[at:]])
    named = any(
        SLOTS[slot] == "object" or filler.lower() not in grammar.POSSESSIVES
        for slot, filler in match.fillers
        if slot in filled
    )
    return None if named and not slots else template


def _with_article_of(match: Match, template: str) -> str | None:
    """Where the sentence has its own determiner or a plural, only a noun will do, and without its article."""
    article = _ARTICLE.match(template)
    bare = template[article.end() :] if article else template
    parts = unmarked(bare).split()
    if match.plural:
        uncounted = not article and parts[-1].endswith("s") and not can_be("adj", parts[-1])
        keeps_the = match.has_article or match.shape.elements[0].written == "the"
        return ("the " * keeps_the + bare) if "~" in template or uncounted else None
    if match.has_article or not match.shape.article:
        return template
    is_noun = (
        not can_be("adj", parts[-1]) and not grammar.is_adverb(parts[-1]) and not parts[-1].endswith(("ing", "ed"))
    )
    return bare if article or (is_noun and parts[0] not in grammar.FUNCTION_WORDS) else None


def _passive(template: str, match: Match) -> Iterator[str]:
    """`reveal the secret` as `the secret was revealed`, in both numbers for the generator to choose."""
    verb, *rest = template.split()
    stop = next((at for at, word in enumerate(rest) if word in grammar.PREPOSITIONS | grammar.PARTICLES), len(rest))
    noun = rest[:stop]
    if (
        verb in ("be", "become", "have")
        or not noun
        or not can_be("noun", unmarked(noun[-1]))
        or grammar.is_adverb(noun[-1])
    ):
        return
    owned = match.shape.elements[0].kind == "possessive"
    opened = match.before and match.before[-1] in grammar.DETERMINERS | grammar.QUANTIFIERS | grammar.NEGATIONS
    if (match.shape.article and not match.has_article) or (opened and not owned) or ("one's" in noun and not owned):
        return  # `few corners were cut`: the subject begins outside the match
    first, *others = [
        "has" if word == "'s" and "been" in match.auxiliaries else word for word in words(match.auxiliaries)
    ]
    singular = next((one for one, many in _NUMBER.items() if many == first), first.replace("'s", "is"))
    place = Place("participle", fillers=match.fillers)
    for subject in render(" ".join(noun), "noun", place):
        for auxiliary in dict.fromkeys([singular, _NUMBER.get(singular, singular)]):
            for predicate in render(" ".join([verb, *rest[stop:]]), "verb", place):
                yield " ".join([subject, auxiliary, *others, predicate])

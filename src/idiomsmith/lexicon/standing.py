"""How a matched idiom stands in its sentence: talked about, as a name, or as another part of speech than its own."""

import re

from idiomsmith.lexicon.matcher import Match
from idiomsmith.text import grammar
from idiomsmith.text.inflection import can_be, governor

_QUOTED = re.compile(
    r"\b(?:phrase|expression|saying|proverb|idiom|term|words?|motto|slogan|adage)[,:]? ?[\"“‘'] ?\Z", re.IGNORECASE
)
_LABELLED = re.compile(r"\b(?:case|policy|attitude|philosophy|principle) of [\"“‘']?\Z", re.IGNORECASE)


def is_mentioned(text: str, match: Match) -> bool:
    """`the phrase "packed like sardines"`, or `a case of dog eat dog`."""
    window = max(0, match.start - 30), match.start
    return bool(_QUOTED.search(text, *window) or (match.entry.role != "noun" and _LABELLED.search(text, *window)))


def is_name(text: str, match: Match) -> bool:
    """It has capitals that the lexicon's has not, in mid-sentence, among words that have none: `in Private Eye`."""
    written = re.findall(r"[^\W\d_]{3,}", text[match.start : match.end])
    own = {element.written for element in match.shape.elements if element.is_content}
    telling = [word for word in written if word.lower() in own] or written
    left = text[max(0, match.start - 40) : match.start]
    in_prose = re.search(r"\b[a-z]{4}", left) and re.search(r"[\w,] [\"“‘']? ?\Z", left)
    lower_case = match.entry.headword.islower()
    return bool(in_prose and lower_case and telling) and all(word.istitle() for word in telling)


def is_converted(match: Match) -> bool:
    """A verb or a clause as a noun or before one: `the weigh-in`, `a make-or-break year`, `his fall from grace`."""
    if match.entry.role not in ("verb", "clause") or match.shape.voice != "active":
        return False
    if match.entry.role == "verb" and "base" not in match.forms:
        return False
    if match.hyphenated:
        return governor(match.before) not in grammar.VERB_OPENERS  # `to set-up a firm`
    return _previous(match) in grammar.NOUN_OPENERS and not match.has_article


def precedes_noun(match: Match) -> bool:
    """A modifier after an article, or a compound with a noun after it: `with live-wire intensity`."""
    if match.entry.role == "modifier" and _previous(match) in grammar.ARTICLES:
        return True
    following = match.after[0].word if match.after else ""
    is_noun = can_be("noun", following) or can_be("noun", following[:-1]) or following.endswith("ing")
    is_noun &= following not in grammar.FUNCTION_WORDS and following not in grammar.TIMES
    return match.entry.role in ("modifier", "noun") and match.hyphenated and is_noun


def _previous(match: Match) -> str:
    return next((word for word in reversed(match.before) if word not in "\"'"), "")

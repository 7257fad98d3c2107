"""The telling words of a plain phrase, by which it is compared with the lexicon's plain words for a sense."""

import re
from functools import lru_cache

from idiomsmith.lexicon.entries import EXAMPLE, Sense
from idiomsmith.text import grammar
from idiomsmith.text.inflection import verb_lemmas

Gist = frozenset[str]
_WORD = re.compile(r"n't|[^\W\d_]+?(?=n't)|[^\W\d_]{2,}")
_UNTELLING = (grammar.FUNCTION_WORDS | grammar.DEGREES | {"someone", "something", "one", "oneself", "ca", "wo"}) - (
    grammar.PARTICLES | grammar.NEGATIONS
)


def gist(phrase: str) -> Gist:
    """`was very badly hurt` and `hurt someone badly` have the same."""
    found = _WORD.findall(phrase.lower().replace("’", "'"))
    return frozenset(_stem(word) for word in found if word not in _UNTELLING)


@lru_cache(maxsize=32768)
def _stem(word: str) -> str:
    return "not" if word == "n't" else min(verb_lemmas(word), key=len, default=word.removesuffix("s"))


def gists(sense: Sense) -> list[Gist]:
    """Those of a sense's substitutes, and of the plain words in its examples."""
    linked = (phrase for phrases in sense.with_preposition.values() for phrase in phrases)
    twins = (found[3] for example in sense.examples if (found := EXAMPLE.fullmatch(example)))
    return [words for phrase in (*sense.substitutes, *linked, *twins) if (words := gist(phrase))]


def likeness(first: Gist, second: Gist) -> float:
    """The share of their words that both have."""
    return len(first & second) / max(1, len(first | second))

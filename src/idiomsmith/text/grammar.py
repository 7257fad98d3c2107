"""Closed word classes, read from `word_classes.toml`."""

from pathlib import Path

import tomli

_CLASSES = {
    name: tuple(words.split())
    for name, words in tomli.loads(Path(__file__).with_name("word_classes.toml").read_text("utf-8")).items()
}


def _union(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _CLASSES[name])


ARTICLES = _union("articles")
DETERMINERS = _union("determiners")
QUANTIFIERS = _union("quantifiers")
NUMERALS = _union("numerals")
SUBJECTS = _union("subjects")
BE, HAVE, DO, MODALS = _union("be"), _union("have"), _union("do"), _union("modals")
GET = frozenset({"get", "gets", "got", "getting"})  # as in `gets fired`
AUXILIARIES = BE | HAVE | DO | MODALS
NEGATIONS = _union("negations")
CONJUNCTIONS = _union("conjunctions")
PARTICLES = _union("particles")
PREPOSITIONS = _union("prepositions")
ADVERBS = _union("adverbs")
INTENSIFIERS = _union("intensifiers")
DEGREES, TIMES = _union("degrees"), _union("times")
PERIODS = _union("periods")
BEFORE_BARE_INFINITIVE = _union("modals", "before_bare_infinitive")
PERCEIVING = _union("perceiving")  # which take one too: `saw them [hit the road]`
AMOUNTS = _union("amounts")  # before `of`
TITLES = _union("titles")
NEVER_OWNERS = _union("never_owners")  # their `'s` is a verb or `us`
RUDE_VERBS = _union("rude")
# In the same order of persons, so that one maps to another by position.
POSSESSIVES, OBJECTS, REFLEXIVES = _CLASSES["possessives"], _CLASSES["objects"], _CLASSES["reflexives"]
NOMINATIVES = _CLASSES["nominatives"]
NOUN_OPENERS = ARTICLES | set(POSSESSIVES) - {"her"}  # `her` may be an object
VERB_OPENERS = MODALS | SUBJECTS | {"to"}
FUNCTION_WORDS = (
    AUXILIARIES
    | _union(
        "determiners", "possessives", "objects", "reflexives", "subjects", "conjunctions", "particles", "prepositions"
    )
    | {"not"}
)


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and len(word) > 4)

"""Verb and noun forms, from LemmInflect's table, with the regular rules for words that it lacks."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from idiomsmith.text import grammar

Form = Literal["base", "past", "participle", "ing", "s"]
FORMS: tuple[Form, ...] = ("base", "past", "participle", "ing", "s")
_BE: dict[Form, tuple[str, ...]] = {
    "base": ("be", "are", "am"),
    "past": ("was", "were"),
    "participle": ("been",),
    "ing": ("being",),
    "s": ("is",),
}
_CORRECTIONS = Path(__file__).with_name("corrections.csv")  # rows that the table lacks, or has wrong


def table_path() -> Path:
    """LemmInflect's table, found without importing the package."""
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise ImportError("lemminflect is not installed")
    return Path(spec.origin).parent / "resources/infl_lu.csv.gz"


@cache
def _table() -> list[str]:
    """Rows of `lemma,part of speech,other forms`, sorted. They stay whole, since a text needs few of them."""
    return sorted(gzip.decompress(table_path().read_bytes()).decode().splitlines())


@cache
def _corrections() -> dict[tuple[str, str], str]:
    rows = (line.split(",", 2) for line in _CORRECTIONS.read_text("utf-8").splitlines())
    return {(part, lemma): forms for lemma, part, forms in rows}


@lru_cache(maxsize=65536)
def _forms(part: str, lemma: str) -> str | None:
    table, opening = _table(), f"{lemma},{part},"
    at = bisect_left(table, opening)
    listed = table[at][len(opening) :] if at < len(table) and table[at].startswith(opening) else None
    return _corrections().get((part, lemma), listed)


@cache
def _verbs() -> dict[str, str]:
    """By lemma, all its spellings, each after a comma."""
    rows = dict(row.split(",verb,") for row in _table() if ",verb," in row)
    rows |= {lemma: forms for (part, lemma), forms in _corrections().items() if part == "verb"}
    return {lemma: f",{lemma},{forms}".replace("/", ",") for lemma, forms in rows.items()}


def known_verbs() -> list[str]:
    return [lemma for lemma in _verbs() if lemma.isalpha() and lemma.islower()]


def can_be(part: Literal["noun", "verb", "adj", "adv"], lemma: str) -> bool:
    return _forms(part, lemma) is not None


def can_modify_noun(word: str) -> bool:
    return can_be("adj", word) or not grammar.is_adverb(word)


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


@lru_cache(maxsize=16384)
def conjugate(lemma: str) -> dict[Form, tuple[str, ...]]:
    """Each form's spellings, the usual one first."""
    if lemma == "be":
        return _BE
    prefix, hyphen, last = lemma.rpartition("-")
    if row := _forms("verb", last):
        past, participle, ing, s = (tuple(cell.split("/")) if cell else () for cell in row.split(","))
    else:
        past = participle = ing = s = ()
    stem = last.removesuffix("e") if not last.endswith("ee") else last
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", last):
        stem += last[-1]
    may_double = re.search("[^aeiou][aeiou][lpgt]$", stem)  # in Britain, or where a compound ends in a short word
    stems = [stem, stem + stem[-1]] if may_double else [stem]
    past = past or tuple(re.sub("(?<=[^aeiou])y$", "i", stem.removesuffix("e")) + "ed" for stem in stems)
    ing = ing or tuple(stem + "ing" for stem in stems)
    if past[0].endswith("ed") and participle and participle[0].endswith("t"):  # `has spilled` beside `has spilt`
        participle = past
    spellings = ((last,), past, participle or past, ing, s or (_with_s(last),))
    return {form: tuple(prefix + hyphen + word for word in words) for form, words in zip(FORMS, spellings, strict=True)}


def inflect(lemma: str, form: Form) -> tuple[str, ...]:
    """A verb in that form: one spelling, except where person or number decides (`was`, `were`)."""
    return _BE[form] if lemma == "be" else conjugate(lemma)[form][:1]


def inflect_phrase(phrase: Sequence[str], form: Form) -> tuple[str, ...]:
    """A phrase's first word in that form. `lie` is two verbs, and only the one that rests takes a place: `lay low`."""
    lemma, following = phrase[0], "".join(phrase[1:2])
    tells_lies = lemma == "lie" and following in ("", "to", "about")
    return ("lied",) if tells_lies and form in ("past", "participle") else inflect(lemma, form)


def verb_spellings(lemma: str) -> frozenset[str]:
    return frozenset(word for words in conjugate(lemma).values() for word in words)


def forms_of(word: str, lemma: str) -> tuple[Form, ...]:
    """The forms of `lemma` that are spelt `word`: `cut` is three."""
    return tuple(form for form, words in conjugate(lemma).items() if word in words)


@lru_cache(maxsize=256)
def _lemmas(initial: str) -> dict[str, list[str]]:
    """For the verb forms that begin with one letter, their lemmas."""
    index: dict[str, list[str]] = {}
    opening = f",{initial}"
    for lemma, spellings in _verbs().items():
        if opening in spellings:
            for word in set(spellings.split(",")):
                index.setdefault(word, []).append(lemma)
    return index | {word: ["be"] for word in verb_spellings("be")}


def verb_lemmas(word: str) -> list[str]:
    """The known verbs of which `word` is a form."""
    return _lemmas(word[0]).get(word, []) if word else []


def verb_forms(word: str) -> tuple[Form, ...]:
    """The forms that `word` can be, of any known verb."""
    lemmas = verb_lemmas(word)
    return tuple(form for form in FORMS if any(form in forms_of(word, lemma) for lemma in lemmas))


def plural(noun: str) -> str:
    return (_forms("noun", noun) or "").split("/")[0] or _with_s(noun)


def forms_after(word: str) -> tuple[Form, ...]:
    """The forms that a verb can have after its governor."""
    if word in grammar.HAVE:
        return ("participle", "base") if word == "'d" else ("participle",)
    if word in grammar.BE:
        return ("participle", "ing")
    if word in grammar.MODALS | grammar.DO or word == "to":
        return ("base",)
    if word in grammar.SUBJECTS:
        return ("past", "s") if word in ("he", "she") else ("base", "past", "s")
    return FORMS


def narrow(forms: Sequence[Form], before: Sequence[str]) -> tuple[Form, ...]:
    """Of the forms that a verb's spelling allows, those that the words before it allow too."""
    fitting = forms_after(governor(before))
    return tuple(form for form in forms if form in fitting) or tuple(forms)


def governor(before: Sequence[str]) -> str:
    """The nearest word before a verb that decides its form: adverbs, and the subject of a question, are passed over."""
    rest = [word for word in before[-6:] if not grammar.is_adverb(word)]
    if rest[-2:] in (["let", "'s"], ["let", "us"], ["let", "me"]):
        return "to"
    if len(rest) > 1 and rest[-1] in grammar.SUBJECTS | {"you", "it"} and rest[-2] in grammar.DO | grammar.MODALS:
        return rest[-2]
    if len(rest) > 1 and rest[-1] in grammar.SUBJECTS - {"who"} and rest[-2] in ("had", "has", "have"):
        return rest[-2]
    return rest[-1] if rest else ""


def agrees(verb: str, before: Sequence[str]) -> bool:
    """False where a form of `be` plainly cannot follow these words: `did be`, `they was`, `is been`."""
    last = governor(before)
    if verb == "been":
        return last not in grammar.BE - {"'s"} | grammar.GET
    if verb not in grammar.BE or verb == "being":
        return True
    if last in grammar.DO:
        return False
    if last in grammar.MODALS or last in ("to", "'d"):
        return verb == "be"
    by_subject = {
        "i": ("am", "was"),
        "he": ("is", "was"),
        "she": ("is", "was"),
        "we": ("are", "were"),
        "they": ("are", "were"),
    }
    if verb == "be" and last.isalpha() and last not in grammar.FUNCTION_WORDS | {"please"}:  # `the goods be sold`
        return any(word in grammar.BEFORE_BARE_INFINITIVE for word in before)
    return verb in by_subject[last] if last in by_subject else verb != "am" or "i" in before


def can_follow(verb: str, before: Sequence[str]) -> bool:
    """False where a verb's form plainly cannot follow these words: `she do`, `must went`."""
    last, forms = governor(before), set(verb_forms(verb))
    fitting = {*forms_after(last), *(["ing"] if last == "to" else [])}  # `to` may be a preposition
    is_free = last in grammar.HAVE | {"who"} or not forms  # `had to go`, `who knows`
    return agrees(verb, before) and (is_free or not forms.isdisjoint(fitting))


def indefinite_article(phrase: str) -> str:
    vowel_sound = re.match(
        r"(?!eu|ewe|on[ec]e?\b|u[bcfklrstv][aeiou]|uni(?![mnd]))[aeiou]|h(?:our|onest|ono|eir)", phrase.lower()
    )
    return "an" if vowel_sound else "a"

"""Words and marks with their offsets, in one spelling."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from idiomsmith.text import grammar

BREAK = "¶"  # stands for a blank line, which no idiom crosses
IN_WORD_MARKS = r"\u0300-\u036f\u00ad"  # accents and the soft hyphen, for a character class
_LETTER = rf"(?:[^\W_]|[{IN_WORD_MARKS}])"
_ESCAPED = r"&(?:apos|\#0?39|\#x27|rsquo);"  # as in corpora for machine translation, which also write `don &apos;t`
_APOSTROPHE = rf"(?:['’ʼ]|{_ESCAPED})"
_NOT = rf"n(?:['’ʼ]|[ ]?{_ESCAPED})t"
_TITLE = rf"(?-i:(?:{'|'.join(sorted(grammar.TITLES))})\.(?=\s[A-Z]))"  # its full stop ends no sentence
_TOKEN = re.compile(
    rf"""(?P<plain>(?!cannot)[a-z]++)[ ](?!&)  # most words, which nothing below would divide, with their spaces
       | (?P<clitic>(?:{_NOT}|{_APOSTROPHE}(?:s|d|m|re|ve|ll)|(?<=[^\W_])[‘´`]s|(?<=s){_APOSTROPHE}|(?<=can)not)
                    (?!{_LETTER}))
       | (?P<title>{_TITLE})
       | (?P<word>can(?=not\b)|{_LETTER}+?(?={_NOT}\b)|{_LETTER}+)
       | {_ESCAPED} | &(?:quot|amp);
       | (?P<hyphen>(?<=[^\W_])[-‐‑](?=[^\W_]|\r?\n[^\W_]))
       | (?P<blank>\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\u2029\f])
       | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {
    "n't": "not",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "&": "and",
    "ca": "can",
    "wo": "will",
}
_MARKS = str.maketrans(dict.fromkeys("’ʼ‘´`", "'") | dict.fromkeys("“”", '"') | {"\u00ad": None})


class Token(NamedTuple):
    word: str  # lower case, without accents, contractions spelt out
    start: int
    end: int


@lru_cache(maxsize=65536)
def normalise(word: str) -> str:
    """A token's one spelling."""
    word = html.unescape(word.lower()).replace(" ", "") or word
    if not word.isascii():
        bare = "".join(c for c in unicodedata.normalize("NFKD", word.translate(_MARKS)) if not unicodedata.combining(c))
        word = bare or word  # a lone accent or soft hyphen must not become an empty token
    word = word.replace("`", "'")
    return _SPELLINGS.get(word, word)


def tokenise(text: str) -> Iterator[Token]:
    """A hyphen between words reads as a space, and a possessive ending is the token `'s`."""
    for match in _TOKEN.finditer(text):
        if (kind := match.lastgroup) == "plain":
            yield Token(normalise(match[kind]), match.start(), match.end() - 1)
        elif kind != "hyphen":
            word = BREAK if kind == "blank" else normalise(match.group())
            word = word.removesuffix(".") if kind == "title" else word
            yield Token("'s" if word == "'" and kind == "clitic" else word, *match.span())


def words(text: str) -> list[str]:
    """The text's tokens, without their places."""
    return [token.word for token in tokenise(text)]

"""Words and marks with their offsets, in one spelling."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

BREAK = "¶"  # stands for a blank line, which no idiom crosses
IN_WORD_MARKS = r"\u0300-\u036f\u00ad"  # accents and the soft hyphen, for a character class
_LETTER = rf"(?:[^\W_]|[{IN_WORD_MARKS}])"
_TOKEN = re.compile(
    rf"""(?P<clitic>(?:n['’ʼ]t|['’ʼ](?:s|d|m|re|ve|ll)|(?<=[^\W_])[‘´`]s|(?<=s)['’]|(?<=can)not)(?!{_LETTER}))
       | (?P<word>can(?=not\b)|{_LETTER}+?(?=n['’ʼ]t\b)|{_LETTER}+)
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
    word = word.lower()
    if not word.isascii():
        bare = "".join(c for c in unicodedata.normalize("NFKD", word.translate(_MARKS)) if not unicodedata.combining(c))
        word = bare or word  # a lone accent or soft hyphen must not become an empty token
    word = word.replace("`", "'")
    return _SPELLINGS.get(word, word)


def tokenise(text: str) -> Iterator[Token]:
    """A hyphen between words reads as a space, and a possessive ending is the token `'s`."""
    for match in _TOKEN.finditer(text):
        if match.lastgroup != "hyphen":
            word = BREAK if match.lastgroup == "blank" else normalise(match.group())
            yield Token("'s" if word == "'" and match.lastgroup == "clitic" else word, *match.span())


def words(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]

"""Keeping a new cell from becoming a spreadsheet's formula, without marking text that only begins with a dash."""

import re

_OPENING = r'[\s"]*+([=+@＝＋＠－-])'
_AT_START = re.compile(_OPENING)
_AFTER_SEMICOLON = re.compile(f";(?={_OPENING})")  # where that is the list separator, it starts a cell even in quotes
_COMPUTES = re.compile(r'\A[\s"]*+[=＝]|\w\(|\||\A[\W\d]*+\Z')  # a call, a link to a program, or arithmetic
_WORDS = re.compile(r"[\w\s'’]+|(?<=\w)-(?=\w)")


def as_text(new: str, old: str) -> str:
    """`new`, with an apostrophe wherever it would be a formula that the cell `old` was not."""
    if len(_AFTER_SEMICOLON.findall(new)) > len(_AFTER_SEMICOLON.findall(old)):
        new = _AFTER_SEMICOLON.sub(";'", new)
    if not (sign := _AT_START.match(new)):
        return new
    old_sign = _AT_START.match(old)
    if not old_sign or old_sign[1] != sign[1]:
        return f"'{new}"
    only_words_differ = _WORDS.sub("", new) == _WORDS.sub("", old)
    return new if only_words_differ or not _COMPUTES.search(new) else f"'{new}"

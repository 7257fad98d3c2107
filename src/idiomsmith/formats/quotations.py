"""Which words of a paragraph stand between quotation marks."""

import re

_MARK = re.compile(
    r"""(?P<double_open>  [“„«] | (?<![^\s(\[—–:'‘-])"(?=\S) )
      | (?P<double_close> [”»"] )
      | (?P<single_open>  (?<![^\s(\[—–:"“-])['‘](?=\S)(?!\d0s\b|(?:em|til|tis|twas|cause|n)\b) )
      | (?P<single_close> (?<=\S)['’](?!\w) )""",
    re.VERBOSE,
)


def quoted(text: str) -> bytearray:
    """One flag a character. An open double quote runs to the paragraph's end, as in a speech of several."""
    flags = bytearray(len(text))
    opened: dict[str, int] = {}
    plural = None  # a mark after `s` may be a possessive, and then a later one ends the quotation
    for mark in _MARK.finditer(text):
        kind, _, side = str(mark.lastgroup).partition("_")
        if side == "open":
            opened.setdefault(kind, mark.start())
            plural = None if kind == "single" else plural
        elif (start := opened.pop(kind, plural if kind == "single" else None)) is not None:
            flags[start : mark.start()] = b"\1" * (mark.start() - start)
            if kind == "single":
                plural = mark.start() if text[mark.start() - 1] == "s" else None
    if (start := opened.get("double")) is not None:
        flags[start:] = b"\1" * (len(text) - start)
    return flags

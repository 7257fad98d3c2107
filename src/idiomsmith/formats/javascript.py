"""Where a piece of JavaScript ends. Strings and comments are passed over, and brackets are counted."""

import re

_CODE = re.compile(
    r""" (?<!\w)"(?>\\.|[^"\\\r\n]){0,5000}+" | (?<!\w)'(?>\\.|[^'\\\r\n]){0,5000}+'  # not an apostrophe in JSX
       | (?<![:\\])//[^\r\n]*+ | /\*.*?(?:\*/|\Z)
       | (?<=[(,=])[ ]?/(?![*>])(?>\\.|[^/\\\r\n]){1,200}+/                            # a regular expression
       | (?P<bracket>[{}()\[\]`]) | (?P<blank>(?>\r\n?|\n)[ \t]*+(?=[\r\n]))""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE = re.compile(r"\\.|(?P<bracket>`|(?<=\$)\{)", re.DOTALL)


def expression_end(source: str, start: int) -> int | None:
    """Past the brace that closes the one at `start`. None if there is none."""
    return _end(source, start, is_expression=True)


def statements_end(source: str, start: int) -> int | None:
    """At the first blank line that is outside all brackets. None if one stays open."""
    return _end(source, start, is_expression=False)


def _end(source: str, at: int, is_expression: bool) -> int | None:
    opened: list[str] = []
    while found := (_TEMPLATE if opened[-1:] == ["`"] else _CODE).search(source, at):
        at, bracket = found.end(), found["bracket"]
        if found.lastgroup == "blank" and not opened:
            return found.start()
        if bracket and opened and opened[-1] + bracket in ("{}", "()", "[]", "``"):
            opened.pop()
            if is_expression and not opened:
                return at
        elif bracket in ("{", "`") or (bracket in ("(", "[") and opened[-1:] != ["{"]):  # inside braces, they suffice
            opened.append(bracket)
    return None if opened else len(source)

"""JSON as a tree whose values know their places, which the `json` module does not give.

Comments and a final comma are accepted, since Chrome and many other programs that read string files accept them.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from idiomsmith.errors import InputError
from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Piece
from idiomsmith.formats.strings.unit import fault

DEEPEST_NESTING = 100
MOST_VALUES = 1_000_000
_TOKEN = re.compile(
    r"""(?>\s++ | //[^\r\n]*+ | /\*.*?\*/)*+
        (?: (?P<string> "(?>[^"\\\r\n]++ | \\["\\/bfnrt] | \\u[0-9a-fA-F]{4})*+" )
          | (?P<other> -?\d++(?:\.\d++)?(?:[eE][-+]?\d++)? | true | false | null )
          | (?P<mark> . | \Z ) )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")


@dataclass(eq=False)
class Value:
    """`source[start:end]`."""

    source: str = field(repr=False)
    start: int
    end: int
    name: "Value | None" = None  # of an object's member
    children: list["Value"] = field(default_factory=list)

    @property
    def is_string(self) -> bool:
        return self.source[self.start] == '"'

    @cached_property
    def text(self) -> str:
        """What a string says."""
        return "".join(piece.text for piece in self.pieces())

    def pieces(self) -> list[Piece]:
        """A string's characters, with their places."""
        start, end = self.start + 1, self.end - 1
        return list(inline.with_text(self.source, start, end, map(_escaped, _ESCAPE.finditer(self.source, start, end))))

    def members(self) -> dict[str, "Value"]:
        """An object's values by name. Of two with one name the last counts, as in most programs."""
        return {child.name.text: child for child in self.children if child.name}


def _escaped(found: re.Match[str]) -> Piece:
    letter = json.loads(f'"{found[0]}"')
    return Piece(Kind.TEXT, *found.span(), "\ufffd" if "\ud800" <= letter <= "\udfff" else letter)


def parse(source: str) -> Value | None:
    """The file's one value. None if it is empty."""
    return _Parser(source).whole()


class _Parser:
    def __init__(self, source: str) -> None:
        self._source, self._count = source, 0
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(source)
        self._token = next(self._tokens)

    def whole(self) -> Value | None:
        if self._token["mark"] == "":
            return None
        value = self._value(0)
        if self._token["mark"] != "":
            raise self._fault("the end of the file", "; for JSON Lines, use --column NAME")
        return value

    def _advance(self) -> tuple[int, int]:
        token, self._token = self._token, next(self._tokens)
        return token.span(str(token.lastgroup))

    def _value(self, depth: int) -> Value:
        self._count += 1
        if self._count > MOST_VALUES:
            raise InputError(f"the file is over the limit of {MOST_VALUES:,} values; split it")
        if (mark := self._token["mark"]) not in (None, "{", "["):
            raise self._fault("a value")
        value = Value(self._source, *self._advance())
        if mark:
            if depth == DEEPEST_NESTING:
                raise InputError(f"the file is nested over the limit of {DEEPEST_NESTING} levels; flatten it")
            closer = "}" if mark == "{" else "]"
            while self._token["mark"] != closer:
                name = self._name() if mark == "{" else None
                value.children.append(self._value(depth + 1))
                value.children[-1].name = name
                if self._token["mark"] != closer:
                    self._expect(",", f"a comma or {closer}")
            value.end = self._advance()[1]
        return value

    def _name(self) -> Value:
        if not self._token["string"]:
            raise self._fault("a name in straight double quotes")
        name = Value(self._source, *self._advance())
        self._expect(":", "a colon")
        return name

    def _expect(self, mark: str, wanted: str) -> None:
        if self._token["mark"] != mark:
            raise self._fault(wanted)
        self._advance()

    def _fault(self, wanted: str, remedy: str = "; mend it") -> InputError:
        problem = f"{wanted} should come next{remedy}"
        if self._token["mark"] == '"':
            problem = "a string is not closed on its line, or has a stray backslash; mend it"
        return fault(self._source, self._token.start(str(self._token.lastgroup)), "JSON", problem)

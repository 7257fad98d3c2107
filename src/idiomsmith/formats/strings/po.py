"""gettext's PO and POT: each `msgid` and `msgid_plural`. A note is an extracted comment, `#.`.

polib and Babel give no offsets, and wrap every string anew when they save.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from idiomsmith.formats import inline
from idiomsmith.formats.passage import Kind, Passage, Piece, Splice
from idiomsmith.formats.strings import unit
from idiomsmith.formats.strings.unit import NOTE_END, NOTE_START, Unit

Token = re.Match[str]
_JOIN = "\\\n"  # gettext drops a backslash with the line end after it, wherever they stand
_JOINS = r"(?>\\\n)*+"
_SPACE = r"(?>\s|\\\n)*+"
_KEYWORD = "|".join(_JOINS.join(word) for word in ("msgctxt", "msgid_plural", "msgid", "msgstr", "domain"))
_TOKEN = re.compile(
    rf"""(?P<comment>\#(?>\\\n(?!\#|msg)|[^\r\n])*+)  # other tools end a comment with its line, so it hides no entry
      | (?P<string>"(?>[^"\\\r\n]++|\\\n|\\{_JOINS}[^\r\n])*+")
      | (?P<keyword>{_KEYWORD})\b (?:{_SPACE}\[{_SPACE}(?>\d{_JOINS})++{_SPACE}\])? | (?!\\\n)\S""",
    re.VERBOSE,
)
_ESCAPE = re.compile(  # a byte with those that continue it in UTF-8, or a letter
    rf"""(?P<join>\\\n)
      | \\ (?: (?:{_JOINS}[0-7]){{1,3}} | {_JOINS}x(?:{_JOINS}[0-9a-fA-F]){{1,2}} )
        (?: {_JOINS}\\{_JOINS} (?: 2(?:{_JOINS}[0-7]){{2}} | x{_JOINS}[89abAB]{_JOINS}[0-9a-fA-F] ) ){{0,3}}
      | \\{_JOINS}(?P<letter>.)""",
    re.VERBOSE,
)
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_FOLLOWERS = {
    "": ("msgctxt", "msgid", "domain"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr",),
    "msgstr": ("msgstr", "msgctxt", "msgid", "domain"),
    "domain": ("msgctxt", "msgid", "domain"),
}
_CHARSET = re.compile(r'"Content-Type:[^"\r\n]{0,100}charset=([\w-]+)', re.IGNORECASE)
_LOCKED = "the program looks translations up by this msgid (change it in the code)"


@dataclass
class _Entry:
    head: list[Token]  # its comments, and its first keyword
    strings: dict[str, list[Token]] = field(default_factory=dict)  # by keyword


def read(source: str) -> Iterator[Passage]:
    """The prose of the source strings."""
    return unit.passages(units(source))


def declared_encoding(source: str) -> str:
    """The header's charset. A template that has none yet must stay ASCII."""
    found = _CHARSET.search(source)
    return found[1] if found and found[1] != "CHARSET" else "ascii"


def units(source: str) -> Iterator[Unit]:
    """The entries, without the header and the obsolete ones. The key is `context|msgid`, or the msgid alone."""
    line_end = unit.line_end(source)
    for entry in _entries(source):
        context, singular, plural = (_pieces(entry.strings.get(it, ())) for it in ("msgctxt", "msgid", "msgid_plural"))
        if singular:
            key = "|".join("".join(piece.text for piece in text) for text in (context, singular) if text)
            remarks = "\n".join(token[0] for token in entry.head)
            yield Unit(key, (singular, plural), remarks, partial(_with_notes, entry.head, line_end), locked=_LOCKED)


def _entries(source: str) -> Iterator[_Entry]:
    entry, keyword = _Entry([]), ""
    strings: list[Token] | None = None  # those of the last keyword; None where none may follow
    comments: list[Token] = []
    for token in _TOKEN.finditer(source):
        word = (token["keyword"] or "").replace(_JOIN, "")
        if token["string"] and strings is not None and not comments:
            strings.append(token)
        elif token["comment"] and keyword in ("", "msgstr", "domain") and strings != []:
            comments.append(token)
            if token[0].startswith("#~"):  # an obsolete entry, whose comments these were
                comments, strings = [], None
        elif word in _FOLLOWERS[keyword] and strings != []:
            if word in _FOLLOWERS[""] and keyword != "msgctxt":
                yield entry
                entry, comments = _Entry([*comments, token]), []
            keyword, strings = word, []
            entry.strings[keyword] = strings
        else:
            raise unit.fault(source, token.start(), "PO", _problem(token[0], keyword, strings))
    if strings == [] or keyword not in ("", "msgstr", "domain"):
        raise unit.fault(source, len(source.rstrip()), "PO", _problem("", keyword, strings))
    yield entry


def _problem(found: str, keyword: str, strings: list[Token] | None) -> str:
    if found == '"':
        return 'a string is not closed on its line; close it, and write \\" for a quotation mark inside'
    wanted = "a string in straight quotes" if strings == [] else "msgstr" if keyword.startswith("msgid") else "msgid"
    return f"{wanted} should come next; mend that entry"


def _pieces(strings: Sequence[Token]) -> list[Piece]:
    """Adjacent strings are one. What stands between them is left out, since no msgid is rewritten."""
    pieces: list[Piece] = []
    for string in strings:
        source, start, end = string.string, string.start() + 1, string.end() - 1
        pieces += inline.with_text(source, start, end, map(_escaped, _ESCAPE.finditer(source, start, end)))
    return [piece for piece in pieces if piece.text]


def _escaped(found: re.Match[str]) -> Piece:
    if found["join"]:
        return Piece(Kind.TEXT, *found.span(), "")
    if found["letter"]:
        return Piece(Kind.TEXT, *found.span(), _LETTERS.get(found["letter"], found["letter"]))
    written = found[0].replace(_JOIN, "").split("\\")[1:]
    codes = [int(code[1:], 16) if code[0] == "x" else int(code, 8) % 256 for code in written]
    return Piece(Kind.TEXT, *found.span(), bytes(codes).decode(errors="replace")[0])


def _with_notes(head: list[Token], line_end: str, notes: Sequence[str]) -> list[Splice]:
    """They follow the other extracted comments, and precede the references and flags, as in gettext's own order."""
    source, runs = head[0].string, list(_own_comments(head))
    if unit.own_notes(" ".join(token[0][2:] for first, stop in runs for token in head[first:stop])) == list(notes):
        return []
    extracted = [at + 1 for at, token in enumerate(head) if token[0].startswith("#.")]
    others = (token for token in head if not token["comment"] or token[0][1:2] in (":", ",", "|"))
    at = (head[extracted[-1]] if extracted else next(others)).start()
    indent = unit.space_before(source, at).lstrip("\r\n")
    removals = [Splice(head[first].start(), head[stop].start(), "") for first, stop in runs]
    return [*removals, Splice(at, at, "".join(f"#. {note}{line_end}{indent}" for note in notes))]


def _own_comments(head: list[Token]) -> Iterator[tuple[int, int]]:
    """The stretches of `head` that are notes of ours. One that a tool has wrapped takes several comments."""
    first = None
    for at, token in enumerate(head):
        words = token[0][2:].strip()
        if not token[0].startswith("#.") or NOTE_START in words[1:]:  # another's words come before that note
            first = None
        elif words.startswith(NOTE_START):
            first = at
        if first is not None and NOTE_END in words:
            if words.endswith(NOTE_END):
                yield first, at + 1
            first = None

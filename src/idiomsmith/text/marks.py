"""The marks with which a user points at a place: blanks, `[[a phrase]]` and `<V>a verb</V>`."""

import re
from dataclasses import dataclass

from idiomsmith.errors import InputError
from idiomsmith.text.context import Context

BLANK = r"\[MASK\]|<mask>|_{3,}"
PHRASE = r"\[\[(?P<phrase>[^\[\]]{0,500})\]\]"
VERB = r"<V>(?P<verb>[^<>]{0,500})</?V>"
_STRAY = {PHRASE: r"\[\[|\]\]", VERB: r"</?V>"}
ANY = re.compile(f"{BLANK}|{PHRASE}|{VERB}", re.IGNORECASE)


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    inner: str  # empty for a blank

    def context(self, text: str) -> Context:
        """The marked words among their neighbours, with the other marks taken out."""
        around = Context.around(text, self.start, self.end)
        left, right = (ANY.sub(lambda mark: _inner(mark) or "...", side) for side in (around.left, around.right))
        return Context(left, self.inner, right)


def _inner(mark: re.Match[str]) -> str:
    return next(filter(None, mark.groups()), "").strip()


def find_marks(text: str, *kinds: str) -> list[Mark]:
    """The marks of the given kinds. Half a mark, or an empty one, is an error."""
    strays = "|".join(_STRAY[kind] for kind in kinds if kind in _STRAY) or "(?!)"
    marks = []
    for found in re.finditer(f"{'|'.join(kinds)}|(?P<stray>{strays})", text, re.IGNORECASE):
        if found["stray"] or (found.lastgroup and not _inner(found)):
            example = "<V>word</V>" if "<" in found[0] else "[[words]]"
            raise InputError(
                f"stray {found[0]} at character {found.start() + 1}; mark words as {example}, or remove it"
            )
        marks.append(Mark(*found.span(), _inner(found)))
    return marks

"""How much the server takes on."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

from idiomsmith.text import marks
from idiomsmith.text.sentences import word_runs

_SEARCHING_VERBS = ("idiomize", "fill", "metaphor")  # these run a search for each mark or sentence


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 2_000_000  # holds the longest text even if JSON spends 12 bytes on each character
    body_seconds: float = 30
    characters: int = 100_000
    places: int = 1_000
    short_characters: int = 1_000
    short_places: int = 10
    short_queue: int = 256
    long_queue: int = 32

    def is_short(self, verb: str, text: str) -> bool:
        """Whether the request is quick to answer. One beyond the limits is refused."""
        if len(text) > self.characters:
            raise HTTPException(
                413, f"the text has {len(text):,} characters, and the limit is {self.characters:,}; send it in parts"
            )
        places = _places(verb, text)
        if places > self.places:
            raise HTTPException(
                413, f"the text has {places:,} sentences or marks, and {verb} takes {self.places:,}; send it in parts"
            )
        return len(text) <= self.short_characters and places <= self.short_places


def _places(verb: str, text: str) -> int:
    if verb not in _SEARCHING_VERBS:
        return 0
    marked = len(marks.ANY.findall(text))
    return marked if verb == "fill" else max(marked, sum(1 for _ in word_runs(text)))

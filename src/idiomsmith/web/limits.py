"""How much the server takes on, and how much a request will cost."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.text import marks
from idiomsmith.text.sentences import word_runs
from idiomsmith.verbs.options import FindOptions, Options, RewriteOptions, SimplifyOptions

_LARGE_PASS = 10  # a pass of the generator or the tagger, in passes of the detector
_CANDIDATES_PER_PASS = 8


@dataclass(frozen=True)
class Limits:
    """What a request may not exceed, and the shape of the queues."""

    body_bytes: int = 2_000_000  # holds the longest text even if JSON spends 12 bytes on each character
    upload_bytes: int = 21_000_000  # a body that holds a file of 15 MB in base64
    body_seconds: float = 30
    header_seconds: float = 10
    characters: int = 100_000
    places: int = 1_000
    short_characters: int = 2_000
    short_cost: int = 120  # passes of the detector: about half a second of one core
    short_queue: int = 256
    long_queue: int = 32

    def check_length(self, text: str) -> None:
        """Refuse a text that is too long."""
        if len(text) > self.characters:
            raise HTTPException(
                413, f"the text has {len(text):,} characters, and the limit is {self.characters:,}; send it in parts"
            )

    def check(self, options: Options, text: str) -> None:
        """Refuse a request that is too much work."""
        self.check_length(text)
        if (places := _places(options, text)) > self.places:
            raise HTTPException(
                413,
                f"the text has {places:,} sentences or marks, and {options.verb} takes {self.places:,}; "
                "send it in parts",
            )

    def is_short(self, lexicon: Lexicon, options: Options, text: str) -> bool:
        """Whether the request is quick to answer."""
        return len(text) <= self.short_characters and _cost(lexicon, options, text) <= self.short_cost


def _cost(lexicon: Lexicon, options: Options, text: str) -> float:
    """The networks' work, in passes of the detector."""
    if isinstance(options, SimplifyOptions):
        return len(lexicon.matcher.find(text)) * (1 if options.gloss else _LARGE_PASS)
    if isinstance(options, RewriteOptions):
        return _places(options, text) * _LARGE_PASS * max(1, options.top / _CANDIDATES_PER_PASS)
    tagged = _sentences(text) if isinstance(options, FindOptions) and options.discover else 0
    return len(lexicon.matcher.find(text)) + tagged * _LARGE_PASS


def _places(options: Options, text: str) -> int:
    """For how many marks or sentences the verb may run a search."""
    if isinstance(options, SimplifyOptions) or not isinstance(options, RewriteOptions):
        return 0
    marked = len(marks.ANY.findall(text))
    return marked if options.verb == "fill" else max(marked, _sentences(text))


def _sentences(text: str) -> int:
    return sum(1 for _ in word_runs(text))

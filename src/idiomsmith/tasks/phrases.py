"""Which phrases of a sentence an idiom could replace."""

from dataclasses import dataclass

import numpy as np

from idiomsmith.models.readings import END, START
from idiomsmith.tasks.resources import Resources
from idiomsmith.text.context import Context
from idiomsmith.text.marks import Mark
from idiomsmith.text.sentences import Span

_LONGEST_PHRASE = 14
_PHRASES = 12  # that are offered for a sentence


@dataclass(frozen=True)
class Phrase:
    place: Mark
    context: Context
    vector: np.ndarray
    score: float  # the log-probability that this is the phrase to replace

    def overlaps(self, other: "Phrase") -> bool:
        return self.place.start < other.place.end and other.place.start < self.place.end


def marked_phrase(resources: Resources, text: str, mark: Mark) -> Phrase:
    context = mark.context(text)
    return Phrase(mark, context, resources.models.retriever().phrase_vector(context), 0.0)


def likely_phrases(resources: Resources, text: str, run: list[Span], spare_idioms: bool) -> list[Phrase]:
    pieces = [text[start:end] for start, end in run]
    is_word = np.array([piece[0].isalpha() for piece in pieces])
    first, last = np.indices((len(run), len(run)))
    allowed = (first <= last) & (last - first < _LONGEST_PHRASE) & is_word[first] & is_word[last]
    offset = run[0][0]
    for match in resources.lexicon.matcher.find(text[offset : run[-1][1]]) if spare_idioms else ():
        inside = [
            at for at, (start, end) in enumerate(run) if start < offset + match.end and offset + match.start < end
        ]
        allowed &= (last < inside[0]) | (first > inside[-1])
    if not allowed.any():
        return []
    tagged = resources.models.retriever().tag(pieces)
    scores = np.where(allowed, tagged.scores[first, START] + tagged.scores[last, END], -np.inf)
    phrases = []
    for at in (-scores).argsort(axis=None)[: min(_PHRASES, allowed.sum())]:
        span = divmod(int(at), len(run))
        start, end = run[span[0]][0], run[span[1]][1]
        place, context = Mark(start, end, text[start:end]), Context.around(text, start, end)
        phrases.append(Phrase(place, context, tagged.vector(*span), float(scores[span])))
    return phrases

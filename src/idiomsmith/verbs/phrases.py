"""Which phrases of a sentence an idiom could replace."""

from dataclasses import dataclass

import numpy as np

from idiomsmith.lexicon.matcher import Match, Matcher
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.models.readings import END, START
from idiomsmith.text.context import Context
from idiomsmith.text.marks import Mark
from idiomsmith.text.sentences import Span
from idiomsmith.verbs.resources import Resources

_LONGEST_PHRASE = 14
_PHRASES = 20  # that are offered for a sentence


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
    sentence = text[run[0][0] : run[-1][1]]
    for match in resources.lexicon.matcher.find(sentence) if spare_idioms else ():
        opening, closing = _words_of(match, run)
        allowed &= (last < opening) | (first > closing)
    if not allowed.any():
        return []
    tagged = resources.models.retriever().tag(pieces)
    scores = np.where(allowed, tagged.scores[first, START] + tagged.scores[last, END], -np.inf)
    for match in resources.derived("own substitutes", lambda: _own_substitutes(resources)).find(sentence):
        if allowed[span := _words_of(match, run)]:
            scores[span] = 0.0
    phrases = []
    for at in (-scores).argsort(axis=None)[: min(_PHRASES, allowed.sum())]:
        span = divmod(int(at), len(run))
        start, end = run[span[0]][0], run[span[1]][1]
        place, context = Mark(start, end, text[start:end]), Context.around(text, start, end)
        phrases.append(Phrase(place, context, tagged.vector(*span), float(scores[span])))
    return phrases


def _words_of(match: Match, run: list[Span]) -> tuple[int, int]:
    """The first and last word of a match in the run's text."""
    offset = run[0][0]
    inside = [at for at, (start, end) in enumerate(run) if start < offset + match.end and offset + match.start < end]
    return inside[0], inside[-1]


def _own_substitutes(resources: Resources) -> Matcher:
    """The retriever never learnt where a user's idioms go, so their substitutes are looked for by their words."""
    own = [(entry, sense) for entry in resources.lexicon.entries if entry.own for sense in entry.senses]
    return Matcher(shape for entry, sense in own for plain in sense.substitutes for shape in shapes(entry, plain))

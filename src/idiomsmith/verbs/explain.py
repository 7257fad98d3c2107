"""`explain`: looking up a headword or a meaning. The idioms of a sentence are `find`'s."""

import difflib
import re

import numpy as np

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import key
from idiomsmith.lexicon.wordings import templates
from idiomsmith.models.calibration import Features
from idiomsmith.results import Findings, Suggestion
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words
from idiomsmith.verbs.find import occurrence
from idiomsmith.verbs.resources import Resources

_LONGEST_QUERY = 120  # characters; anything longer is a sentence
_NEAR = 0.72
_CITATION_WORDS = grammar.ARTICLES | {"to", "be", "not", "someone", "something"}


def look_up(resources: Resources, text: str, top: int) -> Findings | None:
    """Every sense of a headword, or the entries near to an unknown one. None for a sentence that has an idiom."""
    if len(text) > _LONGEST_QUERY:
        return None
    if entry := _cited(resources, text):
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        return Findings(text, tuple(occurrence(text, start, end, entry, sense, 1.0) for sense in entry.senses))
    return None if resources.lexicon.matcher.find(text) else Findings(text, suggestions=_near(resources, text, top))


def by_meaning(resources: Resources, text: str, top: int) -> tuple[Suggestion, ...]:
    """The idioms whose senses are nearest to a meaning."""
    index, weights, wanted = resources.index, resources.models.weights("explain"), text.strip().lower()
    similarities = index.vectors @ resources.models.retriever().phrase_vector(Context("", text, ""))
    scores = np.array(
        [
            weights.total("meaning", _meaning_features(entry, sense, similarity, wanted))
            for (entry, sense), similarity in zip(index.senses, similarities.tolist(), strict=True)
        ]
    )
    found: dict[str, Suggestion] = {}
    for row in (-scores).argsort():
        entry, sense = index.senses[row]
        if entry.suggestible and not sense.term and len(found) < top:
            score = round(min(1.0, max(0.0, float(scores[row]))), 3)
            found.setdefault(entry.headword, Suggestion(entry.headword, sense.definition, score))
    return tuple(found.values())


def _meaning_features(entry: Entry, sense: Sense, similarity: float, wanted: str) -> Features:
    return {
        "similarity": similarity,
        "substitute": float(wanted in sense.substitutes),
        "common": float(entry.frequency == "common"),
    }


def _cited(resources: Resources, text: str) -> Entry | None:
    """The entry, if the text is an idiom and nothing more."""
    if entry := resources.lexicon.get(text):
        return entry
    for match in resources.lexicon.matcher.find(text):
        rest = words(f"{text[: match.start]} {text[match.end :]}")
        if not match.inserted and all(word in _CITATION_WORDS or not word.isalnum() for word in rest):
            return match.entry
    return None


def _near(resources: Resources, text: str, top: int) -> tuple[Suggestion, ...]:
    """Entries that are spelt nearly like the text, or that hold all its telling words."""
    entries = resources.lexicon.entries
    spellings = resources.derived(
        "spellings", lambda: {key(form): entry for entry in entries for form in templates(entry)}
    )
    query = re.sub(r"^to ", "", key(text))
    telling = set(query.split()) - grammar.FUNCTION_WORDS
    near = difflib.get_close_matches(query, spellings, n=4 * top, cutoff=_NEAR)
    near += [spelling for spelling in spellings if telling and telling <= set(spelling.split())]
    scores = {spelling: difflib.SequenceMatcher(None, query, spelling).ratio() for spelling in near}
    found: dict[Entry, Suggestion] = {}
    for spelling in sorted(scores, key=lambda spelling: -scores[spelling]):
        entry = spellings[spelling]
        if entry.suggestible or scores[spelling] > 0.9:
            found.setdefault(entry, Suggestion(entry.headword, entry.senses[0].definition, round(scores[spelling], 3)))
    return tuple(found.values())[:top]

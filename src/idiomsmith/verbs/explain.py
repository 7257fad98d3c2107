"""`explain`: every sense of a headword, or the sense that each idiom of a sentence has there."""

import difflib
import re

from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.lexicon import key
from idiomsmith.lexicon.wordings import templates
from idiomsmith.results import Findings, Suggestion
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words
from idiomsmith.verbs.find import find, occurrence
from idiomsmith.verbs.resources import Resources

_LONGEST_QUERY = 120  # characters; anything longer is a sentence
_NEAR = 0.72
_CITATION_WORDS = grammar.ARTICLES | {"to", "be", "not", "someone", "something"}


def explain(resources: Resources, text: str, literal_too: bool, level: str, min_score: float, top: int) -> Findings:
    is_short = len(text) <= _LONGEST_QUERY
    if is_short and (entry := _cited(resources, text)):
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        return Findings(text, tuple(occurrence(text, start, end, entry, sense, 1.0) for sense in entry.senses))
    found = find(resources, text, literal_too, level, min_score)
    if is_short and not found.idioms and not resources.lexicon.matcher.find(text):
        return Findings(text, suggestions=_near(resources, text, top))
    return found


def by_meaning(resources: Resources, text: str, top: int) -> Findings:
    """The idioms whose senses are nearest to a meaning."""
    index = resources.index
    similarities = index.vectors @ resources.models.retriever().phrase_vector(Context("", text, ""))
    wanted = text.strip().lower()
    similarities += [
        0.2 * (wanted in sense.substitutes) + 0.04 * (entry.frequency == "common") for entry, sense in index.senses
    ]
    found: dict[str, Suggestion] = {}
    for row in (-similarities).argsort():
        entry, sense = index.senses[row]
        if entry.suggestible and len(found) < top:
            score = round(min(1.0, max(0.0, float(similarities[row]))), 3)
            found.setdefault(entry.headword, Suggestion(entry.headword, sense.definition, score))
    return Findings(text, suggestions=tuple(found.values()))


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

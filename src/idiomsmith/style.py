"""A team's style: what the settings' `allow` and `wording` mean for a lexicon."""

import copy
import difflib
import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from idiomsmith.api import Idiomsmith
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon, key, retired
from idiomsmith.settings import Settings, Wording
from idiomsmith.text import grammar
from idiomsmith.verbs.resources import Resources

logger = logging.getLogger("idiomsmith")


def allowed(settings: Settings, lexicon: Lexicon) -> frozenset[str | tuple[str, str]]:
    """The headwords that the settings allow, and each allowed sense as its headword and its definition."""
    source = f"{settings.path or 'the settings'} allows"
    entries = [entry for name in settings.allow for entry in _entries(lexicon, name, source)]
    if settings.allowed_kinds:
        entries += [entry for entry in lexicon.entries if entry.kind in settings.allowed_kinds]
    senses = [
        (entry.headword, sense.definition)
        for name, words in settings.allowed_senses
        for entry in _entries(lexicon, name, source)
        for sense in _senses(entry, words, source)
    ]
    return frozenset([*(entry.headword for entry in entries), *senses])


def reworded(settings: Settings, smith: Idiomsmith) -> Idiomsmith:
    """`smith`'s models, over its lexicon with the settings' wording in place of the substitutes."""
    if not settings.wording:
        return smith
    source = f"{settings.path or 'the settings'} has wording for"
    entries: dict[Entry, Entry] = {}
    for wording in sorted(settings.wording, key=lambda it: (len(it.idiom.split()), bool(it.sense))):  # narrowest last
        for entry in _entries(smith.lexicon, wording.idiom, source):
            entries[entry] = _with_wording(entries.get(entry, entry), wording, source)
    own = copy.copy(smith)
    own.resources = Resources(smith.lexicon.with_entries(entries.values()), smith.resources.models)
    return own


def _with_wording(entry: Entry, wording: Wording, source: str) -> Entry:
    """A team that has words for an idiom wants it found, so the senses count at every level."""
    chosen = list(_senses(entry, wording.sense, source))
    words = tuple(re.sub(r"(?i)^to (?=\S)", "", it) if entry.role == "verb" else it for it in wording.words)
    *phrase, last = key(wording.idiom).split()
    is_preposition = last in grammar.PREPOSITIONS and key(entry.headword).split()[-1:] == phrase[-1:]

    def changed(sense: Sense) -> Sense:
        if is_preposition:  # `turn a blind eye to`
            return replace(sense, with_preposition=sense.with_preposition | {last: words}, level="opaque")
        linked = {word: _before(word, words, known) for word, known in sense.with_preposition.items()}
        return replace(sense, substitutes=words, with_preposition=linked, level="opaque")

    return replace(entry, senses=tuple(changed(sense) if sense in chosen else sense for sense in entry.senses))


def _before(preposition: str, words: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    """`reach out to` is `contact`, but `write to`. Where the lexicon knows neither form, the generator chooses."""
    pairs = [(f"{it} {preposition}", it) for it in words]
    return tuple(form for pair in pairs for form in [it for it in pair if it in known] or pair)


def _entries(lexicon: Lexicon, name: str, source: str) -> list[Entry]:
    """Those that a name stands for, be it a headword or a use of one."""
    if entry := lexicon.get(name):
        return [entry]
    if key(name) in retired():
        return []
    if matches := lexicon.matcher.find(name):
        return [match.entry for match in matches]
    near = difflib.get_close_matches(name.lower(), [entry.headword for entry in lexicon.entries], 1, 0.5)
    remedy = f"the nearest is {near[0]!r}" if near else "check its spelling"
    logger.warning("%s %r, which the lexicon lacks; %s", source, name, remedy)
    return []


def _senses(entry: Entry, words: str | None, source: str) -> Iterator[Sense]:
    """The one sense that has that id, that definition or substitute, or those words in its definition; or all."""
    meanings = [sense for sense in entry.senses if not sense.term]
    if words is None:
        yield from meanings
        return
    named = (
        [it for it in meanings if words in it.ids or key(words) == key(it.definition)]
        or [it for it in meanings if key(words) in map(key, it.plain_words)]
        or [it for it in meanings if f" {key(words)} " in f" {key(it.definition)} "]
    )
    if len(named) == 1:
        yield named[0]
    else:
        fault = "fits several of its senses" if named else "is none of its senses"
        listed = ", ".join(f"{sense.id!r} ({sense.definition})" for sense in named or meanings)
        logger.warning("%s %r in the sense %r, which %s; name one of %s", source, entry.headword, words, fault, listed)

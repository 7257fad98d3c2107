"""Applying edits, and making a new phrase sit well where the old one stood."""

import re
from collections.abc import Iterable, Iterator

from idiomsmith.results import Edit, Occurrence, Rewrite
from idiomsmith.text.inflection import indefinite_article

_ARTICLE_BEFORE = re.compile(r"(?<![\w'’-])(an?)\s+[\"“‘'*_]*\Z", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:\A|[.!?][\"'”’)]*\s|\n\s*\n)[\s\"“‘'(*_]*\Z")
_CLITIC = re.compile(r"n['’ʼ]t\b|not\b|['’ʼ](?:s|d|m|re|ve|ll)\b", re.IGNORECASE)
_SMALL_WORDS = re.compile(r"\b(?:A|An|The|And|Or|Of|To|In|On|At|For|With)\b")


def apply(text: str, edits: Iterable[Edit]) -> str:
    """`text` with the edits made, which must be in order."""
    pieces, at = [], 0
    for edit in edits:
        pieces += [text[at : edit.start], edit.new]
        at = edit.end
    return "".join([*pieces, text[at:]])


def rewrite(text: str, edits: Iterable[Edit], kept: Iterable[Occurrence] = ()) -> Rewrite:
    """The result of making `edits`, and of mending `a` or `an` before each."""
    made: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not edit.is_repair and (repair := _article_repair(text, edit, made[-1].end if made else 0)):
            made.append(repair)
        made.append(edit)
    return Rewrite(text, apply(text, made), tuple(made), tuple(kept))


def steps(edits: Iterable[Edit]) -> Iterator[list[Edit]]:
    """Each edit after the repair of the article before it, if it has one. Both are made, or neither."""
    step: list[Edit] = []
    for edit in edits:
        step.append(edit)
        if not (edit.is_repair and edit.old.lower() in ("a", "an")):
            yield step
            step = []


def _article_repair(text: str, edit: Edit, free_from: int) -> Edit | None:
    found = _ARTICLE_BEFORE.search(text, max(free_from, edit.start - 12), edit.start)
    if not found or found[1].lower() == (article := indefinite_article(edit.new)):
        return None
    if found[1] == "A" and not edit.new.isupper() and not starts_sentence(text, found.start(1)):
        return None  # a name, as in `plan A`
    if found[1][0] == "A":
        article = article.upper() if edit.new.isupper() else article.capitalize()
    return Edit.repair(*found.span(1), found[1], article)


def starts_sentence(text: str, at: int) -> bool:
    return _SENTENCE_START.search(text, max(0, at - 20), at) is not None


def match_style(new: str, old: str, text: str, start: int) -> str:
    """`new` with the capitals and apostrophes of `old`, which stands at `start`. An empty `old` is a blank."""
    nearby = text[max(0, start - 200) : start + 200]
    if "’" in nearby and "'" not in old:
        new = new.replace("'", "’")
    if start and text[start - 1].isalpha() and _CLITIC.match(old):
        return _after_host(new.upper() if old.isupper() else new, old)
    letters = re.findall(r"[^\W\d_]+", old)
    if old.isupper() and len(old) > 1:
        return new.upper()
    long_words = [word for word in letters if len(word) > 3]
    if len(long_words) > 1 and all(word[0].isupper() for word in long_words) and not re.search(r"\b[a-z]{5}", nearby):
        titled = re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].upper(), new)
        new = _SMALL_WORDS.sub(lambda word: word[0].lower(), titled)
        return new[:1].upper() + new[1:] if old[0].isupper() else new
    mid_sentence = re.search(r"[\w,;] ?\Z", text[max(0, start - 2) : start])  # where a capital belongs to a name
    capital = old[0].isupper() and not mid_sentence if old else starts_sentence(text, start)
    return new[:1].upper() + new[1:] if capital else new


def _after_host(new: str, old: str) -> str:
    """Where `old` begins inside a contraction, `new` keeps its `n't`, or else stands as a word of its own."""
    if old[0] in "nN" and new.lower().startswith("not "):
        return old[:3] + new[3:]
    return f" {new}"

"""The lexicon's own model-written examples, as a corpus. One in twenty is held out as dev; there is no test split."""

import zlib
from dataclasses import dataclass
from functools import cache

from idiomsmith.lab.corpora.records import Pair, Split, Use
from idiomsmith.lexicon.entries import LITERAL, Entry, Sense, twins
from idiomsmith.lexicon.lexicon import DATA, built_in
from idiomsmith.lexicon.matcher import Match
from idiomsmith.text.context import Context
from idiomsmith.text.tokens import words


@dataclass(frozen=True)
class Linked:
    """A pair whose idiom and sense are known in the lexicon, and whose span covers the whole match."""

    pair: Pair
    match: Match
    sense: Sense


def split_of(text: str) -> Split:
    return "dev" if zlib.crc32(text.encode()) % 20 == 0 else "train"


def locate(context: Context, entry: Entry | None = None) -> Match | None:
    """What the tool would match at the phrase, as offsets into `context.text`."""
    start, end = len(context.left), len(context.left) + len(context.phrase)
    matcher = built_in().matcher
    found = (
        [it for it in matcher.candidates(context.text) if it.entry is entry] if entry else matcher.find(context.text)
    )
    touching = [match for match in found if match.start < end and start < match.end]
    return max(touching, key=lambda match: (min(end, match.end) - max(start, match.start), match.weight), default=None)


def link(pair: Pair, entry: Entry | None = None, sense: Sense | None = None) -> Linked | None:
    """Where the sense is not given, it is the one that shares most words with the plain phrase."""
    context = pair.context
    if not (match := locate(context, entry)):
        return None
    start = min(match.start, len(context.left))
    end = max(match.end, len(context.left) + len(context.phrase))
    plain = context.left[start:] + pair.plain + context.right[: end - len(context.left) - len(context.phrase)]
    stems = {word[:4] for word in words(plain) if len(word) > 3}
    sense = sense or max(
        match.entry.senses,
        key=lambda it: len(stems & {word[:4] for word in words(" ".join([it.definition, *it.substitutes]))}),
    )
    text = context.text
    return Linked(Pair(Context(text[:start], text[start:end], text[end:]), plain, match.entry.headword), match, sense)


@cache
def linked(split: Split) -> list[Linked]:
    found = []
    for entry in built_in().entries:
        for sense in entry.senses:
            for example in sense.examples:
                if split_of(example) == split:
                    figurative, plain = twins(example)
                    found.append(link(Pair(figurative, plain.phrase, entry.headword), entry, sense))
    return [example for example in found if example]


def literal_uses(split: Split) -> list[Use]:
    marked = [(entry, LITERAL.fullmatch(text)) for entry in built_in().entries for text in entry.literal]
    return [
        Use(Context(*parts.groups()), entry.headword, False)
        for entry, parts in marked
        if parts and split_of(parts[0]) == split
    ]


def metaphors(split: Split) -> list[Pair]:
    lines = [line for line in (DATA / "metaphors.txt").read_text("utf-8").splitlines() if split_of(line) == split]
    return [Pair(figurative, plain.phrase, None) for figurative, plain in map(twins, lines)]

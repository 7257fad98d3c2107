"""Sentences with their offsets, for text of any length."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from idiomsmith.text.context import Context
from idiomsmith.text.tokens import IN_WORD_MARKS

Span = tuple[int, int]
_BLOCK = 10_000  # characters split at a time, which keeps the time linear
_MOST_WORDS = 80
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_PART = rf"\w[\w{IN_WORD_MARKS}]*"  # accents and soft hyphens stay in their word, so no edit splits one
_WORD = re.compile(rf"{_PART}(?:['’-]{_PART})*|\S")


def sentences(text: str) -> Iterator[Span]:
    at = 0
    while at < len(text):
        block = _SURROGATE.sub("?", text[at : at + _BLOCK])
        ends = sorted({found["end_index"] for found in get_sentence_boundaries("en", block)} - {0} | {len(block)})
        if at + len(block) < len(text):  # the last sentence may go on in the next block
            ends = ends[:-1] or [block.rfind(" ") + 1 or len(block)]
        for start, end in zip([0, *ends], ends, strict=False):
            if block[start:end].strip():
                yield at + start, at + end
        at += ends[-1]


def sentence_of(context: Context) -> Context:
    """The phrase with the rest of the sentences that it touches, and no others."""
    start, end = len(context.left), len(context.left + context.phrase)
    touched = [span for span in sentences(context.text) if span[0] < end and start < span[1]]
    return Context(context.text[touched[0][0] : start], context.phrase, context.text[end : touched[-1][1]].rstrip())


def word_runs(text: str) -> Iterator[list[Span]]:
    """The words and marks of each sentence. A sentence too long for a model comes in pieces."""
    for start, end in sentences(text):
        spans = [word.span() for word in _WORD.finditer(text, start, end)]
        for at in range(0, len(spans), _MOST_WORDS):
            yield spans[at : at + _MOST_WORDS]

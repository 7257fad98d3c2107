"""Finding a lexicon's idioms in a text, in time linear in the text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from idiomsmith.lexicon.alignment import LONGEST_GAP, LONGEST_SLOT, Step, align, liberties
from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.filing import USUAL_SIZE, Filed, index
from idiomsmith.lexicon.shapes import Shape
from idiomsmith.text import grammar
from idiomsmith.text.inflection import Form, can_be, forms_of, governor, narrow
from idiomsmith.text.tokens import Token, normalise, tokenise

_STRETCH = 2 * (LONGEST_GAP + LONGEST_SLOT)  # how far from its rarest word a match of the usual size is looked for
_BLOCK, _OVERLAP = 20_000, 100  # tokens held at a time, and shared with the next block
_NEIGHBOURS = 6
_JOINED, _JOINS = re.compile(r"\w-\Z"), re.compile(r"-\w")
_NOUN_OPENERS = grammar.NOUN_OPENERS | {"her"}
_UNFITTING = {"someone": ("it", "this", "that"), "something": ("me", "you", "him", "her", "us")}


@dataclass(frozen=True, slots=True)
class Match:
    """An idiom's words in a text, with what a replacement needs to know about them."""

    shape: Shape
    start: int
    end: int
    weight: tuple[int, int]  # the heavier of two overlapping matches wins
    forms: tuple[Form, ...]  # that the verb may have here
    plural: bool
    has_article: bool  # the span begins with the shape's leading article
    fillers: tuple[tuple[str, str], ...]  # (slot, its words as written)
    inserted: tuple[str, ...]  # words that the pattern lacks
    auxiliaries: str  # of a noun-passive, as written
    before: tuple[str, ...]
    after: tuple[Token, ...]
    hyphenated: bool = False  # hyphens join all the words, where the headword has spaces
    verb: str = ""  # as it is spelt here

    @property
    def entry(self) -> Entry:
        return self.shape.entry


class Matcher:
    """Each shape is filed under its rarest word, and tried only where that word stands."""

    def __init__(
        self, shapes: Iterable[Shape], others: Callable[[str, set[str]], Sequence[Filed]] = lambda *_: ()
    ) -> None:
        """`others` gives further shapes, by the word under which they are filed and all the words of the text."""
        self._index, self._others = index(shapes), others

    def find(self, text: str) -> list[Match]:
        """The matches in order. Of two that overlap, the one with more of its own words stays."""
        taken = bytearray(len(text))
        kept = []
        for match in sorted(self.candidates(text), key=lambda match: (match.weight, -match.start), reverse=True):
            if not any(taken[match.start : match.end]):
                taken[match.start : match.end] = b"\1" * (match.end - match.start)
                kept.append(match)
        return sorted(kept, key=lambda match: match.start)

    def candidates(self, text: str) -> Iterator[Match]:
        """Every match, overlapping ones too."""
        stream = tokenise(text)
        tokens, first = list(islice(stream, _BLOCK)), 0
        while more := list(islice(stream, _BLOCK)):
            yield from self._search(text, tokens, range(first, len(tokens) - _OVERLAP))
            tokens, first = tokens[-2 * _OVERLAP :] + more, _OVERLAP
        yield from self._search(text, tokens, range(first, len(tokens)))

    def _search(self, text: str, tokens: list[Token], anchors: range) -> Iterator[Match]:
        words = [token.word for token in tokens]
        tried: set[tuple[Shape, int]] = set()
        present = set(words)
        by_word = {word: [*self._others(word, present), *self._index.get(word, ())] for word in present}
        for at in anchors:
            if not (filed := by_word[words[at]]):
                continue
            nearby = set(words[max(0, at - _STRETCH) : at + _STRETCH])
            for shape, others in filed:
                if any(map(nearby.isdisjoint, others)):
                    continue
                reach, first = _STRETCH + max(0, len(shape.elements) - USUAL_SIZE), shape.elements[0]
                for start in range(max(0, at - reach), at + 1):
                    if (first.kind != "word" or words[start] in first.spellings) and (shape, start) not in tried:
                        tried.add((shape, start))
                        steps = align(shape, words, start)
                        if steps and not (
                            _is_in_compound(steps, text, tokens) or _is_other(shape, steps, text, tokens)
                        ):
                            yield _match(shape, steps, text, tokens, words)


def _is_in_compound(steps: list[Step], text: str, tokens: Sequence[Token]) -> bool:
    """Whether a match of one word is only part of a hyphenated one, as `driven` is of `data-driven`."""
    token = tokens[steps[0].start]
    is_one_word = steps[-1].stop - steps[0].start == 1
    return is_one_word and bool(
        _JOINED.search(text, max(0, token.start - 2), token.start) or _JOINS.match(text, token.end)
    )


def _is_other(shape: Shape, steps: list[Step], text: str, tokens: Sequence[Token]) -> bool:
    """Whether the words are plainly another part of speech: `our own` is no verb, and `it would be` no `would-be`."""
    entry, first, last = shape.entry, steps[0].start, steps[-1].stop - 1
    previous = tokens[first - 1].word if first else ""
    is_opened = previous in _NOUN_OPENERS
    if entry.role == "verb":
        return is_opened and first == last and bool(entry.literal) and not tokens[first].word.endswith(("ing", "ed"))
    if "-" not in entry.headword or last != first + 1 or not text[tokens[first].end].isspace() or is_opened:
        return False
    if not (
        (can_be("verb", tokens[first].word) or tokens[first].word in grammar.MODALS)
        and tokens[last].word in grammar.FUNCTION_WORDS
    ):
        return False
    return entry.role == "modifier" or previous in grammar.VERB_OPENERS or previous in ("not", "you")


def _misplacement(shape: Shape, before: Sequence[str], is_hyphenated: bool) -> int:
    """What counts against a verb where a noun belongs, and the reverse: it decides between entries spelt alike."""
    previous = governor(before)
    if shape.entry.role == "verb" and shape.voice == "active":
        after_opener = previous in _NOUN_OPENERS
        return 2 if after_opener or (is_hyphenated and "-" not in shape.entry.headword) else 0
    return 2 if shape.entry.role == "noun" and previous in grammar.VERB_OPENERS else 0


def _closing_quote(text: str, tokens: Sequence[Token], start: int, stop: int) -> int:
    """1 if the next token closes a quotation that opens inside the match, as in `turn a “blind eye”`; else 0."""
    opened = [at for at in range(start + 1, stop) if tokens[at].word in "\"'"]
    if len(opened) != 1 or stop == len(tokens) or tokens[opened[0]].end != tokens[opened[0] + 1].start:
        return 0
    written = normalise(text[tokens[stop].start : tokens[stop].end])
    return 1 if written == tokens[opened[0]].word and tokens[stop].start == tokens[stop - 1].end else 0


def _article_size(article: str, before: Sequence[str]) -> int:
    """How many of the words before a match are its article: `a`, or `a real`."""
    fitting = {"a": ("a", "an"), "an": ("a", "an"), "the": ("the",)}.get(article, ())
    if before and before[-1] in fitting:
        return 1
    return 2 if len(before) == 2 and before[0] in fitting and before[1] in grammar.INTENSIFIERS - {"own"} else 0


def _weight(steps: list[Step], words: Sequence[str]) -> int:
    """Telling words count most; liberties, long objects and a thing where a person belongs count against."""
    weight = -2 * liberties(steps)
    for step in steps:
        if step.kind == "element":
            weight += 5 if step.element.is_content else 3
        if step.kind == "element" and step.element.kind == "object":
            weight -= step.stop - step.start + (words[step.start] in _UNFITTING.get(step.element.written, ()))
    return weight


def _match(shape: Shape, steps: list[Step], text: str, tokens: Sequence[Token], words: Sequence[str]) -> Match:
    def written(step: Step) -> str:
        return " ".join(text[tokens[step.start].start : tokens[step.stop - 1].end].split())

    start, stop = steps[0].start, steps[-1].stop
    lead = _article_size(shape.article, words[max(0, start - 2) : start])
    has_article = lead > 0
    own = [step for step in steps if step.kind == "element"]
    verb = next((step for step in own if step.element.verbs), None)
    forms: tuple[Form, ...] = ()
    if verb:
        spelt = [form for lemma in verb.element.verbs for form in forms_of(words[verb.start], lemma)]
        forms = narrow(list(dict.fromkeys(spelt)) or ["s"], words[max(0, verb.start - _NEIGHBOURS) : verb.start])
    joints = {text[tokens[at].end : tokens[at + 1].start] for at in range(start, stop - 1)}
    is_hyphenated = "-" in joints and joints <= {"-", ""}
    weight = _weight(steps, words) - _misplacement(shape, words[max(0, start - _NEIGHBOURS) : start], is_hyphenated)
    is_adjective = "participle" in forms and governor(words[max(0, start - _NEIGHBOURS) : start]) in grammar.BE
    if is_adjective and "by" not in words[stop : stop + 1]:  # `is worked up` is rather an entry of its own
        weight -= 1
    weight += (3 if has_article else 0) + (1 if shape.entry.own else 0)
    length = stop - start + lead - (0 if shape.voice == "active" else 1)
    start, stop = start - lead, stop + _closing_quote(text, tokens, start, stop)
    return Match(
        shape=shape,
        start=tokens[start].start,
        end=tokens[stop - 1].end,
        weight=(weight, length),
        forms=forms,
        plural=any(words[step.start] in step.element.plurals for step in own),
        has_article=has_article,
        fillers=tuple((step.element.written, written(step)) for step in own if step.element.kind != "word"),
        inserted=tuple(
            word
            for step in steps
            if step.kind == "inserted" or (step.kind == "swapped" and not step.element.is_content)
            for word in words[step.start : step.stop]
        ),
        auxiliaries=next((written(step) for step in steps if step.kind == "auxiliary" and step.element.verbs), ""),
        before=tuple(words[max(0, start - _NEIGHBOURS) : start]),
        after=tuple(tokens[stop : stop + 2]),
        hyphenated=is_hyphenated and " " in shape.entry.headword,
        verb=words[verb.start] if verb else "",
    )

"""The generator's examples: a prompt, and the phrase that answers it."""

from pathlib import Path

from idiomsmith.lab.corpora import changes, edits, examples, magpie, mermaid, pie
from idiomsmith.lab.corpora.records import Pair, Split
from idiomsmith.lab.objectives.base import OwnReader, Reader
from idiomsmith.lexicon.substitution import substitution
from idiomsmith.models import prompts
from idiomsmith.models.prompts import Prompt
from idiomsmith.models.verifying import Change
from idiomsmith.text.context import Context

Answered = tuple[Prompt, str]
_LONGEST_PHRASE = 12  # words; beyond that the two sentences differ in more than the idiom


def _uncapitalised(phrase: str) -> str:
    """The tool restores capitals itself, so answers are learnt as they stand in mid-sentence."""
    return (
        phrase
        if phrase.startswith(("I ", "I'"))
        else phrase.lower()
        if phrase.isupper()
        else phrase[:1].lower() + phrase[1:]
    )


def _blanks(contexts: list[Context]) -> list[Answered]:
    short = [context for context in contexts if 0 < len(context.phrase.split()) <= _LONGEST_PHRASE]
    return [(prompts.fill(context), _uncapitalised(context.phrase)) for context in short]


def _magpie_fill(data: Path, split: Split) -> list[Answered]:
    return _blanks([use.context for use in magpie.uses(data, split) if use.figurative])


def _metaphors(pairs: list[Pair]) -> list[Answered]:
    pairs = [pair for pair in pairs if pair.context.phrase.lower() != pair.plain.lower()]
    return [(prompts.metaphor(pair.plain_context), pair.context.phrase.lower()) for pair in pairs]


def _simplifications(linked: list[examples.Linked]) -> list[Answered]:
    """Only the pairs that differ in just the span that the tool would replace."""
    answered = []
    for example in linked:
        context, offer = example.pair.context, substitution(example.match, example.sense)
        start, end = len(context.left), len(context.left) + len(context.phrase)
        if start == example.match.start and end == offer.end and 0 < len(example.pair.plain.split()) <= _LONGEST_PHRASE:
            answered.append((prompts.simplify(context, offer.hints), _uncapitalised(example.pair.plain)))
    return answered


def _plain_words(found: list[Change]) -> list[Answered]:
    return [(prompts.fluency(it.context), it.new) for it in found if 0 < len(it.new.split()) <= _LONGEST_PHRASE]


def _idiomizations(linked: list[examples.Linked]) -> list[Answered]:
    """Only the pairs that differ in the idiom, and at most a small word beside it."""
    return [
        (prompts.idiomize(it.pair.plain_context), _uncapitalised(it.pair.context.phrase))
        for it in linked
        if it.pair.plain.strip()
        and it.match.entry.suggestible
        and len(it.pair.context.phrase) - (it.match.end - it.match.start) <= len(" with")
    ]


SOURCES: dict[str, Reader] = {
    "magpie/fill": _magpie_fill,
    "pie/fill": lambda data, split: _blanks([it.pair.context for it in pie.linked(data, split)]),
    "lexicon/fill": lambda _, split: _blanks([it.pair.context for it in examples.linked(split)]),
    "mermaid/metaphor": lambda data, split: _metaphors(mermaid.pairs(data, split)),
    "lexicon/metaphor": lambda _, split: _metaphors(examples.metaphors(split)),
    "pie/simplify": lambda data, split: _simplifications(pie.linked(data, split)),
    "lexicon/simplify": lambda _, split: _simplifications(examples.linked(split)),
    "rewrites/fluency": lambda data, split: _plain_words(edits.rewrites(data, split)),
    "pie/fluency": lambda data, split: _plain_words(changes.plain(pie.linked(data, split))),
    "lexicon/fluency": lambda _, split: _plain_words(changes.plain(examples.linked(split))),
    "pie/idiomize": lambda data, split: _idiomizations(pie.linked(data, split)),
    "lexicon/idiomize": lambda _, split: _idiomizations(examples.linked(split)),
}


def _phrases(pairs: list[Pair]) -> list[Pair]:
    return [
        pair
        for pair in pairs
        if all(0 < len(side.split()) <= _LONGEST_PHRASE for side in (pair.context.phrase, pair.plain))
    ]


def _own_simplification(pair: Pair) -> Answered:
    """With the lexicon's substitutes as hints, where it knows the idiom."""
    linked = examples.link(pair)
    pair, hints = (linked.pair, substitution(linked.match, linked.sense).hints) if linked else (pair, ())
    return prompts.simplify(pair.context, hints), _uncapitalised(pair.plain)


OWN_SOURCES: dict[str, OwnReader] = {
    "fill": lambda pairs: _blanks([pair.context for pair in pairs]),
    "metaphor": lambda pairs: _metaphors(_phrases(pairs)),
    "simplify": lambda pairs: [_own_simplification(pair) for pair in _phrases(pairs)],
    "idiomize": lambda pairs: [
        (prompts.idiomize(pair.plain_context), _uncapitalised(pair.context.phrase)) for pair in _phrases(pairs)
    ],
}

"""What each guide learns from: the prompts of the training splits, each with the idiom or the verb that answers it."""

from collections.abc import Callable
from pathlib import Path

from idiomsmith.lab.corpora import examples, magpie, mermaid, pie
from idiomsmith.models import prompts
from idiomsmith.models.prompts import Prompt
from idiomsmith.text.inflection import verb_lemmas

Lesson = tuple[Prompt, str]


def idioms(data: Path) -> list[Lesson]:
    """The answers are headwords."""
    uses = [(use.context, examples.locate(use.context)) for use in magpie.uses(data, "train") if use.figurative]
    uses += [(it.pair.context, it.match) for it in (*pie.linked(data, "train"), *examples.linked("train"))]
    return [(prompts.fill(context), it.entry.headword) for context, it in uses if it and it.entry.suggestible]


def verbs(data: Path) -> list[Lesson]:
    """The answers are lemmas."""
    lessons = []
    for pair in mermaid.pairs(data, "train"):
        lemmas = verb_lemmas(pair.context.phrase.lower())
        if lemmas and lemmas[0] not in verb_lemmas(pair.plain.lower()):
            lessons.append((prompts.metaphor(pair.plain_context), lemmas[0]))
    return lessons


LESSONS: dict[str, Callable[[Path], list[Lesson]]] = {"fill": idioms, "metaphor": verbs}

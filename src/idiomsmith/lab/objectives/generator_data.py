"""The generator's examples: a prompt, and the phrase that answers it."""

from pathlib import Path

from idiomsmith.lab.corpora import magpie, mermaid
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lab.objectives.base import Reader
from idiomsmith.models import prompts
from idiomsmith.models.prompts import Prompt
from idiomsmith.text.context import Context

Answered = tuple[Prompt, str]
_LONGEST_PHRASE = 12  # words; beyond that the two sentences differ in more than the idiom


def _uncapitalised(phrase: str) -> str:
    """The tool restores capitals itself, so answers are learnt as they stand in mid-sentence."""
    return phrase if phrase.startswith(("I ", "I'")) else phrase.lower() if phrase.isupper() else phrase[:1].lower() + phrase[1:]


def _blanks(contexts: list[Context]) -> list[Answered]:
    short = [context for context in contexts if 0 < len(context.phrase.split()) <= _LONGEST_PHRASE]
    return [(prompts.fill(context), _uncapitalised(context.phrase)) for context in short]


def _magpie_fill(data: Path, split: Split) -> list[Answered]:
    return _blanks([use.context for use in magpie.uses(data, split) if use.figurative])


def _mermaid_metaphor(data: Path, split: Split) -> list[Answered]:
    pairs = [pair for pair in mermaid.pairs(data, split) if pair.context.phrase.lower() != pair.plain.lower()]
    return [(prompts.metaphor(pair.plain_context), pair.context.phrase.lower()) for pair in pairs]


SOURCES: dict[str, Reader] = {"magpie/fill": _magpie_fill, "mermaid/metaphor": _mermaid_metaphor}

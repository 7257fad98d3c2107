"""One line to score: a source, a system's output and the references."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import records
from idiomsmith.lab.corpora.records import Words
from idiomsmith.lab.metrics.alignment import Recovered, Slot, recover
from idiomsmith.text import marks, tokens
from idiomsmith.text.context import Context

_MARK = re.compile(f"{marks.BLANK}|<extra_id_\\d+>|{marks.PHRASE}|{marks.VERB}", re.IGNORECASE)
_APOSTROPHE = re.compile(r"’(?=\w)")
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad\x1a"))


@dataclass(frozen=True)
class Item:
    source: str
    output: str
    references: tuple[str, ...]
    marked: Context | None = None  # the source, split at its blank or marked phrase

    @cached_property
    def recovered(self) -> list[Recovered]:
        """The output's phrase and context, as each reference sees them."""
        output = words(self.output)
        return [recover(self._slot(words(reference), output), output) for reference in self.references]

    def _slot(self, reference: Words, output: Words) -> Slot:
        if self.marked:
            return Slot.between(words(self.marked.left), words(self.marked.right), reference)
        source = words(self.source)
        # A reference that changes nothing points at no place, so the place is wherever the output departs from it.
        return Slot.of_change(output if source == reference else source, reference)


def words(text: str) -> Words:
    """The same for `Don't stop.` and `do n't stop .`"""
    return tuple(tokens.words(_detokenise(text)))


def clean(text: str) -> str:
    """Composed accents, single spaces and no invisible characters."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def make_items(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]], detokenise: bool = False
) -> list[Item]:
    """`references` holds one list of lines for each reference. A blank reference is no reference."""
    if not sources or not references:
        raise InputError("there is nothing to score; give at least one line and one reference")
    for name, lines in (("output", outputs), *(("reference", lines) for lines in references)):
        if len(lines) != len(sources):
            raise InputError(f"{len(sources)} sources but {len(lines)} {name}s; give one {name} for each source")

    def prepare(text: str) -> str:
        text = clean(_unmark(text))
        return _detokenise(text) if detokenise else text

    return [
        Item(prepare(source), prepare(output), _present(map(prepare, row)), _split(clean(source)))
        for source, output, *row in zip(sources, outputs, *references, strict=True)
    ]


def _detokenise(text: str) -> str:
    """With straight quotes. Only a curly one shows which word it leans on, so those are straightened last."""
    return records.detokenise(_APOSTROPHE.sub("'", text)).text.translate(_QUOTES)


def _present(references: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, references)) or ("",)


def _unmark(text: str) -> str:
    return _MARK.sub(lambda mark: (mark["phrase"] or mark["verb"] or "").strip(), text)


def _split(source: str) -> Context | None:
    """Several marks make one phrase, from the first to the last."""
    if not (found := list(_MARK.finditer(source))):
        return None
    start, end = found[0].start(), found[-1].end()
    return Context(source[:start], _unmark(source[start:end]), source[end:])

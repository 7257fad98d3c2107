"""Each idiom's meaning as a note to the translator. The strings stay as they are."""

import codecs
import unicodedata
from collections.abc import Iterable
from importlib import import_module
from typing import Protocol, cast

from idiomsmith.errors import InputError
from idiomsmith.formats.strings import unit
from idiomsmith.formats.strings.unit import NOTE_END, NOTE_START, Unit
from idiomsmith.results import Edit, Finding, Occurrence, Rewrite
from idiomsmith.text.controls import visible
from idiomsmith.text.edits import apply

SYNTAXES = ("po", "xliff", "json")  # each is a module here
_MOST_PLAIN_WORDS = 3
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


class _Reader(Protocol):
    def units(self, source: str) -> Iterable[Unit]: ...

    def declared_encoding(self, source: str) -> str: ...


class Notes:
    """A file that can take notes. `encoding` is the one in which it will be saved."""

    def __init__(self, source: str, syntax: str, encoding: str = "utf-8") -> None:
        if syntax not in SYNTAXES:
            raise InputError("only PO, XLIFF and JSON strings take notes; for a document, try simplify --gloss")
        reader = cast(_Reader, import_module(f"{__package__}.{syntax}"))
        self._source, self._units = source, unit.listed(reader.units(source))
        self._is_unicode = _is_unicode(encoding) and _is_unicode(reader.declared_encoding(source))
        if syntax == "json" and self._units and not any(it.with_notes for it in self._units):
            raise InputError(
                'its strings have no place for notes, as those of the form {"key": {"message": …}} do; '
                "check --json lists the idioms by key"
            )

    def written(self, findings: Iterable[Finding]) -> tuple[Rewrite, int, list[Finding]]:
        """The file with a note for each idiom of a string, the count of notes, and the findings with no place for one.

        An earlier note of ours that no longer applies is taken out.
        """
        pending = sorted(findings, key=lambda finding: -finding.idiom.start)
        edits, count, left = [], 0, []
        for entry in self._units:
            end = max((text[-1].end for text in entry.texts if text), default=0)
            own = []
            while pending and pending[-1].idiom.start < end:
                own.append(pending.pop())
            is_broken = NOTE_END in unit.NOTE.sub("", entry.remarks)  # then others' words could pass for ours
            if is_broken or not entry.with_notes:
                left += own
                continue
            notes = list(dict.fromkeys(self._note(finding.idiom) for finding in own))
            count += len(notes)
            for start, stop, new in entry.with_notes(notes):
                if new or start < stop:
                    edits.append(Edit(start, stop, self._source[start:stop], new, None, 1.0))
        return Rewrite(self._source, apply(self._source, edits), tuple(edits)), count, left

    def _note(self, idiom: Occurrence) -> str:
        register = "" if idiom.register == "neutral" else f" ({idiom.register})"
        plain = ", ".join(idiom.substitutes[:_MOST_PLAIN_WORDS])
        words = f'{idiom.idiom}"{register}: {idiom.definition.rstrip(".")}.'
        words += f" In plain words: {plain}." if plain else ""
        words = visible(" ".join(words.split())).replace("\ufffe", "").replace("\uffff", "")
        if not self._is_unicode:
            words = unicodedata.normalize("NFKD", words.translate(_STRAIGHT))
            words = "".join(it for it in words if not unicodedata.combining(it)).encode("ascii", "replace").decode()
        words = words.replace(NOTE_START, NOTE_START.lower()).replace("idiomsmith", "Idiomsmith")  # no second mark
        return f"{NOTE_START}{' '.join(words.split())} {NOTE_END}"


def _is_unicode(encoding: str) -> bool:
    try:
        return codecs.lookup(encoding).name.startswith("utf")
    except LookupError:
        return False

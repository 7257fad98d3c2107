"""JSON string files: every string that is a value, or in Chrome's and FormatJS's layout only the messages.

Those two have a `description` for translators, and a note is added to it.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from idiomsmith.formats.passage import Passage, Splice
from idiomsmith.formats.strings import jsontree, unit
from idiomsmith.formats.strings.jsontree import Value
from idiomsmith.formats.strings.unit import Unit

_MESSAGE = ("message", "defaultMessage")
_BESIDE = {"description", "placeholders", "id", "meaning", "context", "comment", "note", "notes", "hash", "file"}
_NOTE = re.compile(rf" ?{unit.NOTE.pattern}", re.DOTALL)
Spell = Callable[[str], str]


def read(source: str) -> Iterator[Passage]:
    """The prose of the source strings."""
    return unit.passages(units(source))


def declared_encoding(_source: str) -> str:
    """JSON's own."""
    return "utf-8"


def units(source: str) -> Iterator[Unit]:
    """A key is the path to a string, as in `menu.items[0]`."""
    if not (root := jsontree.parse(source)):
        return
    spell = partial(_spelt, source.isascii())
    # One object that has a `message` may be a group of strings, such as a dialog's, so the whole file decides.
    if sum(map(_is_only_a_message, root.children)) <= len(root.children) / 2:
        yield from _strings(root, "", spell)
        return
    for key, entry in _children(root, ""):
        if message := _message(entry):
            yield _described(key, entry, message, spell)
        else:
            yield from _strings(entry, key, spell)


def _spelt(only_ascii: bool, words: str) -> str:
    """A file that is all ASCII stays so."""
    return json.dumps(words, ensure_ascii=only_ascii)[1:-1]


def _children(value: Value, key: str) -> Iterator[tuple[str, Value]]:
    for number, child in enumerate(value.children):
        step = f"[{number}]" if not child.name else f".{child.name.text}" if key else child.name.text
        yield unit.shortened(key + step), child


def _strings(value: Value, key: str, spell: Spell) -> Iterator[Unit]:
    if value.is_string:
        yield Unit(key, [value.pieces()], escape=spell)
    for path, child in _children(value, key):
        yield from _strings(child, path, spell)


def _message(entry: Value) -> Value | None:
    members = entry.members()
    return next((members[name] for name in _MESSAGE if name in members and members[name].is_string), None)


def _is_only_a_message(entry: Value) -> bool:
    texts = {name for name, value in entry.members().items() if value.is_string or value.children}
    return _message(entry) is not None and texts <= {*_MESSAGE, *_BESIDE}


def _described(key: str, entry: Value, message: Value, spell: Spell) -> Unit:
    members = entry.members()
    if not entry.name and "id" in members and members["id"].is_string:  # FormatJS also writes a list
        key = members["id"].text
    description = members.get("description")
    if description and not description.is_string:
        return Unit(key, [message.pieces()], escape=spell)
    noting = partial(_renewed, description, spell) if description else partial(_added, message, spell)
    return Unit(key, [message.pieces()], description.text if description else "", noting, spell)


def _added(message: Value, spell: Spell, notes: Sequence[str]) -> list[Splice]:
    assert message.name is not None
    source = message.source
    colon = ": " if source[message.start - 1].isspace() else ":"
    space = unit.space_before(source, message.name.start) or colon[1:]
    member = f',{space}"description"{colon}"{spell(" ".join(notes))}"'
    return [Splice(message.end, message.end, member)] if notes else []


def _renewed(description: Value, spell: Spell, notes: Sequence[str]) -> list[Splice]:
    """The notes go after the developer's words, which keep their bytes."""
    if unit.own_notes(description.text) == list(notes):
        return []
    prose, end = Passage(description.pieces()), description.end - 1
    removals = [Splice(*prose.locate(*note.span()), "") for note in _NOTE.finditer(prose.text)]
    space = " " if notes and _NOTE.sub("", prose.text) else ""
    return [*removals, Splice(end, end, space + spell(" ".join(notes)))]

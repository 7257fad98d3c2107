"""Reading a lexicon file, and checking it against the schema."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli

from idiomsmith.errors import IdiomsmithError, LexiconError
from idiomsmith.lexicon.entries import (
    EXAMPLE,
    FREQUENCIES,
    KINDS,
    LEVELS,
    LITERAL,
    REGISTERS,
    ROLES,
    Entry,
    Sense,
    unmarked,
)
from idiomsmith.lexicon.patterns import SLOTS, check_pattern
from idiomsmith.text import grammar
from idiomsmith.text.checksums import first_sense_id
from idiomsmith.text.decoding import read_file
from idiomsmith.text.inflection import can_be

FORMAT = 2


def read_entries(path: Path, own: bool) -> list[Entry]:
    """The entries of a lexicon file. `own` says that it is a user's."""
    entries = []
    for entry in each_entry(path, own):
        if isinstance(entry, LexiconError):
            raise entry
        entries.append(entry)
    return entries


def each_entry(path: Path, own: bool) -> Iterator[Entry | LexiconError]:
    """Each entry, or its fault. A fault of the whole file is raised."""
    try:
        document = tomli.loads(read_file(path).text)
    except IdiomsmithError as error:
        raise LexiconError(str(error)) from error
    except tomli.TOMLDecodeError as error:
        raise LexiconError(f"{path} is not valid TOML ({error}); docs/lexicon.md shows the format") from error
    except RecursionError as error:
        raise LexiconError(f"{path} is nested too deeply; docs/lexicon.md shows the format") from error
    if document.get("format", FORMAT) not in range(1, FORMAT + 1):
        raise LexiconError(
            f"{path} has format {document['format']}, and this release reads up to {FORMAT}; upgrade idiomsmith"
        )
    try:
        _check_keys(document, "format", "idiom")
        tables = _tables(document, "idiom", "[[idiom]]")
    except ValueError as error:
        raise LexiconError(f"{path}, top level: {error}") from error
    for number, table in enumerate(tables, 1):
        try:
            yield _entry(table, own)
        except ValueError as error:
            yield LexiconError(f"{path}, entry {number} ({table.get('headword', 'no headword')!r}): {error}")


def _entry(table: dict[str, Any], own: bool) -> Entry:
    _check_keys(table, "headword", "variants", "role", "level", "frequency", "kind", "formerly", "literal", "sense")
    patterns = (_string(table, "headword"), *_strings(table, "variants"))
    if re.search(r"[/()]", patterns[0]):
        raise ValueError("a headword has no / or brackets; put the alternatives under `variants`")
    for pattern in patterns:
        check_pattern(pattern)
    senses = tuple(_sense(it, unmarked(patterns[0])) for it in _tables(table, "sense", "[[idiom.sense]]"))
    role = _choice(table, "role", ROLES) if "role" in table else _guess_role(patterns[0], senses)
    if role == "verb" and own:
        patterns = _as_verbs(patterns)
        senses = tuple(replace(sense, substitutes=_as_verbs(sense.substitutes)) for sense in senses)
    return Entry(
        patterns,
        senses,
        role,
        _choice(table, "level", LEVELS),
        _choice(table, "frequency", FREQUENCIES),
        _marked(table, "literal", LITERAL, "[the words]"),
        own,
        _strings(table, "formerly"),
        _choice(table, "kind", KINDS) if "kind" in table else _guess_kind(patterns[0], role),
    )


def _sense(table: dict[str, Any], headword: str) -> Sense:
    _check_keys(
        table,
        "id",
        "formerly",
        "definition",
        "term",
        "level",
        "register",
        "substitutes",
        "with_preposition",
        "examples",
    )
    if not isinstance(term := table.get("term", False), bool):
        raise ValueError("write `term = true` or `term = false`, without quotes")
    prepositions = table.get("with_preposition", {})
    if not isinstance(prepositions, dict):
        raise ValueError('write `with_preposition.to = ["…"]`')
    if not ((substitutes := _strings(table, "substitutes")) or term):
        raise ValueError('a sense needs `substitutes = ["…"]`')
    return Sense(
        _string(table, "definition"),
        substitutes,
        _choice(table, "register", REGISTERS),
        _marked(table, "examples", *((LITERAL, "[the term]") if term else (EXAMPLE, "[idiom|plain words]"))),
        {word: _strings(prepositions, word) for word in prepositions},
        _string(table, "id") if "id" in table else first_sense_id(headword, _string(table, "definition")),
        _strings(table, "formerly"),
        term,
        _choice(table, "level", LEVELS) if "level" in table else None,
    )


def _as_verbs(phrases: tuple[str, ...]) -> tuple[str, ...]:
    """People write `To go home` for `go home`."""
    bare = (re.sub(r"(?i)^to (?=\S)", "", phrase) for phrase in phrases)
    return tuple(phrase[0].lower() + phrase[1:] for phrase in bare)


def _guess_role(headword: str, senses: tuple[Sense, ...]) -> str:
    def opens_with_verb(phrase: str) -> bool:
        first = next((word for word in phrase.lower().split() if not grammar.is_adverb(word)), "")
        return first == "be" or can_be("verb", first)

    if headword.split()[0].lower() in grammar.ARTICLES:
        return "noun"
    head, *substitutes = _as_verbs((headword, *senses[0].substitutes))
    is_verb = opens_with_verb(head) and (not substitutes or any(map(opens_with_verb, substitutes)))
    return "verb" if is_verb else "modifier"


def _guess_kind(headword: str, role: str) -> str:
    own = [word for word in unmarked(headword).lower().split() if word not in SLOTS]
    if len([word for word in own if word not in grammar.ARTICLES]) == 1:
        return "word"
    if role == "verb" and own[:1] != ["be"] and (grammar.PARTICLES | grammar.PREPOSITIONS).issuperset(own[1:]):
        return "phrasal verb"
    return "saying" if role == "clause" else "idiom"


def _check_keys(table: dict[str, Any], *known: str) -> None:
    for key in table:
        if key not in known:
            near = difflib.get_close_matches(key, known, n=1)
            raise ValueError(f"unknown key `{key}`; use {f'`{near[0]}`' if near else ', '.join(known)}")


def _tables(table: dict[str, Any], key: str, header: str) -> list[dict[str, Any]]:
    value = table.get(key)
    if not (value and isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise ValueError(f"add at least one {header} table")
    return value


def _string(table: dict[str, Any], key: str) -> str:
    value = table.get(key)
    if not (isinstance(value, str) and value.strip()):
        raise ValueError(f'add `{key} = "…"`')
    return " ".join(value.replace("’", "'").split())


def _strings(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if not (isinstance(value, list) and all(isinstance(item, str) and item.strip(" ~=") for item in value)):
        raise ValueError(f'`{key}` must be a list of texts, as in ["…", "…"]')
    return tuple(" ".join(item.replace("’", "'").split()) for item in value)


def _marked(table: dict[str, Any], key: str, shape: re.Pattern[str], mark: str) -> tuple[str, ...]:
    sentences = _strings(table, key)
    if not all(map(shape.fullmatch, sentences)):
        raise ValueError(f"each sentence of `{key}` must mark one span as {mark}")
    return sentences


def _choice(table: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    value = table.get(key, choices[0])
    if value not in choices:
        raise ValueError(f"`{key}` is {value!r}; use one of {', '.join(choices)}")
    return str(value)

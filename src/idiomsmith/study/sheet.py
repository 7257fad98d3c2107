"""The sheet: one HTML file that needs nothing else, and prints well."""

from pathlib import Path
from string import ascii_lowercase

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from idiomsmith.lexicon.lexicon import key
from idiomsmith.study.exercises import exercises
from idiomsmith.study.lesson import Lesson
from idiomsmith.text import grammar


def write(lesson: Lesson, seed: int) -> bytes:
    """The texts with their glosses, a glossary, exercises and answers."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    gaps, matchings = exercises(lesson, seed)
    glossary = sorted(lesson.items, key=lambda item: _filed_under(item.entry.headword))
    sheet = templates.get_template("sheet.html")
    return sheet.render(
        lesson=lesson, glossary=glossary, gaps=gaps, matchings=matchings, letters=ascii_lowercase
    ).encode()


def _filed_under(headword: str) -> str:
    first, _, rest = key(headword).partition(" ")
    return rest if first in grammar.ARTICLES else f"{first} {rest}"

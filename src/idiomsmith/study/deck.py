"""The idioms as an Anki deck."""

import html
import io
import itertools
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing

import genanki

from idiomsmith.errors import InputError
from idiomsmith.study.lesson import Item, Lesson
from idiomsmith.study.prose import printable

# Anki knows a note type by its number, and updates notes only while the fields are the same: new fields need a new one.
_NOTE_TYPE = genanki.Model(
    1_739_204_861,
    "idiomsmith 1",
    fields=[{"name": name} for name in ("Sentence", "Idiom", "Meaning", "Plain words", "Example", "Source")],
    sort_field_index=1,
    templates=[
        {
            "name": "Meaning",
            "qfmt": "<p>{{Sentence}}</p><small>What do the marked words mean?</small>",
            "afmt": (
                '<p>{{Sentence}}</p><hr id="answer"><p><b>{{Idiom}}</b><br>{{Meaning}}</p>'
                "<p>In plain words: {{Plain words}}</p><p><i>{{Example}}</i></p><small>{{Source}}</small>"
            ),
        }
    ],
    css=".card { font: 22px/1.5 Georgia, serif; text-align: center; } mark { background: #fdecb8; color: #111; }",
)
# Anki reads `[sound:…]`, `[latex]`, `{{c1::…}}` and `\(…\)` in a field, and MathJax finds the last behind entities too.
_INERT = str.maketrans({"[": "<span>&#91;</span>", "{": "&#123;", "\\": "<span>&#92;</span>"})


def write(lesson: Lesson, _seed: int) -> bytes:
    """A card for each idiom that may be practised."""
    if not lesson.drilled:
        raise InputError("every idiom found is vulgar or offensive, so the deck would be empty; write a glossary")
    deck = genanki.Deck(2**30 + zlib.crc32(lesson.title.encode()), f"Idioms::{lesson.title}")
    for item in lesson.drilled:
        deck.add_note(_note(item))
    now, package = time.time(), io.BytesIO()
    # genanki's own `write_to_file` would leave a copy of the sentences in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as files:
        genanki.Package(deck).write_to_db(database.cursor(), now, itertools.count(int(now * 1000)))
        database.commit()
        files.writestr("collection.anki2", database.serialize())
        files.writestr("media", "{}")
    return package.getvalue()


def _note(item: Item) -> genanki.Note:
    """Its identity is the idiom in that sentence, so that a second import updates it."""
    sentence, sense = item.sentence, item.sense
    marked = f"{_field(sentence.left)}<mark>{_field(sentence.phrase)}</mark>{_field(sentence.right)}"
    others = (item.entry.headword, sense.definition, ", ".join(sense.plain_words), item.example, item.source)
    return genanki.Note(
        _NOTE_TYPE,
        [marked, *map(_field, others)],
        tags=["idiom", sense.register],
        guid=genanki.guid_for("idiomsmith", item.entry.headword, sentence.left, sentence.right),
        due=item.number,
    )


def _field(text: str) -> str:
    return html.escape(printable(text)).translate(_INERT)

"""The glossary as CSV."""

import csv
import io

from idiomsmith.study.lesson import Lesson
from idiomsmith.tables.formulas import as_text

_COLUMNS = ("idiom", "sentence", "meaning", "plain words", "register", "example", "source")


def write(lesson: Lesson, _seed: int) -> bytes:
    """A row for each idiom. Excel reads UTF-8 only behind a byte-order mark."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for item in lesson.items:
        sense = item.sense
        meaning = (sense.definition, "; ".join(sense.plain_words), sense.register)
        cells = (item.entry.headword, item.sentence.text, *meaning, item.example, item.source)
        writer.writerow(as_text(cell, old="") for cell in cells)
    return table.getvalue().encode("utf-8-sig")

"""Matching filled sheets to the key. A row is known by its id alone, whatever its file or its place."""

import logging
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics.base import Array
from idiomsmith.lab.metrics.items import clean
from idiomsmith.lab.rating import returns
from idiomsmith.lab.rating.key import Key
from idiomsmith.lab.rating.protocol import Criterion
from idiomsmith.lab.rating.sheets import texts
from idiomsmith.lab.rating.versioned import FORMAT, NEWER

logger = logging.getLogger("idiomsmith")
_NUMBER = re.compile(r"\+?[0-9]+(?:[.,][0-9]*)?(?:e[+-]?[0-9]+)?")
_UNRATED = ("", "-", "–", "—", "na", "n/a")
_VERSION = re.compile(r"v([0-9]{1,4})-[a-z]+")
_AS_TEXT = re.compile(r'^["\'‘’]|^="|"$')  # the ways to make a spreadsheet keep a cell as text


def read_ratings(key: Key, paths: Iterable[Path]) -> Array:
    """(units, raters, criteria), with NaN where nothing was rated."""
    criteria = key.protocol.criteria
    places = {unit.ids[rater]: (u, r) for u, unit in enumerate(key.units) for r, rater in enumerate(key.raters)}
    outputs = [_letters(texts(key, unit)["output"]) for unit in key.units]
    ratings = np.full((len(key.units), len(key.raters), len(criteria)), np.nan)
    origins: dict[tuple[int, int, int], str] = {}
    for path in returns.sheet_files(paths):
        edited = []
        for place, row in returns.rows(path, [criterion.column for criterion in criteria]):
            row_id = _bare(row["id"])
            if row_id not in places:
                if _VERSION.fullmatch(row_id) or any(_bare(row[criterion.column]) for criterion in criteria):
                    raise InputError(f"{place}: {_unknown(row_id)}")
                continue  # a note under the table
            unit, rater = places[row_id]
            if (output := _letters(row["output"])) and output != outputs[unit]:
                if output in outputs:
                    raise InputError(f"{place}: the output is another row's; undo the sort, and sort whole rows")
                edited.append(place)
            for at, criterion in enumerate(criteria):
                if (score := _score(row[criterion.column], criterion, place)) is None:
                    continue
                cell = (unit, rater, at)
                if cell in origins and ratings[cell] != score:
                    raise InputError(
                        f"{place}: {key.raters[rater]}'s {criterion.name} is {score}, but {ratings[cell]:.0f} in "
                        f"{origins[cell]}; keep one version of each rater's sheet"
                    )
                ratings[cell], origins[cell] = score, place
        if edited:
            more = f" (and {len(edited) - 1} more)" if edited[1:] else ""
            logger.warning("%s%s: the output was edited; its ratings count for the original", edited[0], more)
    if not origins:
        raise InputError("the sheets hold no ratings; name the filled ones that the raters sent back")
    return ratings


def _unknown(row_id: str) -> str:
    if (found := _VERSION.fullmatch(row_id)) and int(found[1]) > FORMAT:
        return f"the sheet {NEWER}"
    if found:
        return f"the id {row_id!r} is not in the key; give the key that was made with this sheet, or restore the id"
    return (
        f"the row has ratings, but its id is {repr(row_id) if row_id else 'empty'}; restore the id, or delete the row"
    )


def _score(cell: str, criterion: Criterion, place: str) -> int | None:
    if (text := _bare(cell)) in _UNRATED:
        return None
    if _NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))) in range(1, criterion.top + 1):
        return int(number)
    raise InputError(
        f"{place}: {criterion.name} is {cell[:40]!r}; write a whole number from 1 to {criterion.top}, or leave it empty"
    )


def _bare(cell: str) -> str:
    return _AS_TEXT.sub("", clean(unicodedata.normalize("NFKC", cell))).strip().casefold()


def _letters(text: str) -> str:
    """What is left of a sentence after any encoding, quoting or apostrophe that a spreadsheet gives or takes."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFC", text).lower())

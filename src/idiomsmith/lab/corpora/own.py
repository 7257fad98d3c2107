"""A user's own pairs, in CSV, TSV or JSON Lines, as a corpus to train and evaluate on."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from idiomsmith.lab.corpora import splits
from idiomsmith.lab.corpora.parallel import read_pairs
from idiomsmith.lab.corpora.records import Pair, Split
from idiomsmith.tables.rows import SUFFIXES
from idiomsmith.text import marks

_TENTHS: dict[int, Split] = {0: "dev", 1: "test"}
_MARKED = re.compile(f"{marks.PHRASE}|{marks.VERB}", re.IGNORECASE)


def locate(corpus: str, data: Path) -> Path | None:
    """The file that a recipe's `corpus` names: from the working folder, or else under `data`. None for a name."""
    path = Path(corpus)
    if path.suffix.lower() not in SUFFIXES:
        return None
    return data / path if not path.exists() and (data / path).exists() else path


def pairs(path: Path, split: Split, task: str, renamed: Mapping[str, str]) -> list[Pair]:
    """Where no row names a split, a tenth of the sentences are dev and a tenth test, by their checksum."""
    rows = [pair.rewritten(_unmarked) for pair in read_pairs(path, renamed, task)]
    division = splits.of_column(rows, path).get("own") or [_by_checksum(pair) for pair in rows]
    return splits.select(rows, division, split)


def _by_checksum(pair: Pair) -> Split:
    return _TENTHS.get(zlib.crc32(pair.context.text.encode()) % 10, "train")


def _unmarked(sentence: str) -> str:
    return " ".join(_MARKED.sub(lambda mark: (mark["phrase"] or mark["verb"] or "").strip(), sentence).split())

"""PIE (Zhou, Gong and Bhat 2021): sentences with an idiom, each beside a literal twin."""

import logging
from pathlib import Path

from idiomsmith.errors import InputError, TrainingError
from idiomsmith.lab.corpora import splits
from idiomsmith.lab.corpora.examples import Linked, link
from idiomsmith.lab.corpora.parallel import read_pairs
from idiomsmith.lab.corpora.records import Pair, Split, detokenise

logger = logging.getLogger("idiomsmith")
FILE = "pie/data_cleaned.csv"
SPLIT_FILE = Path(__file__).with_name("pie_split.json")


def locate(data: Path) -> Path:
    """The corpus's file under `data`."""
    if not (path := data / FILE).is_file():
        raise InputError(f"there is no {path}; run `idiomsmith data fetch pie`, or give --data the folder with pie/")
    return path


def pairs(data: Path, split: Split) -> list[Pair]:
    """Spans come from aligning the two sentences, because the released BIO labels are unreliable.

    A `pie/split.json` beside the corpus overrides the authors' split.
    """
    try:
        rows, listed = read_pairs(locate(data)), _split_lists(data)
    except InputError as error:
        raise TrainingError(str(error)) from error
    chosen = splits.select(rows, splits.of_list(listed.get("own", listed["authors"]), len(rows)), split)
    return [pair.rewritten(lambda sentence: detokenise(sentence).text) for pair in chosen]


def linked(data: Path, split: Split) -> list[Linked]:
    """The pairs whose idiom the lexicon has."""
    return [example for pair in pairs(data, split) if (example := link(pair))]


def divisions(data: Path, size: int) -> dict[str, splits.Division]:
    """The authors' split, and the one in `pie/split.json` where that differs. Training would use the latter."""
    listed = _split_lists(data)
    for name, parts in listed.items():
        if max(parts, default=0) >= size:
            logger.warning("the split %r lists rows beyond this file's %d; is it the whole of PIE?", name, size)
    return {name: splits.of_list(parts, size) for name, parts in listed.items()}


def _split_lists(data: Path) -> dict[str, dict[int, Split]]:
    lists, own = {"authors": splits.read_list(SPLIT_FILE)}, data / "pie/split.json"
    if own.exists() and (listed := splits.read_list(own)) != lists["authors"]:
        lists["own"] = listed
    return lists

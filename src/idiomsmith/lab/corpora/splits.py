"""Ways to divide a parallel corpus. A division names each row's part."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora import pie
from idiomsmith.lab.corpora.parallel import Twin
from idiomsmith.lab.corpora.records import Split
from idiomsmith.text.tokens import words

logger = logging.getLogger("idiomsmith")
PARTS: tuple[Split, ...] = ("train", "dev", "test")
HELD_OUT = PARTS[1:]
HELD_OUT_SHARE = 0.16  # of the pairs, for each of dev and test, as in the paper
_SPELLINGS: dict[str, Split] = {"training": "train", "development": "dev", "val": "dev", "validation": "dev"}
Division = list[Split]


def of_pie(data: Path, size: int) -> dict[str, Division]:
    """The authors' split, and the one in `pie/split.json` where that differs. Training would use the latter."""
    authors, own = _listed(pie.SPLIT_FILE), data / "pie/split.json"
    lists = {"authors": authors}
    if own.exists() and (listed := _listed(own)) != authors:
        lists["own"] = listed
    for name, parts in lists.items():
        if max(parts, default=0) >= size:
            logger.warning("the split %r lists rows beyond this file's %d; is it the whole of PIE?", name, size)
    return {name: [parts.get(row, "train") for row in range(size)] for name, parts in lists.items()}


def _listed(path: Path) -> dict[int, Split]:
    try:
        listed = json.loads(path.read_bytes())
        parts = {row: part for part in HELD_OUT for row in listed[part]}
        if not all(type(row) is int and row >= 0 for row in parts):
            raise ValueError("not a row number")
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f'{path} is not {{"dev": [rows], "test": [rows]}}; mend it, or remove it') from error
    if both := set(listed["dev"]) & set(listed["test"]):
        raise InputError(f"{path} has row {min(both)} in both dev and test; remove it from one")
    return parts


def to_json(division: Division) -> str:
    """The format of `pie/split.json`: rows counted from 0."""
    return json.dumps({part: [row for row, it in enumerate(division) if it == part] for part in HELD_OUT})


def of_column(twins: Sequence[Twin], path: Path) -> dict[str, Division]:
    """The split that the table itself gives, if any. An empty cell means training."""
    names: dict[str, Split] = {"": "train", **{part: part for part in PARTS}, **_SPELLINGS}
    if odd := next((twin for twin in twins if twin.split not in names), None):
        raise InputError(f"{path}, line {odd.line}: there is no split {odd.split!r}; write train, dev or test")
    return {"own": [names[twin.split] for twin in twins]} if any(twin.split for twin in twins) else {}


def unseen(twins: Sequence[Twin], seed: int) -> Division | None:
    """Whole groups of idioms go to test, then dev. None unless all rows name an idiom and there are three groups."""
    if not all(twin.idiom for twin in twins):
        return None
    groups = _groups(twins)
    if len(groups) < len(PARTS):
        return None
    # A hash, unlike `random.shuffle`, gives one order in every Python version and for every order of the rows.
    groups.sort(key=lambda rows: hashlib.sha256(f"{seed} {min(twins[row].idiom for row in rows)}".encode()).digest())
    division: Division = ["train"] * len(twins)
    for part in reversed(HELD_OUT):
        room = round(HELD_OUT_SHARE * len(twins))
        chosen: list[int] = []
        for rows in groups[:]:
            if len(rows) <= room and len(groups) > PARTS.index(part):  # leaves a group for each remaining part
                groups.remove(rows)
                room, chosen = room - len(rows), chosen + rows
        if not chosen:
            groups.remove(chosen := min(groups, key=len))
        for row in chosen:
            division[row] = part
    return division


def _groups(twins: Sequence[Twin]) -> list[list[int]]:
    """Rows by idiom. Two idioms are joined if they share a sentence, or one's headword stands in the other's rows."""
    leader = {twin.idiom: twin.idiom for twin in twins}

    def find(idiom: str) -> str:
        while leader[idiom] != idiom:
            leader[idiom] = leader[leader[idiom]]
            idiom = leader[idiom]
        return idiom

    headwords = {tuple(words(idiom)): idiom for idiom in leader}
    sizes = {len(headword) for headword in headwords}
    sentences: dict[tuple[str, ...], str] = {}
    for twin in twins:
        texts = [tuple(words(" ".join(side))) for side in twin.words.values()]
        linked = {sentences.setdefault(text, twin.idiom) for text in texts}
        for text in (*texts, tuple(words(twin.idiom))):
            runs = {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}
            linked.update(headwords[run] for run in runs & headwords.keys())
        for other in linked:
            leader[find(other)] = find(twin.idiom)
    groups = defaultdict(list)
    for row, twin in enumerate(twins):
        groups[find(twin.idiom)].append(row)
    return list(groups.values())

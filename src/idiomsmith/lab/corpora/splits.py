"""Ways to divide a parallel corpus. A division names each row's part."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.lab.corpora.records import SIDES, Pair, Split
from idiomsmith.text.tokens import words

PARTS: tuple[Split, ...] = ("train", "dev", "test")
HELD_OUT = PARTS[1:]
HELD_OUT_SHARE = 0.16  # of the pairs, for each of dev and test, as in the paper
_SPELLINGS: dict[str, Split] = {"training": "train", "development": "dev", "val": "dev", "validation": "dev"}
Division = list[Split]


def select(pairs: Sequence[Pair], division: Division, part: Split) -> list[Pair]:
    """The pairs that a division puts in one part."""
    return [pair for pair, its_part in zip(pairs, division, strict=True) if its_part == part]


def of_list(listed: Mapping[int, Split], size: int) -> Division:
    """Rows that are not listed are for training."""
    return [listed.get(row, "train") for row in range(size)]


def read_list(path: Path) -> dict[int, Split]:
    """The part of each held-out row, from a file that `to_json` wrote."""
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


def of_column(pairs: Sequence[Pair], path: Path) -> dict[str, Division]:
    """The split that the table itself gives, if any. An empty cell means training."""
    names: dict[str, Split] = {"": "train", **{part: part for part in PARTS}, **_SPELLINGS}
    if odd := next((pair for pair in pairs if pair.split not in names), None):
        raise InputError(f"{path}, line {odd.line}: there is no split {odd.split!r}; write train, dev or test")
    return {"own": [names[pair.split] for pair in pairs]} if any(pair.split for pair in pairs) else {}


def unseen(pairs: Sequence[Pair], seed: int) -> Division | None:
    """Whole groups of idioms go to test, then dev. None unless all rows name an idiom and there are three groups."""
    if not all(pair.headword for pair in pairs):
        return None
    groups = _groups(pairs)
    if len(groups) < len(PARTS):
        return None
    # A hash, unlike `random.shuffle`, gives one order in every Python version and for every order of the rows.
    groups.sort(key=lambda rows: hashlib.sha256(f"{seed} {min(pairs[row].headword for row in rows)}".encode()).digest())
    division: Division = ["train"] * len(pairs)
    for part in reversed(HELD_OUT):
        room = round(HELD_OUT_SHARE * len(pairs))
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


def _groups(pairs: Sequence[Pair]) -> list[list[int]]:
    """Rows by idiom. Two idioms are joined if they share a sentence, or one's headword stands in the other's rows."""
    leader = {pair.headword: pair.headword for pair in pairs}

    def find(idiom: str) -> str:
        while leader[idiom] != idiom:
            leader[idiom] = leader[leader[idiom]]
            idiom = leader[idiom]
        return idiom

    headwords = {tuple(words(idiom)): idiom for idiom in leader}
    sizes = {len(headword) for headword in headwords}
    sentences: dict[tuple[str, ...], str] = {}
    for pair in pairs:
        texts = [tuple(words(" ".join(pair.words(side)))) for side in SIDES]
        linked = {sentences.setdefault(text, pair.headword) for text in texts}
        for text in (*texts, tuple(words(pair.headword))):
            runs = {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}
            linked.update(headwords[run] for run in runs & headwords.keys())
        for other in linked:
            leader[find(other)] = find(pair.headword)
    groups = defaultdict(list)
    for row, pair in enumerate(pairs):
        groups[find(pair.headword)].append(row)
    return list(groups.values())

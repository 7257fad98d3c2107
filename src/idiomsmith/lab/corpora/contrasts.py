"""Model-written sentences that set one expression in unlike uses side by side, where running text has few.

A line marks each use with its verdict: `The [black box|term] was found, but the firm is [a black box|idiom].`
"""

import re

from idiomsmith.lab.corpora.examples import split_of
from idiomsmith.lab.corpora.labels import LABELS
from idiomsmith.lab.corpora.marks import FIGURATIVE
from idiomsmith.lab.corpora.records import Split, Use
from idiomsmith.text.context import Context

MARK = re.compile(r"\[([^\[\]|]+)\|(\w+)\]")


def uses(split: Split) -> list[Use]:
    """Each marked use. One line in twenty is dev."""
    paths = sorted((LABELS / "contrasts").glob("*.txt"))
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines() if split_of(line) == split]
    return [
        Use(Context(_bare(line[: it.start()]), it[1], _bare(line[it.end() :])), None, it[2] in FIGURATIVE)
        for line in lines
        for it in MARK.finditer(line)
    ]


def _bare(text: str) -> str:
    return MARK.sub(r"\1", text)

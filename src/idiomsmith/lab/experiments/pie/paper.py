"""What the paper printed."""

from functools import cache
from pathlib import Path
from typing import Any

from idiomsmith.lab.baselines.task import Direction
from idiomsmith.lab.recipe import read_toml

TABLES: dict[Direction, str] = {"s2i": "9", "i2s": "10"}
SUMMARY = "5"


@cache
def printed() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("paper.toml"))


def scores(direction: Direction) -> dict[str, dict[str, float]]:
    """By method, then by metric."""
    return {name: dict(zip(printed()["columns"], row, strict=True)) for name, row in printed()[direction].items()}

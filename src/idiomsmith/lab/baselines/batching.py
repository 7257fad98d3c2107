"""Running a model over many examples with little padding."""

from collections.abc import Callable, Sequence, Sized
from typing import TypeVar

Input = TypeVar("Input", bound=Sized)
Output = TypeVar("Output")


def by_length(
    run: Callable[[Sequence[Input]], Sequence[Output]], examples: Sequence[Input], size: int = 32
) -> list[Output]:
    """`run`'s results in the examples' order."""
    order = sorted(range(len(examples)), key=lambda row: len(examples[row]))
    results: dict[int, Output] = {}
    for at in range(0, len(order), size):
        rows = order[at : at + size]
        results.update(zip(rows, run([examples[row] for row in rows]), strict=True))
    return [results[row] for row in range(len(examples))]

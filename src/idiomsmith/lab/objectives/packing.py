"""Laying a batch out with little padding: several examples share a row, and masks keep them apart.

The batch keeps its examples, so a curriculum's order is untouched and the loss is that of the padded batch.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor

RELATIVE = ("t5",)  # these know only the distances between tokens
ABSOLUTE = ("bart",)  # these must be told where each example starts
PACKABLE = RELATIVE + ABSOLUTE
_BLOCKED = -1e9


def share_rows(lengths: Sequence[int], width: int) -> list[list[int]]:
    """The examples of each row. Rows come out about equally full, and about `width` long."""
    count = max(1, min(round(sum(lengths) / width), sum(lengths) // max(lengths)))
    rows: list[list[int]] = [[] for _ in range(count)]
    loads = [0] * count
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        emptiest = loads.index(min(loads))
        rows[emptiest].append(index)
        loads[emptiest] += lengths[index]
    return rows


def widest(rows: list[list[int]], sequences: Sequence[Sequence[int]]) -> int:
    return max(sum(len(sequences[index]) for index in row) for row in rows)


def lay_out(rows: list[list[int]], width: int, *layers: Sequence[Sequence[int]]) -> Tensor:
    """[2 + layers, rows, width]: each place's example (-1 for padding), its position in that, and the layers' ids."""
    grid = np.zeros((2 + len(layers), len(rows), width), dtype=np.int64)
    grid[0] = -1
    for number, row in enumerate(rows):
        at = 0
        for index in row:
            size = len(layers[0][index])
            grid[:, number, at : at + size] = [[index] * size, range(size), *(layer[index] for layer in layers)]
            at += size
    return torch.from_numpy(grid)


def masks(source: Tensor, target: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor, Tensor]:
    """From each place's example: additive masks for the encoder, the decoder, and attention across the two."""
    places = torch.arange(target.shape[1], device=target.device)
    allowed = (
        source[:, :, None] == source[:, None],
        (target[:, :, None] == target[:, None]) & (places[:, None] >= places),
        target[:, :, None] == source[:, None],
    )
    encoder, decoder, across = ((~it[:, None]).to(dtype) * _BLOCKED for it in allowed)
    return encoder, decoder, across


@contextmanager
def positions(stack: Any, places: Tensor) -> Iterator[None]:
    """While it lasts, an encoder or decoder with learnt positions takes them from `places`."""
    if stack.config.model_type not in ABSOLUTE:
        yield
        return

    def look_up(table: Any, *_: Any) -> Tensor:
        return torch.nn.functional.embedding(places + table.offset, table.weight)

    with stack.embed_positions.register_forward_hook(look_up):
        yield

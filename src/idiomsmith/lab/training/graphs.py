"""A forward and backward pass as a CUDA graph for each shape of input, so that a step is one launch."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

logger = logging.getLogger("idiomsmith")
_WARM_UPS = 2


class Graphs:
    def __init__(self, work: Callable[[Sequence[Tensor]], Tensor], device: torch.device) -> None:
        self.work, self.device = work, device
        self.failed = False
        self._recorded: dict[tuple[torch.Size, ...], tuple[list[Tensor], Callable[[], Tensor]]] = {}
        self._pool: Any = None  # shared: graphs never overlap, and each one's result is copied out at once

    def run(self, inputs: Sequence[Tensor]) -> Tensor | None:
        """`work(inputs)`, or None if it cannot be recorded."""
        shapes = tuple(tensor.shape for tensor in inputs)
        if shapes not in self._recorded:
            try:
                slots = [tensor.to(self.device, copy=True) for tensor in inputs]
                self._recorded[shapes] = slots, self.record(lambda: self.work(slots))
            except RuntimeError as error:
                logger.warning("no CUDA graph (%s); going on with the plain step", str(error).partition("\n")[0])
                self.failed, self._pool = True, None
                self._recorded.clear()
                return None
        known, replay = self._recorded[shapes]
        for slot, tensor in zip(known, inputs, strict=True):
            slot.copy_(tensor.pin_memory() if slot.is_cuda else tensor, non_blocking=True)
        return replay().clone()

    def record(self, work: Callable[[], Tensor]) -> Callable[[], Tensor]:
        with torch.cuda.device(self.device), torch.random.fork_rng([self.device]):
            self._warm_up(work)
            graph = torch.cuda.CUDAGraph()
            # The outer context restores the stream, which a failed capture leaves switched.
            with torch.cuda.stream(torch.cuda.current_stream()), torch.cuda.graph(graph, pool=self._pool):
                result = work()
        self._pool = graph.pool()

        def replay() -> Tensor:
            graph.replay()
            return result

        return replay

    def _warm_up(self, work: Callable[[], Tensor]) -> None:
        """The last pass raises if it waits on the device, which would otherwise break the capture midway."""
        side, mode = torch.cuda.Stream(), torch.cuda.get_sync_debug_mode()
        side.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(side):
                for _ in range(_WARM_UPS):
                    work()
                torch.cuda.set_sync_debug_mode("error")
                work()
        finally:
            torch.cuda.set_sync_debug_mode(mode)
            torch.cuda.current_stream().wait_stream(side)

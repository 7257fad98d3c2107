"""TensorBoard's view of a run. It is written from the position, so a resumed run leaves no doubled points."""

import io
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.folder import writing


class Board:
    """Writes in the caller's thread, so that a full disk is reported where it happens."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"events.out.tfevents.{time.time_ns()}"
        self.losses = self.lines = 0  # how many of each are written

    def update(self, position: Position) -> None:
        first = position.steps - len(position.losses) + self.losses + 1
        points = [("loss", step, loss) for step, loss in enumerate(position.losses[self.losses :], first)]
        for line in position.log[self.lines :]:
            points += [(tag, line.get("at", 0), value) for tag, value in _numbers(line) if tag not in ("at", "epoch")]
        records, fresh = io.BytesIO(), not self.path.exists()
        writer = RecordWriter(records)
        if fresh:
            writer.write(Event(wall_time=time.time(), file_version="brain.Event:2").SerializeToString())
        for tag, step, value in points:
            summary = Summary(value=[Summary.Value(tag=tag, simple_value=value)])
            writer.write(Event(wall_time=time.time(), step=step, summary=summary).SerializeToString())
        with writing(self.path):
            self.path.parent.mkdir(exist_ok=True)
            for earlier in self.path.parent.glob("events.out.tfevents.*") if fresh else ():
                earlier.unlink()
            with self.path.open("ab") as file:
                file.write(records.getvalue())
        self.losses, self.lines = len(position.losses), len(position.log)


def _numbers(facts: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in facts.items():
        if isinstance(value, Mapping):
            yield from _numbers(value, f"{prefix}{name}/")
        elif isinstance(value, int | float):
            yield prefix + name, value

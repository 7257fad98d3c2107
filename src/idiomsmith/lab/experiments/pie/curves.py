"""The loss of each model that a system trained, from the runs' logs."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from idiomsmith.lab.experiments.charts import Chart, Points, smoothed
from idiomsmith.lab.experiments.results import Finished


def loss_charts(finished: Sequence[Finished]) -> Iterator[Chart]:
    """One for each system, direction and stage, of its first seed."""
    firsts = {run.name: run for run in sorted(finished, key=lambda run: -run.seed)}
    for name, run in sorted(firsts.items()):
        direction, _, method = name.partition("/")
        for stage, facts in run.trainings().items():
            series = {"training": smoothed(facts["losses"]), **_dev_losses(facts["log"])}
            yield Chart(" ".join(filter(None, ["Loss of", method, stage, direction])), "step", "loss", series)


def _dev_losses(log: Sequence[dict[str, Any]]) -> dict[str, Points]:
    """After each epoch."""
    points = [(line["at"], fmean(line["dev_loss"].values())) for line in log if line.get("dev_loss")]
    return {"dev": points} if points else {}

"""Tables of results: means over seeds with intervals, beside the paper's figures and doing nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from idiomsmith.lab.experiments.results import Finished
from idiomsmith.lab.metrics.base import Metric
from idiomsmith.lab.metrics.bootstrap import Estimate, estimate
from idiomsmith.lab.training import outputs

NOT_RUN = "not run"
Runs = Sequence[Finished]  # one method's, one for each seed


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def estimates(systems: Sequence[Runs], name: str, metric: Metric, epoch: int | None = None) -> list[Estimate]:
    """Paired estimates, over resampled lines and seeds. With no epoch, each run's last is taken."""
    stored = [[outputs.statistics(run.folder, _epoch(run, epoch))[name] for run in runs] for runs in systems]
    return estimate(metric, stored)


def score_table(
    title: str,
    methods: Mapping[str, Runs],
    metrics: Mapping[str, Metric | None],
    paper: Mapping[str, Mapping[str, float]],
    epoch: int | None = None,
    note: str = "",
) -> Table:
    """A row for each method, in order; one with no runs is marked so. `paper` is by method, then by metric.

    A metric given as None is shown as a plain mean, and needs no saved statistics.
    """
    rows = []
    measured = {name: metric for name, metric in metrics.items() if metric}
    if first := next((runs[0] for runs in methods.values() if runs), None):
        nothing = outputs.scores(first.folder, None, measured)
        rows.append(["do nothing", "", *(f"{nothing[name]:.1f}" if name in nothing else "" for name in metrics)])
    for method, given in methods.items():
        runs = [run for run in given if _epoch(run, epoch) in run.metrics]
        cells = [_cell(runs, name, it, epoch, paper.get(method, {}).get(name)) for name, it in metrics.items()]
        rows.append([method, str(len(runs)) if runs else NOT_RUN, *cells])
    return Table(title, ["method", "seeds", *metrics], rows, note)


def difference(ours: Runs, theirs: Runs, name: str, metric: Metric, epoch: int | None = None) -> Estimate:
    first, second = estimates([ours, theirs], name, metric, epoch)
    return first - second


def gain_over_nothing(runs: Runs, name: str, metric: Metric) -> Estimate:
    """The last epoch's score less that of the unchanged input, paired over lines."""
    own = [outputs.statistics(run.folder, _epoch(run, None))[name] for run in runs]
    first, second = estimate(metric, [own, [outputs.statistics(runs[0].folder, None)[name]]])
    return first - second


def show_difference(gain: Estimate) -> str:
    return "{:+.1f} [{:+.1f}, {:+.1f}], p = {:.2g}".format(gain.score, *gain.interval, gain.p_value)


def _epoch(run: Finished, epoch: int | None) -> int:
    return max(run.metrics) if epoch is None else epoch


def _cell(runs: Runs, name: str, metric: Metric | None, epoch: int | None, printed: float | None) -> str:
    parts = []
    if runs := [run for run in runs if name in run.metrics[_epoch(run, epoch)]]:
        parts.append(f"{fmean(run.metrics[_epoch(run, epoch)][name] for run in runs):.{1 if metric else 2}f}")
        if metric:
            parts.append("[{:.1f}, {:.1f}]".format(*estimates([runs], name, metric, epoch)[0].interval))
    return " ".join(parts if printed is None else [*parts, f"(paper {printed:g})"])

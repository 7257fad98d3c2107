"""What the runs' logs show: loss curves, forgetting, and what each method cost and saw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from idiomsmith.lab.experiments.charts import Chart, Points, smoothed
from idiomsmith.lab.experiments.curriculum.forgetting import THIRDS
from idiomsmith.lab.experiments.curriculum.rows import CURVES
from idiomsmith.lab.experiments.report import Heading, Piece
from idiomsmith.lab.experiments.tables import Runs, Table


def charts(runs: Mapping[str, Runs], labels: Mapping[str, str]) -> Iterator[Piece]:
    for task in ("idioms", "metaphors"):
        if methods := {labels[f"{task}/{method}"]: own for method in CURVES if (own := runs[f"{task}/{method}"])}:
            yield Heading(f"Loss and forgetting on {task}")
            yield (
                "The report's charts show the training loss, and accuracy on thirds of a sample of training sentences, "
                "ranked anew when each epoch starts. A fall in the easy third during a sorted epoch is forgetting."
            )
            losses = {method: _losses(own) for method, own in methods.items()}
            yield Chart(f"Figure 2. Training loss on {task}", "step", "loss", losses)
            if any((easy := {method: _accuracy(own, THIRDS[0]) for method, own in methods.items()}).values()):
                yield Chart(f"Forgetting on {task}: the easy third", "epochs", "accuracy, %", easy)
            for method, own in methods.items():
                if any((series := {third: _accuracy(own, third) for third in THIRDS}).values()):
                    yield Chart(f"{method}: accuracy by difficulty on {task}", "epochs", "accuracy, %", series)


def costs(runs: Mapping[str, Runs], labels: Mapping[str, str]) -> Table:
    lines = []
    for name, own in runs.items():
        if own:
            facts = own[0].training()
            epochs = [line for line in facts["log"] if "left_out" in line]
            seen = (f"{100 * (1 - line['left_out'] / facts['examples']):.0f}" for line in epochs)
            agreement: dict[str, float] = next(
                (line["rank_agreement"] for line in facts["log"] if "rank_agreement" in line), {}
            )
            ranks = ", ".join(f"{value:.2f}" for value in agreement.values())
            hardware = "{device}, threads: {threads}".format(**facts["hardware"])
            if precision := facts["hardware"].get("precision"):
                hardware += f", {precision}"
            run, gradients = f"{name.partition('/')[0]}/{labels[name]}", f"{epochs[-1]['evaluated']:,}"
            lines.append([run, gradients, ", ".join(seen), ranks, f"{own[0].seconds:.0f}", hardware])
    header = ["run", "example gradients", "% of data seen, by epoch", "rank agreement", "seconds", "hardware"]
    note = (
        "For each run's first seed. Rank agreement is Spearman's correlation of the first difficulties with perplexity "
        "and with distance. Seconds include decoding, and count only a resumed run's last sitting."
    )
    return Table("Cost and coverage", header, lines, note)


def _losses(runs: Runs) -> Points:
    """The mean over seeds."""
    return smoothed([fmean(step) for step in zip(*(run.training()["losses"] for run in runs), strict=False)])


def _accuracy(runs: Runs, third: str) -> Points:
    points = defaultdict(list)
    for run in runs:
        for line in run.training()["log"]:
            if "through" in line:
                points[line["epoch"], round(line["through"], 2)].append(line["accuracy"][third])
    return [(epoch - 1 + through, fmean(values)) for (epoch, through), values in sorted(points.items())]

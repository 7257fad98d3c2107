"""`idiomsmith reproduce`: one command for each paper, all with the same flags."""

import pkgutil
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from idiomsmith.cli.extras import require
from idiomsmith.errors import InputError

app = Typer(help="Run a paper's experiments, and write their results and a report.", rich_markup_mode=None)


def _add(name: str, experiment: str, summary: str) -> None:
    """`experiment` names an `Experiment`, which is imported only when its command runs."""

    @app.command(name, help=f"{summary} Run the same command again to resume.")
    def command(
        scale: Annotated[str, Option(help="smoke, small, medium or paper.")] = "small",
        data: Annotated[
            Path | None, Option(metavar="DIR", help="The folder that holds the corpora. By default, data.")
        ] = None,
        out: Annotated[Path, Option(metavar="DIR", help="The folder for runs and results.")] = Path("runs") / name,
        table: Annotated[list[str] | None, Option(metavar="A,B", help="Only these tables.")] = None,
        method: Annotated[list[str] | None, Option(metavar="A,B", help="Only these methods.")] = None,
        seed: Annotated[list[str] | None, Option(metavar="N,M", help="These seeds, in place of the scale's.")] = None,
        settings: Annotated[Path | None, Option(metavar="FILE", help="TOML that changes the scale's settings.")] = None,
        change: Annotated[
            list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting. Repeatable.")
        ] = None,
        device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
        list_runs: Annotated[bool, Option("--list", help="Print the chosen runs, and run nothing.")] = False,
        markdown: Annotated[bool, Option("--markdown", help="Print the tables so far, and run nothing.")] = False,
        export: Annotated[
            Path | None, Option(metavar="DIR", help="Write results, tables and charts to commit, and run nothing.")
        ] = None,
    ) -> None:
        require("train", "torch", "transformers", "peft", "pydantic", "tensorboard", "sacrebleu", "rouge_score")
        from idiomsmith.lab.experiments import base as experiments
        from idiomsmith.lab.experiments.runner import Selection

        if odd := [it for it in _listed(seed) if not it.isdecimal()]:
            raise InputError(f"{odd[0]!r} is not a seed; give --seed whole numbers, as in 0,1,2")
        selection = Selection(_listed(table), _listed(method), [int(it) for it in _listed(seed)])
        request = experiments.Request(scale, data, out, selection, settings, change or [], device)
        chosen = pkgutil.resolve_name(experiment)(request)
        if list_runs:
            print(experiments.listing(chosen))
        elif markdown:
            print(experiments.markdown(chosen))
        elif export:
            print(experiments.export_to(chosen, export))
        else:
            print(experiments.reproduce(chosen))


def _listed(values: list[str] | None) -> list[str]:
    return list(dict.fromkeys(part for value in values or [] for part in value.replace(",", " ").split()))


_add(
    "curriculum",
    "idiomsmith.lab.experiments.curriculum.experiment:Curriculum",
    "Curriculum learning with RE-GEM, and its rivals.",
)
_add("pie", "idiomsmith.lab.experiments.pie.experiment:Pie", "The PIE paper's six baselines, in both directions.")

"""`idiomsmith train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from idiomsmith.cli.extras import require

logger = logging.getLogger("idiomsmith")


def train(
    recipe: Annotated[Path, Argument(help="A TOML recipe, such as recipes/detector.toml.")],
    data: Annotated[Path, Option(metavar="DIR", help="The folder that holds pie/, magpie/ and mermaid/.")] = Path(
        "data"
    ),
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run folder. By default, runs/ and the recipe's name.")
    ] = None,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
) -> None:
    """Train a model and export its folder. Run the same command again to resume."""
    require("train", "torch", "transformers", "peft", "pydantic", "tensorboard", "sacrebleu", "rouge_score")
    from idiomsmith.lab.recipe import read_recipe

    settings = read_recipe(recipe)  # before the slow imports, so that a mistake shows at once

    from rich.console import Console
    from rich.progress import Progress

    from idiomsmith.lab.training import run

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal, speed_estimate_period=300) as progress:
        bar = progress.add_task("training", total=1)
        losses: list[float] = []

        def on_step(done: float, loss: float) -> None:
            losses.append(loss)
            recent = sum(losses[-20:]) / len(losses[-20:])
            progress.update(bar, completed=done, description=f"loss {recent:.3f}")
            if not console.is_terminal and len(losses) % 20 == 0:
                logger.info("%.1f%% done, loss %.3f", 100 * done, recent)

        folder = run.train(settings, data, out or Path("runs") / recipe.stem, device, on_step)
        progress.update(bar, completed=1)
    print(folder)

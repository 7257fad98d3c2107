"""`idiomsmith lexicon`: starting a lexicon of your own, and checking it."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

from idiomsmith.cli import flags, render
from idiomsmith.cli.output import to_stdout
from idiomsmith.cli.projects import Projects
from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.text import context as text_context
from idiomsmith.text.controls import visible

logger = logging.getLogger("idiomsmith")
app = Typer(help="Draft a lexicon from your documents, or check one.", rich_markup_mode=None)


@app.command()
def draft(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files and folders, as for `check`.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="A new file to write.")] = None,
    min_uses: Annotated[int, Option(min=1, help="Leave out what is used less often.")] = 1,
    min_score: Annotated[float | None, Option(min=0, max=1, help="Leave out what scores lower.")] = None,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
) -> None:
    """Group the possibly figurative words that are in no lexicon into a lexicon file, for you to complete."""
    from idiomsmith.lexicon import drafting

    if output and output.is_file():
        raise InputError(f"{output} exists already, and may hold your work; name a new file")
    projects, unread = Projects(config, model, lexicon, device, context.obj), []

    def uses() -> Iterator[tuple[str, text_context.Context]]:
        for path in projects.files(paths):
            editor = projects.editor(path.parent)
            try:
                opened = projects.open(path, None, encoding)
                found = list(editor.check(opened.text, opened.syntax, level="all", discover=True, min_score=min_score))
            except InputError as error:
                unread.append(path)
                render.unread(path, error)
                continue
            for it in (finding for finding in found if finding.idiom.idiom is None):
                around = text_context.Context.around(opened.text, it.idiom.start, it.idiom.end)
                yield f"{path.as_posix()}:{it.line}", text_context.Context(around.left, it.words, around.right)

    drafted = drafting.draft(uses(), min_uses)
    if output:
        with replacing(output) as file:
            file.write(drafted.encode())
    else:
        to_stdout(drafted)
    raise Exit(2 if unread else 0)


@app.command()
def check(files: Annotated[list[Path], Argument(metavar="FILE...", help="Lexicon files.")]) -> None:
    """List every fault of a lexicon file. Exits with 1 if there are any."""
    from idiomsmith.lexicon import checking

    found = 0
    for path in files:
        faults, notes, count = checking.check(path)
        found += len(faults)
        for line in (*faults, *notes):
            print(visible(line))
        logger.info("%s: %s, %s", path, render.counted(count, "entry", "entries"), render.counted(len(faults), "fault"))
    raise Exit(1 if found else 0)

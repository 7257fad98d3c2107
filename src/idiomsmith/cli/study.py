"""`idiomsmith study`: a sheet, a glossary or a deck from documents."""

import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from idiomsmith.cli import flags, render
from idiomsmith.cli.extras import require
from idiomsmith.cli.projects import STDIN, Projects
from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.study.kinds import KINDS
from idiomsmith.verbs.options import FindOptions

logger = logging.getLogger("idiomsmith")


def add_to(app: Typer) -> None:
    """Register the command."""
    app.command("study")(flags.with_options(_study, FindOptions, without=("all", "top", "discover")))


def _study(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="Documents and folders; - is standard input.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="OUT", help="A sheet (.html), a glossary (.csv) or an Anki deck (.apkg)."),
    ],
    seed: Annotated[int, Option(help="Another number gives other exercises.")] = 0,
    title: Annotated[str | None, Option(help="The sheet's or the deck's title. By default, a file's name.")] = None,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    """Make study material from the idioms of documents: a sheet with exercises, a glossary or an Anki deck."""
    suffix = output.suffix.lower()
    if suffix not in KINDS:
        raise InputError(f"cannot tell what to write to {output}; end its name in one of {', '.join(KINDS)}")
    if suffix == ".apkg":
        require("anki", "genanki")
    FindOptions(**options)  # a mistake shows before the slow imports
    syntax = options.pop("syntax", None)
    projects = Projects(config, model, lexicon, device, context.obj)
    if output.resolve() in (path.resolve() for path in paths):
        raise InputError(f"{output} is also a text to read, and would be lost; give --output another name")
    files = [path for path in projects.files(paths) if path.resolve() != output.resolve()]
    if not files:
        raise InputError("there is no document to read; name a file that the settings do not exclude")

    from idiomsmith.study.lesson import Lesson

    named_after = files[0] if len(files) == 1 and files[0] != STDIN else output
    lesson = Lesson(projects.editor(files[0].parent), title or named_after.stem)
    for path in files:
        file = projects.open(path, syntax, encoding)
        lesson.add(Path(file.name).name, file.text, file.syntax, **options)
    content = KINDS[suffix].write(lesson, seed)
    with replacing(output) as draft:
        draft.write(content)
    rude = len(lesson.items) - len(lesson.drilled)
    left_out = f", of which {rude} can be vulgar or offensive and will not be practised" if rude else ""
    logger.info("%s: %s%s", output, render.counted(len(lesson.items), "idiom"), left_out)

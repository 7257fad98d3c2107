"""The six verbs as commands. Each has the flags here, and one for each field of its options class."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from idiomsmith.cli import flags, running
from idiomsmith.cli.job import Job
from idiomsmith.cli.projects import Projects
from idiomsmith.verbs.options import VERBS, SimplifyOptions


def add_to(app: Typer) -> None:
    """Register a command for each verb. Only `simplify` changes files."""
    for name, kind in VERBS.items():
        without = () if kind is SimplifyOptions else ("diff", "write")
        app.command(name, help=kind.__doc__)(flags.with_options(_verb, kind, without))


def _verb(
    context: Context,
    text: Annotated[
        str | None,
        Argument(metavar="[TEXT]", help="The text. Without it: --file, or standard input.", show_default=False),
    ] = None,
    file: Annotated[Path | None, Option("--file", "-f", help="Read the text from this file.")] = None,
    lines: Annotated[bool, Option("--lines", help="Treat each line as an item, and print one line for it.")] = False,
    column: Annotated[
        str | None, Option(metavar="NAME", help="Read this column of CSV, TSV or JSON Lines, and add a result.")
    ] = None,
    into: Annotated[str | None, Option(metavar="NAME", help="The result column. By default, as in text_find.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here, in the input's encoding, once all is done."),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object per item.")] = False,
    diff: Annotated[bool, Option("--diff", help="Print the changes to --file as a patch.")] = False,
    write: Annotated[bool, Option("--write", help="Change --file in place.")] = False,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    job = Job(str(context.info_name), text, file, lines, column, into, output, json, diff, write, encoding)
    running.run(job, Projects(config, model, lexicon, device, context.obj), options)

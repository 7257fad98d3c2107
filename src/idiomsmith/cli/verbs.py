"""The six verbs as commands."""

from typing import Annotated

from typer import Context, Option

from idiomsmith.cli import options as o
from idiomsmith.cli.editing import Editing
from idiomsmith.cli.job import Job
from idiomsmith.cli.running import run


def find(
    text: o.Text = None,
    file: o.File = None,
    lines: o.Lines = False,
    column: o.Column = None,
    into: o.Into = None,
    output: o.Output = None,
    json: o.Json = False,
    all: o.All = False,
    level: o.LevelOption = None,
    min_score: o.MinScore = None,
    top: o.Top = None,
    model: o.Models = None,
    lexicon: o.Lexicons = None,
    device: o.DeviceOption = o.Device.cpu,
) -> None:
    """List the idioms in a text that are meant figuratively."""
    job = Job("find", text, file, lines, column, into, output, json, model, lexicon, device)
    run(job, all=all, level=level, min_score=min_score)


def explain(
    text: o.Text = None,
    file: o.File = None,
    lines: o.Lines = False,
    column: o.Column = None,
    into: o.Into = None,
    output: o.Output = None,
    json: o.Json = False,
    meaning: Annotated[bool, Option("--meaning", help="The text is a meaning: list the idioms for it.")] = False,
    all: o.All = False,
    level: o.LevelOption = None,
    min_score: o.MinScore = None,
    top: o.Top = None,
    model: o.Models = None,
    lexicon: o.Lexicons = None,
    device: o.DeviceOption = o.Device.cpu,
) -> None:
    """Say what an idiom means, or what each idiom of a sentence means there."""
    job = Job("explain", text, file, lines, column, into, output, json, model, lexicon, device)
    run(job, meaning=meaning, all=all, level=level, min_score=min_score, top=top)


def simplify(
    text: o.Text = None,
    file: o.File = None,
    lines: o.Lines = False,
    column: o.Column = None,
    into: o.Into = None,
    output: o.Output = None,
    json: o.Json = False,
    diff: Annotated[bool, Option("--diff", help="Print the changes to --file as a patch.")] = False,
    write: Annotated[bool, Option("--write", help="Change --file in place.")] = False,
    quotes: Annotated[
        bool | None,
        Option(
            "--quotes/--no-quotes",
            help="Rewrite quoted words too. By default, a document's are kept under --diff, --output and --write.",
        ),
    ] = None,
    syntax: o.SyntaxOption = None,
    config: o.Config = None,
    gloss: Annotated[bool, Option("--gloss", help="Keep each idiom, and add its meaning in brackets.")] = False,
    level: o.LevelOption = None,
    always: o.Always = False,
    min_score: o.MinScore = None,
    top: o.Top = None,
    model: o.Models = None,
    lexicon: o.Lexicons = None,
    device: o.DeviceOption = o.Device.cpu,
) -> None:
    """Rewrite idioms in plain words."""
    job = Job("simplify", text, file, lines, column, into, output, json, model, lexicon, device)
    editing = Editing(job, diff, write, quotes, syntax, config)
    editing.run(gloss=gloss, level=level, always=always, min_score=min_score, top=top)


SUGGESTING = {
    "idiomize": "Put an idiom in place of a plain phrase. [[phrase]] chooses the phrase.",
    "fill": "Fill each [MASK], <mask> or ___ with an idiom.",
    "metaphor": "Turn a literal verb into a metaphor. <V>verb</V>, [[verb]] or a blank chooses the verb.",
}


def suggest(
    context: Context,
    text: o.Text = None,
    file: o.File = None,
    lines: o.Lines = False,
    column: o.Column = None,
    into: o.Into = None,
    output: o.Output = None,
    json: o.Json = False,
    always: o.Always = False,
    min_score: o.MinScore = None,
    top: o.Top = None,
    model: o.Models = None,
    lexicon: o.Lexicons = None,
    device: o.DeviceOption = o.Device.cpu,
) -> None:
    """Serves each of `SUGGESTING`, which take the same flags."""
    job = Job(str(context.info_name), text, file, lines, column, into, output, json, model, lexicon, device)
    run(job, always=always, min_score=min_score, top=top)

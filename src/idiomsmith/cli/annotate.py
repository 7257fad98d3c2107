"""`idiomsmith annotate`: tell translators what the idioms in a file of strings mean."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from idiomsmith.cli import flags, patches, render
from idiomsmith.cli.output import to_stdout
from idiomsmith.cli.projects import STDIN, Projects
from idiomsmith.errors import InputError
from idiomsmith.formats.opening import Opened
from idiomsmith.results import Rewrite
from idiomsmith.text.decoding import Decoded
from idiomsmith.verbs.options import FindOptions

logger = logging.getLogger("idiomsmith")


def add_to(app: Typer) -> None:
    """Register the command."""
    app.command("annotate")(flags.with_options(_annotate, FindOptions, without=("all", "top", "discover")))


def _annotate(
    context: Context,
    paths: Annotated[
        list[Path], Argument(metavar="FILE...", help="PO, POT, XLIFF or Chrome's JSON; - is standard input.")
    ],
    write: Annotated[bool, Option("--write", help="Change the files in place.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write the result here.")] = None,
    diff: Annotated[bool, Option("--diff", help="Print the changes as a patch.")] = False,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    """Add each idiom's meaning to a file of strings, as a note for translators. The strings stay as they are."""
    flags.at_most_one({"--write": write, "--output": output, "--diff": diff})
    if len(paths) > 1 and not (write or diff):
        raise InputError("several files were given; add --write or --diff")
    if STDIN in paths and (write or diff or "syntax" not in options):
        raise InputError("standard input needs --syntax, and takes neither --write nor --diff")
    FindOptions(**options)  # a bad option is no fault of any one file
    projects, syntax, failed = Projects(config, model, lexicon, device, context.obj), options.pop("syntax", None), False
    for path in paths:
        projects.settings(path.parent)  # a fault there stops the run
        try:
            opened = projects.open(path, syntax, encoding)
            rewrite, count = _annotated(opened, projects, path, options)
            _deliver(opened, rewrite, path if write else output, diff)
        except InputError as error:
            failed = True
            render.unread(path, error)
        else:
            logger.info("%s: %s%s", opened.name, render.counted(count, "note"), "" if rewrite.edits else "; no change")
    raise Exit(2 if failed else 0)


def _annotated(opened: Opened, projects: Projects, path: Path, options: dict[str, Any]) -> tuple[Rewrite, int]:
    from idiomsmith.formats.strings.notes import Notes

    notes = Notes(opened.text, opened.syntax, opened.encoding)  # a wrong file is refused before the models load
    rewrite, count, left = notes.written(projects.editor(path.parent).check(opened.text, opened.syntax, **options))
    for finding in left:
        place = f"{opened.name}:{finding.line}:{finding.column}"
        logger.warning('%s: no place for a note on "%s"; it means: %s', place, finding.words, finding.idiom.definition)
    return rewrite, count


def _deliver(opened: Opened, rewrite: Rewrite, target: Path | None, diff: bool) -> None:
    if target:
        opened.save(target, rewrite.edits)
    elif diff:
        assert opened.path is not None and isinstance(opened.content, Decoded)
        patches.show(rewrite, opened.path, opened.content)
    elif sys.stdout.isatty():
        to_stdout(rewrite.output)
    else:  # in the file's own encoding, which the file itself declares
        sys.stdout.buffer.write(opened.rewritten(rewrite.edits))
        sys.stdout.buffer.flush()

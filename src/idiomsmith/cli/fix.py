"""`idiomsmith fix`: rewrite the idioms in files and folders, as a patch, in place, or one by one."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Exit, Option, Typer

from idiomsmith.cli import flags, patches, render
from idiomsmith.cli.projects import STDIN, Projects
from idiomsmith.cli.start import INTERRUPTED
from idiomsmith.errors import InputError
from idiomsmith.formats.opening import Opened
from idiomsmith.tables import rows
from idiomsmith.text.decoding import Decoded
from idiomsmith.verbs.options import SimplifyOptions

if TYPE_CHECKING:
    from idiomsmith.editor import Editor

logger = logging.getLogger("idiomsmith")


def add_to(app: Typer) -> None:
    """Register the command."""
    app.command("fix")(flags.with_options(_fix, SimplifyOptions))


def _fix(
    context: Context,
    paths: flags.Documents = None,
    diff: Annotated[bool, Option("--diff", help="Print the changes as one patch.")] = False,
    write: Annotated[bool, Option("--write", help="Make the changes, without asking.")] = False,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    """Rewrite the idioms in documents. On a terminal, with neither --diff nor --write, it asks about each."""
    flags.at_most_one({"--diff": diff, "--write": write})
    if STDIN in (paths or ()):
        raise InputError("fix changes files; for standard input, use simplify")
    if not (diff or write or _has_terminal()):
        raise InputError("there is no terminal on which to review the edits; give --diff or --write")
    SimplifyOptions(**options)  # a bad option is no fault of any one file
    from idiomsmith.cli.review import Review

    projects = Projects(config, model, lexicon, device, context.obj)
    selection = projects.select(paths or [Path()])
    syntax = options.pop("syntax", None)
    review = None if diff or write else Review(options)
    done: dict[Path, int] = {}
    failed = False
    for path in selection.documents:
        editor = projects.editor(path.parent)
        try:
            file = projects.open(path, syntax, encoding)
            if path.suffix.lower() in rows.SUFFIXES and file.syntax == "text" and not syntax:
                raise InputError(f"{path} holds data, which a rewrite as prose could break; use simplify --column")
            done[path] = review.file(path, file, editor) if review else _rewrite(path, file, editor, diff, options)
        except InputError as error:
            failed = True
            render.unread(path, error)
        if review and review.stopped:
            break
    logger.info(
        "%s %s in %s. %s",
        "The patch rewrites" if diff else "Rewrote",
        render.counted(sum(done.values()), "idiom"),
        render.counted(sum(map(bool, done.values())), "file"),
        render.coverage(list(done), selection),
    )
    raise Exit(2 if failed else INTERRUPTED if review and review.interrupted else 0)


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def _rewrite(path: Path, file: Opened, editor: "Editor", as_patch: bool, options: dict[str, Any]) -> int:
    """Returns how many idioms were rewritten."""
    revision = editor.simplify(file.text, file.syntax, encoding=file.encoding, **options)
    if not as_patch:
        file.save(path, revision.rewrite.edits)
    elif isinstance(file.content, Decoded):
        patches.show(revision.rewrite, path, file.content)
    elif revision.rewrite.edits:
        raise InputError(f"{path} is binary, so it has no patch; --write adds tracked changes to it")
    for finding, reason in revision.left:
        render.kept(finding, reason, f"{path}:{finding.line}:{finding.column}")
    return sum(not edit.is_repair for edit in revision.rewrite.edits)

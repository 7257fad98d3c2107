"""`idiomsmith check`: report the idioms in documents, as a linter does."""

import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from idiomsmith.cli import flags, output, render
from idiomsmith.cli.projects import STDIN, Projects
from idiomsmith.errors import InputError
from idiomsmith.results import Finding
from idiomsmith.tables.records import json_line
from idiomsmith.text.controls import visible
from idiomsmith.text.decoding import read_file, read_stream
from idiomsmith.verbs.options import FindOptions

logger = logging.getLogger("idiomsmith")


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


def add_to(app: Typer) -> None:
    """Register the command."""
    app.command("check")(flags.with_options(_check, FindOptions, without=("all", "top")))


def _check(
    context: Context,
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Files and folders; - is standard input. By default, this folder."),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object per finding.")] = False,
    format: Annotated[Format | None, Option("--format", help="github gives workflow annotations.")] = None,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    """Report the idioms in text, Markdown, HTML and subtitle files. Exits with 1 if there are any."""
    if json and format not in (None, Format.json):
        raise InputError(f"both --json and --format {format} were given; give one")
    describe = _FORMATS[Format.json if json else format or Format.text]
    FindOptions(**options)  # a bad option is no fault of any one file
    projects = Projects(config, model, lexicon, device, context.obj)
    selection = projects.select(paths or [Path()])
    found, failed, checked = 0, 0, []
    for path in selection.documents:
        editor = projects.editor(path.parent)
        try:
            file = (
                read_stream(sys.stdin.buffer, "standard input", encoding)
                if path == STDIN
                else read_file(path, encoding)
            )
            for finding in editor.check(file.text, **{"syntax": editor.settings.syntax_of(path)} | options):
                found += 1
                print(visible(describe(path.as_posix(), finding)), flush=True)
            checked.append(path)
        except InputError as error:
            failed += 1
            render.unread(path, error)
        except BrokenPipeError:
            output.hang_up()
            raise Exit(1) from None
    counts = [f"Found {render.counted(found, 'idiom')}.", f"Checked {render.by_suffix(checked)}"]
    excluded = f" The settings exclude {render.counted(len(selection.excluded), 'path')}." if selection.excluded else ""
    logger.info("%s; skipped %s.%s", " ".join(counts), render.by_suffix(selection.skipped), excluded)
    raise Exit(2 if failed else 1 if found else 0)


def _message(finding: Finding) -> str:
    idiom = finding.idiom
    name = idiom.idiom or " ".join(finding.words.split())
    return f"{name}: {idiom.definition}" + "".join(f'; try "{words}"' for words in idiom.substitutes[:1])


def _text(path: str, finding: Finding) -> str:
    return f"{path}:{finding.line}:{finding.column}: {_message(finding)}"


def _json(path: str, finding: Finding) -> str:
    return json_line({"path": path} | finding.to_dict())


def _github(path: str, finding: Finding) -> str:
    place = f"file={_escaped(path, ':,')},line={finding.line},endLine={finding.end_line}"
    if finding.line == finding.end_line:  # GitHub takes columns only within one line
        place += f",col={finding.column},endColumn={finding.end_column - 1}"
    return f"::warning {place},title=Idiom::{_escaped(_message(finding))}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(mark):02X}" if mark in f"%\r\n{also}" else mark for mark in text)


_FORMATS = {Format.text: _text, Format.json: _json, Format.github: _github}

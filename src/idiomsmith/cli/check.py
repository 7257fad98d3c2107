"""`idiomsmith check`: report the idioms in documents, as a linter does."""

import logging
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from idiomsmith.cli import flags, output, render
from idiomsmith.cli.projects import Projects
from idiomsmith.errors import InputError
from idiomsmith.formats.registry import SUFFIXES, syntax_of
from idiomsmith.results import Finding
from idiomsmith.tables.records import json_line
from idiomsmith.text.decoding import read_file, read_stream
from idiomsmith.verbs.options import FindOptions

logger = logging.getLogger("idiomsmith")
_STDIN = Path("-")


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
    files = list(_files(paths or [Path()], projects))
    found = failed = 0
    for path in files:
        editor = projects.editor(path.parent)
        try:
            file = (
                read_stream(sys.stdin.buffer, "standard input", encoding)
                if path == _STDIN
                else read_file(path, encoding)
            )
            for finding in editor.check(file.text, **{"syntax": syntax_of(path)} | options):
                found += 1
                print(describe(path.as_posix(), finding), flush=True)
        except InputError as error:
            failed += 1
            print("error:", error if str(path) in str(error) else f"{path}: {error}", file=sys.stderr)
        except BrokenPipeError:
            output.hang_up()
            raise Exit(1) from None
    if sys.stdout.isatty():
        logger.info("%s in %s.", render.counted(found, "idiom"), render.counted(len(files), "file"))
    raise Exit(2 if failed else 1 if found else 0)


def _files(paths: list[Path], projects: Projects) -> Iterator[Path]:
    """Each file once. One that is named is read even if git ignores it, but not if the settings exclude it."""
    from idiomsmith.formats.walk import documents

    def is_excluded(path: Path) -> bool:
        return projects.settings(path.parent).excludes(path)

    seen: set[Path] = set()
    for path in (each for given in paths for each in _expanded(given)):
        if path != _STDIN and not path.exists():
            raise InputError(f"{path} does not exist; check the path")
        files = documents(path, is_excluded) if path.is_dir() else [] if is_excluded(path) else [path]
        if path.is_dir() and not files:
            logger.warning("%s has no file to check; a folder's documents end in %s", path, " ".join(SUFFIXES))
        for file in files:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform == "win32" and not path.exists():
        return sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor)))) or [path]
    return [path]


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

"""`idiomsmith check`: report the idioms in documents, as a linter does."""

import logging
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from idiomsmith.cli import options as o
from idiomsmith.cli import output
from idiomsmith.cli.editors import Editors
from idiomsmith.cli.job import given
from idiomsmith.errors import InputError
from idiomsmith.formats.document import SUFFIXES, syntax_of
from idiomsmith.tables.records import json_line
from idiomsmith.text.decoding import read_file, read_stream

if TYPE_CHECKING:
    from idiomsmith.editor import Finding

logger = logging.getLogger("idiomsmith")
_STDIN = Path("-")


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


def check(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Files and folders; - is standard input. By default, this folder."),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object per finding.")] = False,
    format: Annotated[Format | None, Option("--format", help="github gives workflow annotations.")] = None,
    level: o.LevelOption = None,
    min_score: o.MinScore = None,
    syntax: o.SyntaxOption = None,
    config: o.Config = None,
    model: o.Models = None,
    lexicon: o.Lexicons = None,
    device: o.DeviceOption = o.Device.cpu,
) -> None:
    """Report the idioms in text, Markdown, HTML and subtitle files. Exits with 1 if there are any."""
    if json and format not in (None, Format.json):
        raise InputError(f"both --json and --format {format} were given; give one")
    describe = _FORMATS[Format.json if json else format or Format.text]
    editors, options = Editors(config, model, lexicon, device), given({"level": level, "min_score": min_score})
    files = list(_files(paths or [Path()], editors))
    found = failed = 0
    for path in files:
        editor = editors.editor(path.parent)
        editor.smith.find("", **options)  # a bad option is no fault of this file's
        try:
            file = read_stream(sys.stdin.buffer, "standard input") if path == _STDIN else read_file(path)
            for finding in editor.check(file.text, syntax or syntax_of(path), **options):
                found += 1
                print(describe(path.as_posix(), finding), flush=True)
        except InputError as error:
            failed += 1
            print("error:", error if str(path) in str(error) else f"{path}: {error}", file=sys.stderr)
        except BrokenPipeError:
            output.hang_up()
            raise Exit(1) from None
    if sys.stdout.isatty():
        logger.info("%d idiom%s in %d file%s.", found, "s" * (found != 1), len(files), "s" * (len(files) != 1))
    raise Exit(2 if failed else 1 if found else 0)


def _files(paths: list[Path], editors: Editors) -> Iterator[Path]:
    """Each file once. One that is named is read even if git ignores it, but not if the settings exclude it."""
    from idiomsmith.formats.walk import documents

    def is_excluded(path: Path) -> bool:
        return editors.settings(path.parent).excludes(path)

    seen: set[Path] = set()
    for path in paths:
        if path != _STDIN and not path.exists():
            raise InputError(f"{path} does not exist; check the path")
        files = list(documents(path, is_excluded)) if path.is_dir() else [] if is_excluded(path) else [path]
        if path.is_dir() and not files:
            logger.warning("%s has no file to check; a folder's documents end in %s", path, " ".join(SUFFIXES))
        for file in files:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file


def _message(finding: "Finding") -> str:
    idiom = finding.idiom
    return f"{idiom.idiom}: {idiom.definition}" + "".join(f'; try "{words}"' for words in idiom.substitutes[:1])


def _text(path: str, finding: "Finding") -> str:
    return f"{path}:{finding.line}:{finding.column}: {_message(finding)}"


def _json(path: str, finding: "Finding") -> str:
    return json_line({"path": path} | finding.to_dict())


def _github(path: str, finding: "Finding") -> str:
    place = f"file={_escaped(path, ':,')},line={finding.line},endLine={finding.end_line}"
    if finding.line == finding.end_line:  # GitHub takes columns only within one line
        place += f",col={finding.column},endColumn={finding.end_column - 1}"
    return f"::warning {place},title=Idiom::{_escaped(_message(finding))}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(mark):02X}" if mark in f"%\r\n{also}" else mark for mark in text)


_FORMATS = {Format.text: _text, Format.json: _json, Format.github: _github}

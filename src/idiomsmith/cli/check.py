"""`idiomsmith check`: report the idioms in documents, as a linter does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Exit, Option, Typer

from idiomsmith.cli import flags, output, reports
from idiomsmith.cli.projects import STDIN, Projects
from idiomsmith.errors import InputError
from idiomsmith.verbs.options import FindOptions

if TYPE_CHECKING:
    from idiomsmith.models.protocols import Networks


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"
    sarif = "sarif"


def add_to(app: Typer) -> None:
    """Register the command."""
    app.command("check")(flags.with_options(_check, FindOptions, without=("all", "top")))


def of_paths(paths: list[str], networks: "Networks | None") -> int:
    """The command with no flag, as a hook runs it on every commit. Typer's parser would be a sixth of a short run."""
    from idiomsmith.cli.checking import Checker

    projects = Projects(None, None, None, flags.Device.cpu, networks)
    checker = Checker(projects, [*map(Path, paths)] or [Path()], None, {}, None, use_baselines=True)
    with _until_hung_up():
        checker.report(reports.Report(), None, _may_cache())
    return checker.status


def _check(
    context: Context,
    paths: flags.Documents = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object per finding.")] = False,
    format: Annotated[Format | None, Option("--format", help="github gives workflow annotations.")] = None,
    no_fixes: Annotated[bool, Option("--no-fixes", help="Leave them out of SARIF, which spares a model.")] = False,
    summary: Annotated[bool, Option("--summary", help="Print the counts by idiom and by file instead.")] = False,
    baseline: Annotated[Path | None, Option(metavar="FILE", help="Report only what this file lacks.")] = None,
    update_baseline: Annotated[bool, Option("--update-baseline", help="Write the findings to the baseline.")] = False,
    no_baseline: Annotated[bool, Option("--no-baseline", help="Disregard the settings' baseline.")] = False,
    since: Annotated[str | None, Option(metavar="REF", help="Report only lines changed since a git revision.")] = None,
    exit_zero: Annotated[bool, Option("--exit-zero", help="Exit with 0 although there are findings.")] = False,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither use nor keep cached findings.")] = False,
    encoding: flags.Encoding = None,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    **options: Any,
) -> None:
    """Report the idioms in documents, or with - in standard input. Exits with 1 if there are any."""
    paths, form = paths or [Path()], format or (Format.json if json else Format.text)
    flags.at_most_one({"--json": json, f"--format {form}": form != Format.json})
    flags.at_most_one({"--summary": summary, f"--format {form}": form in (Format.github, Format.sarif)})
    flags.at_most_one({"--baseline": baseline, "--no-baseline": no_baseline})
    for flag, value in {"--since": since, "--no-baseline": no_baseline, "--summary": summary}.items():
        flags.at_most_one({"--update-baseline": update_baseline, flag: value})
    if STDIN in paths and (update_baseline or since is not None):
        raise InputError("--update-baseline and --since are for files; name some in place of -")
    FindOptions(**options)  # a bad option is no fault of any one file
    from idiomsmith.cli.checking import Checker

    projects = Projects(config, model, lexicon, device, context.obj)
    checker = Checker(projects, paths, encoding, options, baseline, not no_baseline)
    with _until_hung_up():
        if update_baseline:
            checker.update_baselines()
        else:
            checker.report(_report(form, summary, not no_fixes), since, _may_cache() and not no_cache)
    if checker.failed or not exit_zero:
        raise Exit(checker.status)


def _may_cache() -> bool:
    return not os.environ.get("IDIOMSMITH_NO_CACHE")


@contextmanager
def _until_hung_up() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        output.hang_up()


def _report(form: Format, summary: bool, with_fixes: bool) -> reports.Report:
    if summary:
        return reports.Summary(as_json=form == Format.json)
    if form == Format.sarif:
        return reports.Sarif(with_fixes)
    return {Format.text: reports.Report, Format.json: reports.JsonLines, Format.github: reports.Annotations}[form]()

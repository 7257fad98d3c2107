"""The `idiomsmith` command: its table of commands, and how a failure reaches the user."""

import errno
import io
import logging
import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from idiomsmith.cli import (
    annotate,
    check,
    data,
    evaluate,
    fix,
    labels,
    lexicon,
    lsp,
    models,
    output,
    rate,
    reproduce,
    serve,
    study,
    train,
    verbs,
)
from idiomsmith.cli.start import INTERRUPTED
from idiomsmith.errors import IdiomsmithError
from idiomsmith.text.controls import visible

if TYPE_CHECKING:
    from idiomsmith.models.protocols import Networks

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
verbs.add_to(app)
check.add_to(app)
fix.add_to(app)
annotate.add_to(app)
study.add_to(app)
for other in (serve.serve, lsp.lsp, train.train, evaluate.evaluate):
    app.command()(other)
app.add_typer(lexicon.app, name="lexicon")
app.add_typer(labels.app, name="labels")
app.add_typer(models.app, name="models")
app.add_typer(data.app, name="data")
app.add_typer(reproduce.app, name="reproduce")
app.add_typer(rate.app, name="rate")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Find, explain, simplify and suggest English idioms and metaphors."""
    if version:
        from importlib import metadata

        print(metadata.version("idiomsmith"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


class _Stderr(logging.Handler):
    """Looks `sys.stderr` up for each message, so that a progress bar can redirect it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = "warning: " if record.levelno >= logging.WARNING else ""
        print(label + visible(record.getMessage()), file=sys.stderr)


def main(arguments: list[str] | None = None, networks: "Networks | None" = None) -> int:
    """Run the command and return its exit status. IDIOMSMITH_DEBUG=1 shows a failure's traceback."""
    logger = logging.getLogger("idiomsmith")
    logger.handlers, logger.propagate = [_Stderr()], False
    logger.setLevel(logging.INFO)
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):  # UTF-8 whatever the locale, and line ends as they came in
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")
    try:
        # Left to read sys.argv itself, Typer on Windows would expand %NAME%, $$ and ~ inside a user's text.
        arguments = sys.argv[1:] if arguments is None else arguments
        status = app(arguments, prog_name="idiomsmith", standalone_mode=False, obj=networks) or 0
        sys.stdout.flush()
        return status
    except (BrokenPipeError, SystemExit) as stop:  # Typer and Rich answer a closed pipe by exiting with status 1
        if not isinstance(stop, BrokenPipeError) and not isinstance(stop.__context__, BrokenPipeError):
            raise
        output.hang_up()
        return 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):  # an import can wrap it
            return INTERRUPTED
        if os.environ.get("IDIOMSMITH_DEBUG"):
            raise
        print("error:", visible(" ".join(_describe(error).split())), file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:  # it is closed or full, which Python would report again at exit
            output.hang_up()
        return 2


def _describe(error: Exception) -> str:
    if isinstance(error, IdiomsmithError):
        return str(error)
    if isinstance(error, typer.TyperException):
        return f"{error.format_message().rstrip('.')}; see --help"
    if isinstance(error, OSError) and error.errno == errno.EBADF:
        return "standard output is closed, so the results have nowhere to go; redirect it to a file"
    if isinstance(error, OSError):
        return f"{error}; check the path, its permissions and the free disk space"
    return f"unexpected {type(error).__name__}: {error}; please report it, with the output under IDIOMSMITH_DEBUG=1"

"""The `idiomsmith` command: its table of commands, and how a failure reaches the user."""

import errno
import io
import logging
import os
import sys
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from idiomsmith.cli import output
from idiomsmith.cli.start import INTERRUPTED
from idiomsmith.errors import IdiomsmithError
from idiomsmith.text.controls import visible
from idiomsmith.verbs.options import VERBS

if TYPE_CHECKING:
    from idiomsmith.models.protocols import Networks

_COMMANDS = {  # in `idiomsmith.cli`: a function that adds it, the command itself, or a group
    **dict.fromkeys(VERBS, "verbs:add_to"),
    **{name: f"{name}:add_to" for name in ("check", "fix", "annotate", "study")},
    **{name: f"{name}:{name}" for name in ("serve", "lsp", "train", "evaluate")},
    **{name: f"{name}:app" for name in ("lexicon", "labels", "models", "data", "reproduce", "rate")},
}


def application(first: str = "") -> typer.Typer:
    """With only the command that the first argument names, if it names one: each takes a while to import and build."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    for place in [_COMMANDS[first]] if first in _COMMANDS else dict.fromkeys(_COMMANDS.values()):
        found, (name, kind) = resolve_name(f"idiomsmith.cli.{place}"), place.split(":")
        if kind == "add_to":
            found(app)
        elif kind == "app":
            app.add_typer(found, name=name)
        else:
            app.command()(found)
    return app


def __getattr__(name: str) -> typer.Typer:
    """`app` has every command."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return application()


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
        status = _run(arguments, networks)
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


def _run(arguments: list[str], networks: "Networks | None") -> int:
    if arguments[:1] == ["check"] and all(it[:1] != "-" and os.access(it, os.R_OK) for it in arguments[1:]):
        from idiomsmith.cli import check

        return check.of_paths(arguments[1:], networks)
    return application(*arguments[:1])(arguments, prog_name="idiomsmith", standalone_mode=False, obj=networks) or 0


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

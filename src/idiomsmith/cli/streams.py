"""`--lines` and `--column`: items in order, as they come. What cannot be processed passes through with a warning."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from idiomsmith.cli import output, render
from idiomsmith.cli.job import Job
from idiomsmith.errors import InputError
from idiomsmith.lanes import in_lanes
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.tables import records
from idiomsmith.tables.lines import Line, Lines
from idiomsmith.tables.records import Record, json_line
from idiomsmith.tables.rows import open_table
from idiomsmith.verbs.options import Options, RewriteOptions

logger = logging.getLogger("idiomsmith")
Process = Callable[[str], Findings | Revision]
Item = TypeVar("Item")
Outcome = Findings | Revision | InputError | None  # None for an item with no text
_UNENCODABLE = "its result does not fit in the input's encoding; save the input as UTF-8"


def run(job: Job, options: Options, process: Process) -> None:
    """Write a result for each line or row of the job's input."""
    size = job.file.stat().st_size if job.file and job.file.is_file() else None
    on_screen = job.output is None and sys.stdout.isatty()  # where the results themselves show the progress
    # The input closes first: --output may name it, and Windows cannot replace a file that is open.
    with ExitStack() as writing, job.open() as stream:
        lines = Lines(stream, job.source, job.encoding, has_flag=True)
        write = writing.enter_context(output.writer(job.output, None if job.lines and job.json else lines.decoder))
        if job.lines:
            done = _each_line(job, lines, process, write, isinstance(options, RewriteOptions))
        else:
            done = _each_row(job, lines, process, write)
        with output.progress(size, not on_screen) as advance:
            for line in done:
                advance(lines.consumed, line.number)


def _pass_through(line: Line, problem: object) -> None:
    logger.warning("line %d passed through: %s", line.number, problem)


def _outcomes(
    lines: Lines, items: Iterable[Item], text_of: Callable[[Item], str | None], process: Process
) -> Iterator[tuple[Item, Outcome]]:
    def attempt(item: Item) -> tuple[Item, Outcome]:
        try:
            text = text_of(item)
            return item, None if text is None else process(text)
        except InputError as error:
            return item, error.with_traceback(None)  # whose frames would keep the item alive

    return in_lanes(attempt, items, lambda: lines.at_hand)


def _report(line: Line, outcome: Outcome) -> Findings | Rewrite | None:
    """The result, if there is one. Its warnings are given here, and not in a lane, to keep them in order."""
    if isinstance(outcome, InputError):
        _pass_through(line, outcome)
        return None
    if isinstance(outcome, Revision):
        for finding, reason in outcome.left:
            render.kept(finding, reason, f"line {line.number}")
        render.unanswered(outcome.rewrite, f"line {line.number}")
        return outcome.rewrite
    return outcome


def _line_text(line: Line) -> str:
    if line.problem:
        raise InputError(line.problem)
    return line.text


def _each_line(job: Job, lines: Lines, process: Process, write: output.Write, rewrites: bool) -> Iterator[Line]:
    for line, outcome in _outcomes(lines, lines, _line_text, process):
        unchanged = Rewrite(line.text, line.text) if rewrites else Findings(line.text)
        result = _report(line, outcome) or unchanged
        if job.json:
            write(json_line(result.to_dict()) + "\n")
        elif isinstance(result, Rewrite) and job.output is None and sys.stdout.isatty():
            render.rewrite(result, one_line=True)
        else:
            ending = (line.ending if rewrites else "") or "\n"
            try:
                write(render.summary(result) + ending)
            except UnicodeEncodeError:
                _pass_through(line, _UNENCODABLE)
                write(render.summary(unchanged) + ending)
        yield line


def _each_row(job: Job, lines: Lines, process: Process, write: output.Write) -> Iterator[Line]:
    column = str(job.column)
    name = job.into or f"{column.strip()}_{job.verb}"
    table = open_table(lines, [column])
    if table and records.alike(table.names, name):
        raise InputError(f"{job.source} has a column {name!r} already; name another with --into")
    for record, outcome in _outcomes(lines, table or (), partial(_cell_text, column), process):
        line = record.line
        if record.problem and record.values is not None:
            logger.warning("line %d: %s", line.number, record.problem)
        cell: object = name if record.is_header and not record.problem else None
        if result := _report(line, outcome):
            cell = result.to_dict() if job.json else render.summary(result)
        try:
            write(_with_cell(record, name, cell))
        except (InputError, UnicodeEncodeError) as error:
            _pass_through(line, error if isinstance(error, InputError) else _UNENCODABLE)
            write(_with_cell(record, name, None))
        yield line


def _cell_text(column: str, record: Record) -> str | None:
    if record.values is None:
        if record.problem:
            raise InputError(record.problem)
        return None
    (text,) = record.values.values()
    if text is not None and not isinstance(text, str):
        raise InputError(f"its {column!r} is not a string; put quotes around it")
    return text


def _with_cell(record: Record, name: str, value: object) -> str:
    extended = record.extended(name, value) if record.extended else None
    if extended is None and value is not None:
        raise InputError(f"it has a field {name!r} already; name another with --into")
    return (record.line.text if extended is None else extended) + record.line.ending

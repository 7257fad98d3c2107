"""`--lines` and `--column`: one item at a time, in order. What cannot be processed passes through with a warning."""

import logging
import sys
from collections.abc import Callable, Iterator

from idiomsmith.cli import output, render
from idiomsmith.cli.job import Job
from idiomsmith.documents import records
from idiomsmith.documents.lines import Line, Lines
from idiomsmith.documents.records import Record, json_line
from idiomsmith.documents.tables import open_table
from idiomsmith.errors import InputError
from idiomsmith.results import Findings, Rewrite

logger = logging.getLogger("idiomsmith")
Process = Callable[[str, str], Findings | Rewrite]  # an item, and its place for warnings
_UNENCODABLE = "its result does not fit in Windows-1252; save the input as UTF-8"


def run(job: Job, process: Process) -> None:
    with job.open() as stream:
        lines = Lines(stream, job.source)
        size = job.file.stat().st_size if job.file and job.file.is_file() else None
        mark = b"" if job.lines and job.json else lines.mark
        on_screen = job.output is None and sys.stdout.isatty()  # where the results themselves show the progress
        with output.writer(job.output, mark) as write, output.progress(size, not on_screen) as advance:
            for line in (_each_line if job.lines else _each_row)(job, lines, process, write):
                advance(lines.consumed, line.number)


def _pass_through(line: Line, problem: object) -> None:
    logger.warning("line %d passed through: %s", line.number, problem)


def _each_line(job: Job, lines: Lines, process: Process, write: output.Write) -> Iterator[Line]:
    rewrites = isinstance(process("", ""), Rewrite)
    for line in lines:
        result = unchanged = Rewrite(line.text, line.text) if rewrites else Findings(line.text)
        try:
            if line.problem:
                raise InputError(line.problem)
            result = process(line.text, f"line {line.number}")
        except InputError as error:
            _pass_through(line, error)
        if job.json:
            write(json_line(result.to_dict()) + "\n", "utf-8")
        elif isinstance(result, Rewrite) and job.output is None and sys.stdout.isatty():
            render.rewrite(result, one_line=True)
        else:
            ending = (line.ending if rewrites else "") or "\n"
            try:
                write(render.summary(result) + ending, line.encoding)
            except UnicodeEncodeError:
                _pass_through(line, _UNENCODABLE)
                write(render.summary(unchanged) + ending, line.encoding)
        yield line


def _each_row(job: Job, lines: Lines, process: Process, write: output.Write) -> Iterator[Line]:
    column = str(job.column)
    name = job.into or f"{column.strip()}_{job.verb}"
    table = open_table(lines, [column])
    if table and records.alike(table.names, name):
        raise InputError(f"{job.source} has a column {name!r} already; name another with --into")
    for record in table or ():
        line = record.line
        try:
            write(_with_cell(record, name, _cell(job, record, name, process)), line.encoding)
        except (InputError, UnicodeEncodeError) as error:
            _pass_through(line, error if isinstance(error, InputError) else _UNENCODABLE)
            write(_with_cell(record, name, None), line.encoding)
        yield line


def _cell(job: Job, record: Record, name: str, process: Process) -> object:
    if record.values is None:
        if record.problem:
            raise InputError(record.problem)
        return name if record.is_header else None
    if record.problem:
        logger.warning("line %d: %s", record.line.number, record.problem)
    (text,) = record.values.values()
    if text is None:
        return None
    if not isinstance(text, str):
        raise InputError(f"its {job.column!r} is not a string; put quotes around it")
    result = process(text, f"line {record.line.number}")
    return result.to_dict() if job.json else render.summary(result)


def _with_cell(record: Record, name: str, value: object) -> str:
    extended = record.extended(name, value) if record.extended else None
    if extended is None and value is not None:
        raise InputError(f"it has a field {name!r} already; name another with --into")
    return (record.line.text if extended is None else extended) + record.line.ending

"""Running a verb over the command's input."""

import logging
from typing import TYPE_CHECKING, Any

from idiomsmith.cli import patches, render, streams
from idiomsmith.cli.job import Job
from idiomsmith.cli.projects import Projects
from idiomsmith.errors import InputError
from idiomsmith.formats.opening import open_path
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.tables import rows
from idiomsmith.tables.records import json_line
from idiomsmith.text.decoding import Decoded
from idiomsmith.verbs.options import VERBS

if TYPE_CHECKING:
    from idiomsmith.editor import Editor

logger = logging.getLogger("idiomsmith")
_DATA = set(rows.SUFFIXES) - {".json"}  # which has a reader of its own


def run(job: Job, projects: Projects, given: dict[str, Any]) -> None:
    """`given` holds the options whose flags were given."""
    if job.stores and job.file and job.file.suffix.lower() in _DATA and "syntax" not in given:
        raise InputError(f"{job.file} holds data, which a rewrite as prose could break; use --column NAME")
    given = {"syntax": _usual_syntax(job, projects)} | given
    VERBS[job.verb](**given)  # a mistake shows before the slow imports
    text = "" if job.streams or job.stores else job.read(given["syntax"])
    editor = projects.editor(job.file.parent if job.file else None)
    options = editor.options(job.verb, **given)
    if job.streams:
        streams.run(job, options, lambda item: editor.run(options, item))
    elif job.stores:
        _warn(job, _store(job, editor, given), placed=True)
    elif text:
        answer = editor.run(options, text)
        _show(job, answer.rewrite if isinstance(answer, Revision) else answer, bool(given.get("meaning")))
        if isinstance(answer, Revision):
            _warn(job, answer, placed=options.syntax is not None)


def _usual_syntax(job: Job, projects: Projects) -> str | None:
    if job.streams:
        return rows.ITEM_SYNTAX
    return projects.settings(job.file.parent).syntax_of(job.file) if job.file else None


def _store(job: Job, editor: "Editor", given: dict[str, Any]) -> Revision:
    assert job.file is not None
    if job.diff:
        file = open_path(job.file, given["syntax"], job.encoding).content
        if not isinstance(file, Decoded):
            raise InputError(f"{job.file} is binary, so it has no patch; --output writes a copy with tracked changes")
        revision = editor.simplify(file.text, encoding=file.encoding, **given)
        patches.show(revision.rewrite, job.file, file)
        return revision
    revision = editor.simplify_file(job.file, job.output or job.file, encoding=job.encoding, **given)
    if job.json:
        _show(job, revision.rewrite)
    edits = [edit for edit in revision.rewrite.edits if not edit.is_repair]
    logger.info("%s: %s rewritten", job.output or job.file, render.counted(len(edits), "idiom"))
    return revision


def _show(job: Job, result: Findings | Rewrite, by_meaning: bool = False) -> None:
    if job.json:
        print(json_line(result.to_dict()), flush=True)
    elif isinstance(result, Rewrite):
        render.rewrite(result, "\n" if job.text is not None else "")
    else:
        render.findings(result, detailed=job.verb == "explain", by_meaning=by_meaning)


def _warn(job: Job, revision: Revision, placed: bool) -> None:
    render.unanswered(revision.rewrite)
    for finding, reason in revision.left:
        render.kept(finding, reason, f"{job.file or '-'}:{finding.line}:{finding.column}" if placed else "")

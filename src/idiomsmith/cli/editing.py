"""`simplify`, which alone among the verbs reads a file as a document and can change it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idiomsmith.cli import render, running, streams
from idiomsmith.cli.editors import Editors
from idiomsmith.cli.job import Job, given
from idiomsmith.errors import InputError
from idiomsmith.formats.diff import unified
from idiomsmith.formats.document import syntax_of
from idiomsmith.results import Occurrence
from idiomsmith.tables import rows
from idiomsmith.text.decoding import read_file

if TYPE_CHECKING:
    from idiomsmith.editor import Editor, Finding, Revision

logger = logging.getLogger("idiomsmith")


@dataclass(frozen=True)
class Editing:
    job: Job
    diff: bool
    write: bool
    quotes: bool | None
    syntax: str | None
    config: Path | None

    def __post_init__(self) -> None:
        job = self.job
        chosen = [flag for flag, on in (("--diff", self.diff), ("--write", self.write), ("--output", job.output)) if on]
        if len(chosen) > 1:
            raise InputError(f"both {chosen[0]} and {chosen[1]} were given; give one")
        if self.diff and job.json:
            raise InputError("both --diff and --json were given; give one")
        if job.streams and (self.diff or self.write):
            raise InputError(f"{chosen[0]} is for whole documents; with --lines or --column, use --output")
        if chosen and not job.streams:
            if job.file is None:
                raise InputError(f"{chosen[0]} needs a document; name it with --file")
            if job.file.suffix.lower() in rows.SUFFIXES and not self.syntax:
                raise InputError(f"{job.file} holds data, which a rewrite as prose could break; use --column NAME")

    def run(self, **options: Any) -> None:
        job, options = self.job, given(options)
        if not (job.file or job.streams or self.syntax or self.config or self.quotes is False):
            running.run(job, **options)
            return
        is_stored = not job.streams and bool(self.diff or self.write or job.output)
        options["quotes"] = not is_stored if self.quotes is None else self.quotes
        editor = Editors(self.config, job.models, job.lexicons, job.device).editor(
            job.file.parent if job.file else None
        )
        editor.simplify("a", **options)  # refuses bad options once, not on every line
        if job.streams:
            streams.run(job, lambda item: self._item(editor, item, options))
        else:
            self._document(editor, options)

    def _item(self, editor: "Editor", item: str, options: dict[str, Any]) -> streams.Answer:
        revision = editor.simplify(item, self.syntax or "text", **options)
        return revision.rewrite, [(_as_read(finding), reason) for finding, reason in revision.left]

    def _document(self, editor: "Editor", options: dict[str, Any]) -> None:
        job = self.job
        syntax = self.syntax or (syntax_of(job.file) if job.file else "text")
        if job.file and (self.write or job.output):
            revision = editor.simplify_file(job.file, job.output or job.file, syntax, **options)
            if job.json:
                running.show(job, revision.rewrite)
            count = sum(edit.idiom is not None for edit in revision.rewrite.edits)
            logger.info("%s: %d idiom%s rewritten", job.output or job.file, count, "s" * (count != 1))
        elif job.file and self.diff:
            file = read_file(job.file)
            revision = editor.simplify(file.text, syntax, encoding=file.encoding, **options)
            mark = "\ufeff" if file.mark and file.encoding == "utf-8" else ""
            render.diff(unified(revision.rewrite, job.file.as_posix(), mark))
        else:
            revision = editor.simplify(job.read(), syntax, **options)
            if revision.rewrite.text:
                running.show(job, revision.rewrite)
        self._warn(revision)

    def _warn(self, revision: "Revision") -> None:
        for finding, reason in revision.left:
            render.kept(_as_read(finding), reason, f"{self.job.file or '-'}:{finding.line}:{finding.column}")


def _as_read(finding: "Finding") -> Occurrence:
    return replace(finding.idiom, text=finding.words)

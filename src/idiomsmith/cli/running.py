"""Running a verb over the command's input."""

from functools import partial
from typing import Any

from idiomsmith.cli import render, streams
from idiomsmith.cli.job import Job, given
from idiomsmith.errors import InputError
from idiomsmith.results import NO_REWRITE, Findings, Rewrite
from idiomsmith.tables.records import json_line


def run(job: Job, **options: Any) -> None:
    if job.output and not job.streams:
        raise InputError("--output goes with --lines, --column or simplify --file; add one, or redirect with >")
    text = "" if job.streams else job.read()

    from idiomsmith.api import Idiomsmith

    method = partial(getattr(Idiomsmith(job.models, job.lexicons, job.device), job.verb), **given(options))
    method("")  # refuses bad options once, not on every line

    def process(item: str) -> streams.Answer:
        result = method(item)
        kept = result.kept if isinstance(result, Rewrite) else ()
        return result, [(idiom, NO_REWRITE) for idiom in kept]

    if job.streams:
        streams.run(job, process)
    elif text:
        result, kept = process(text)
        for idiom, reason in kept:
            render.kept(idiom, reason)
        show(job, result)


def show(job: Job, result: Findings | Rewrite) -> None:
    if job.json:
        print(json_line(result.to_dict()), flush=True)
    elif isinstance(result, Rewrite):
        render.rewrite(result, "\n" if job.text is not None else "")
    else:
        render.findings(result, detailed=job.verb == "explain")

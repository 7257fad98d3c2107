"""The routes that only the page calls."""

from collections.abc import AsyncIterator
from dataclasses import asdict
from functools import partial
from pathlib import PurePath

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.study.kinds import KINDS
from idiomsmith.study.lesson import Lesson
from idiomsmith.verbs.options import FindOptions, Options
from idiomsmith.web import parts, schemas, uploads
from idiomsmith.web.dispatch import Dispatcher, while_connected
from idiomsmith.web.guard import UPLOADS
from idiomsmith.web.responses import Json, failure, problem
from idiomsmith.web.review import Review
from idiomsmith.web.search import LexiconSearch


def routes(dispatcher: Dispatcher, lexicon: LexiconSearch) -> APIRouter:
    """Reviewing, looking up, opening and saving a file, and study material."""
    router, editor, limits = APIRouter(), dispatcher.editor, dispatcher.limits
    for verb in schemas.VERBS:
        _add_review(router, dispatcher, verb)

    @router.post("/page/lookup")
    async def look_up(request: Request, body: schemas.Search) -> Response:
        groups = await while_connected(request, dispatcher.start(partial(lexicon.look_up, body.text), is_short=True))
        return Json([asdict(group) for group in groups])

    @router.post(f"{UPLOADS}open")
    def open_file(body: schemas.Upload) -> Response:
        opened = uploads.opened(body.name, body.data)
        limits.check_length(opened.text)
        return Json({"text": opened.text, "syntax": opened.syntax})

    @router.post(f"{UPLOADS}save")
    def save_file(body: schemas.Reviewed) -> Response:
        limits.check_length(body.text)
        content = uploads.with_text(uploads.opened(body.name, body.data), body.text)
        return Response(content, media_type="application/octet-stream")

    @router.post("/page/study")
    async def study(request: Request, body: schemas.Study) -> Response:
        def write() -> bytes:
            lesson = Lesson(editor, PurePath(body.name).stem)
            lesson.add(body.name, body.text, body.syntax or parts.pasted_syntax(body.text), level=body.level)
            return kind.write(lesson)

        limits.check_length(body.text)
        kind = KINDS[body.suffix]
        content = await while_connected(request, dispatcher.start(write, is_short=False))
        return Response(content, media_type=kind.media_type)

    return router


def _add_review(router: APIRouter, dispatcher: Dispatcher, verb: str) -> None:
    def plan(body: schemas.Ask) -> tuple[Options, Document, list[list[parts.Part]]]:
        options = dispatcher.editor.options(verb, **body.options())
        dispatcher.limits.check(options, body.text)
        document = Document(body.text, options.syntax or parts.pasted_syntax(body.text))
        batches = parts.batches(document, verb)
        if verb == "explain" and sum(map(len, batches)) > 1:  # only a lone phrase can be a headword to look up
            options = FindOptions(all=True)
        return options, document, batches

    async def review(body: schemas.Ask, skip: int = 0) -> Response:
        """A line of JSON for each batch after the first `skip`. If the client hangs up, no further batch is run."""
        lines = _lines(dispatcher, *await run_in_threadpool(plan, body), skip)
        # Nginx would otherwise hold the lines back until the last.
        return StreamingResponse(lines, media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})

    review.__annotations__["body"] = schemas.VERBS[verb]
    router.post(f"/page/{verb}")(review)


async def _lines(
    dispatcher: Dispatcher, options: Options, document: Document, batches: list[list[parts.Part]], skip: int
) -> AsyncIterator[bytes]:
    """The status has gone by the time of a failure, so that is a last line with a `detail`."""
    review = Review(dispatcher.editor, options, document)
    try:
        for done, batch in list(enumerate(batches, 1))[skip:]:
            is_short = await dispatcher.is_short(options, "\n\n".join(part.text for part in batch))
            found = await dispatcher.start(partial(review.of, batch), is_short)
            yield _line(Json(asdict(found) | {"done": done, "total": len(batches)}))
    except HTTPException as refusal:
        yield _line(problem(refusal.status_code, refusal.detail))
    except InputError as error:
        yield _line(problem(422, str(error)))
    except Exception as error:
        yield _line(failure(error))


def _line(answer: Response) -> bytes:
    return bytes(answer.body) + b"\n"

"""The application, and the public routes."""

from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from idiomsmith.api import Idiomsmith
from idiomsmith.editor import Editor
from idiomsmith.results import Findings, Rewrite
from idiomsmith.settings import Settings
from idiomsmith.verbs.options import VERBS, RewriteOptions
from idiomsmith.web import page, schemas
from idiomsmith.web.dispatch import Dispatcher
from idiomsmith.web.guard import Guard
from idiomsmith.web.hosts import Hosts
from idiomsmith.web.limits import Limits
from idiomsmith.web.responses import HANDLERS, Json
from idiomsmith.web.search import Hits, LexiconSearch

_STATIC = Path(__file__).parent / "static"
_PAGES = {"index.html": "/", "docs.html": "/docs"}
# Stated here because Windows' registry can call a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        413: "The request or its text is over a limit.",
        415: "The body is not declared as `application/json`.",
        422: "The JSON, an option or a mark in the text is wrong.",
        503: "The queue is full. `Retry-After` gives the seconds to wait.",
    }.items()
}


def create_app(
    smith: Idiomsmith, limits: Limits | None = None, settings: Settings | None = None, hosts: Hosts | None = None
) -> FastAPI:
    """The page and the API. `smith` must hold the lexicons of the settings. Without `hosts`, any name is served."""
    limits = limits or Limits()
    dispatcher = Dispatcher(Editor(settings, smith), limits)
    app = FastAPI(
        title="idiomsmith",
        version=metadata.version("idiomsmith"),
        description=(
            "Each verb takes a JSON object and answers as its command does under `--json`. A text can have "
            f"{limits.characters:,} characters, and a request {limits.body_bytes:,} bytes."
        ),
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "logs": False},  # these would export query strings and rejected bodies
        lifespan=dispatcher.running,
        exception_handlers=HANDLERS,
    )
    app.add_middleware(Guard, limits=limits, hosts=hosts)
    for verb in schemas.VERBS:
        _add_verb(app, dispatcher, verb)
    lexicon = LexiconSearch(dispatcher.editor.smith)
    app.include_router(page.routes(dispatcher, lexicon), include_in_schema=False)

    @app.post(
        "/v1/lexicon",
        operation_id="lexicon",
        description=schemas.Search.__doc__,
        response_model=Hits,
        responses={status: _REFUSALS[status] for status in (413, 415, 422)},
    )
    def search(body: schemas.Search) -> Response:
        return Json(asdict(lexicon.find(body.text, body.top)))

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, str | int]:
        """Answers at once, however busy the models are. `waiting` counts the requests in the queues."""
        return {"status": "ok", "version": app.version, "waiting": dispatcher.waiting}

    for path in _STATIC.iterdir():
        if path.suffix in _MEDIA_TYPES:
            _add_file(app, path)
    return app


def _add_verb(app: FastAPI, dispatcher: Dispatcher, verb: str) -> None:
    async def answer(request: Request, body: schemas.Ask) -> Response:
        result = await dispatcher.ask(request, dispatcher.editor.options(verb, **body.options()), body.text)
        return await run_in_threadpool(lambda: Json(result.to_dict()))

    answer.__annotations__["body"] = schemas.VERBS[verb]
    app.post(
        f"/v1/{verb}",
        name=verb,
        operation_id=verb,
        description=schemas.VERBS[verb].__doc__,
        response_model=Rewrite if issubclass(VERBS[verb], RewriteOptions) else Findings,
        response_description="The result, as the command prints it.",
        responses=_REFUSALS,
    )(answer)


def _add_file(app: FastAPI, path: Path) -> None:
    content = path.read_bytes()

    @app.api_route(_PAGES.get(path.name, f"/static/{path.name}"), methods=["GET", "HEAD"], include_in_schema=False)
    async def file() -> Response:
        return Response(content, media_type=_MEDIA_TYPES[path.suffix])

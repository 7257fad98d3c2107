"""JSON answers, and the one-line form of every refusal."""

import json
import logging
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from idiomsmith.errors import InputError, ModelError

logger = logging.getLogger("idiomsmith")
_NOT_JSON = 'the body is not a JSON object in UTF-8; send one such as {"text": "She threw in the towel."}'


class Json(JSONResponse):
    """In ASCII, since a lone surrogate has an escape but no UTF-8."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode("ascii")


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return Json({"detail": detail}, status, headers)


def failure(error: Exception) -> Response:
    """Logs the kind of error and where it arose, but not its message, which may quote the text."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    logger.error("a request failed with %s at %s", type(error).__name__, where)
    if isinstance(error, ModelError):
        return problem(500, "a model cannot be loaded; run `idiomsmith models download` on the server to see why")
    return problem(500, f"unexpected {type(error).__name__}; please report it, with the line in the server's log")


async def _refused(request: Request, error: HTTPException) -> Response:
    if error.status_code == 400:  # FastAPI's answer to bytes that are not UTF-8, and to nesting too deep to parse
        return problem(422, _NOT_JSON)
    if error.status_code in (404, 405):
        return problem(error.status_code, f"no such route takes {request.method}; see /docs", error.headers)
    return problem(error.status_code, error.detail, error.headers)


async def _invalid(_request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["type"] == "json_invalid" or len(first["loc"]) < 2:
        return problem(422, _NOT_JSON)
    reason = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
    return problem(422, f"{str(first['loc'][1])[:40]!r}: {reason[:1].lower()}{reason[1:]}; see /docs for the fields")


async def _unusable(_request: Request, error: InputError) -> Response:
    return problem(422, " ".join(str(error).split()))


HANDLERS: dict[Any, Any] = {HTTPException: _refused, RequestValidationError: _invalid, InputError: _unusable}

"""`idiomsmith serve`."""

import logging
from typing import Annotated

from typer import Option

from idiomsmith.cli import options
from idiomsmith.cli.extras import require

logger = logging.getLogger("idiomsmith")


def serve(
    host: Annotated[str, Option(help="The address to listen on. The default admits this computer only.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port. 0 takes any free one.")] = 8765,
    browser: Annotated[bool, Option(help="Open the page in a browser, when run from a terminal.")] = True,
    model: options.Models = None,
    lexicon: options.Lexicons = None,
) -> None:
    """Serve the web page and the HTTP API."""
    require("web", "fastapi", "uvicorn")

"""`idiomsmith serve`."""

import logging
import os
import sys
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
    device: options.DeviceOption = options.Device.cpu,
) -> None:
    """Serve the web page and the HTTP API."""
    require("web", "fastapi", "uvicorn")
    from idiomsmith.api import Idiomsmith
    from idiomsmith.web import server
    from idiomsmith.web.app import create_app

    with server.listen(host, port) as listener:  # before the models load, so that a busy port shows at once
        smith = Idiomsmith(model, lexicon, device)
        logger.info("Loading the models")
        server.warm_up(smith)
        app = create_app(smith)
        if not server.is_loopback(listener):
            logger.warning("other computers can use this server, with no password and no encryption")
        logger.info("Serving at %s (API reference at /docs; Ctrl+C stops)", server.url(listener))
        if browser and _at_a_desktop():
            import webbrowser

            webbrowser.open(server.url(listener))
        server.create(app).run([listener])


def _at_a_desktop() -> bool:
    """With no display, `webbrowser` would start a text browser in this terminal."""
    has_display = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
    return has_display and sys.stderr.isatty()

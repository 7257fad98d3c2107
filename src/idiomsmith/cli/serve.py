"""`idiomsmith serve`."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from idiomsmith.cli import flags
from idiomsmith.cli.extras import require
from idiomsmith.cli.projects import Projects

logger = logging.getLogger("idiomsmith")


def serve(
    context: Context,
    host: Annotated[str, Option(help="The address to listen on. The default admits this computer only.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port. 0 takes any free one.")] = 8765,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Also answer to this host name, as a reverse proxy sends it. Repeatable."),
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser, when run from a terminal.")] = True,
    config: Annotated[Path | None, Option(metavar="FILE", help="Follow the settings in this file.")] = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
) -> None:
    """Serve the web page and the HTTP API."""
    require("web", "fastapi", "uvicorn")
    from idiomsmith.web import server
    from idiomsmith.web.app import create_app
    from idiomsmith.web.hosts import Hosts

    hosts = Hosts([host, *(allow_host or ())] if host else allow_host or ())
    with server.listen(host, port) as listener:  # before the models load, so that a busy port shows at once
        editor = Projects(config, model, lexicon, device, context.obj).editor(None)
        logger.info("Loading the models")
        server.warm_up(editor.smith)
        checks_host = server.is_loopback(listener) or allow_host
        app = create_app(editor.smith, settings=editor.settings, hosts=hosts if checks_host else None)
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

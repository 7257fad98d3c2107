"""`idiomsmith lsp`."""

import os
from functools import partial
from typing import Annotated

from typer import Context, Option

from idiomsmith.cli import flags
from idiomsmith.cli.extras import require
from idiomsmith.cli.projects import Projects


def lsp(
    context: Context,
    config: flags.Config = None,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
    device: flags.DeviceOption = flags.Device.cpu,
    stdio: Annotated[bool, Option("--stdio", hidden=True, help="Some editors pass it; there is no other way.")] = True,
) -> None:
    """Serve an editor through the Language Server Protocol, on standard input and output."""
    require("lsp", "pygls")
    from idiomsmith.lsp.server import serve
    from idiomsmith.lsp.workspace import Workspace
    from idiomsmith.models.bundle import Bundle

    projects = partial(Projects, config, model, lexicon, device, context.obj)
    workspace = Workspace(projects, filter(None, [config, *(lexicon or ())]))
    status = serve(workspace, partial(Bundle, model or (), device, context.obj))
    os._exit(status)  # without waiting for a download, which leaves nothing half-made

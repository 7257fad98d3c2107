"""`--diff`: a patch that `git apply` takes, or coloured lines on a terminal."""

import sys
from pathlib import Path

from idiomsmith.cli import render
from idiomsmith.formats import diff
from idiomsmith.results import Rewrite
from idiomsmith.text.decoding import Decoded


def show(rewrite: Rewrite, path: Path, file: Decoded) -> None:
    """Print the changes to the file at `path`."""
    if sys.stdout.isatty():
        render.diff(diff.unified(rewrite, path.as_posix()))
    else:
        sys.stdout.buffer.writelines(diff.patch(rewrite, path.as_posix(), file))
        sys.stdout.buffer.flush()

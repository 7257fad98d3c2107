"""The files under a folder, less those that git ignores."""

from collections.abc import Callable
from pathlib import Path

import rignore

_FOREIGN = {".git", ".hg", ".svn", "node_modules"}


def files_under(folder: Path, is_excluded: Callable[[Path], bool]) -> list[Path]:
    """In order of name. Links to folders are not followed, and `folder` itself is read even if git ignores it."""
    real = folder.resolve()

    def shown(path: Path) -> Path:
        return folder / path.relative_to(real)

    found = rignore.walk(
        real,
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,  # a check should find the same on every machine
        require_git=any((place / ".git").exists() for place in (real, *real.parents)),  # then rules stop at its root
        should_exclude_entry=lambda path: path != real and (_is_foreign(path) or is_excluded(shown(path))),
    )
    return sorted(shown(path) for path in found if path.is_file())


def _is_foreign(path: Path) -> bool:
    """Whether a tool keeps it, and not the project's writers."""
    if path.name in _FOREIGN:
        return True
    if not path.is_dir():
        return path.name.startswith(("._", "~$"))  # macOS's attributes, and Word's locks
    is_draft = path.name.startswith(".") and path.suffix == ".partial"
    return is_draft or (path / "pyvenv.cfg").exists()

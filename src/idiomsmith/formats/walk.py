"""The documents under a folder, less those that git ignores."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from idiomsmith.formats.document import SUFFIXES
from idiomsmith.text.decoding import read_file

Rules = list[tuple[Path, GitIgnoreSpec]]  # each with the folder that it speaks of, outermost first
_FOREIGN = {".git", ".hg", ".svn", "node_modules"}


def documents(folder: Path, is_excluded: Callable[[Path], bool] = lambda _: False) -> Iterator[Path]:
    """In order of name. Links to folders are not followed, and `folder` itself is read even if git ignores it."""
    real = folder.resolve()
    rules = _inherited(real)
    waiting = [(folder, real, [] if _is_ignored(real, rules) else rules)]
    while waiting:
        shown, real, rules = waiting.pop()
        if not real.is_dir():
            yield shown
            continue
        rules = rules + _rules(real, real / ".gitignore")
        for path in sorted(real.iterdir(), reverse=True):
            if _is_wanted(path) and not _is_ignored(path, rules) and not is_excluded(shown / path.name):
                waiting.append((shown / path.name, path, rules))


def _is_wanted(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in SUFFIXES and path.is_file() and not path.name.startswith("._")
    is_draft = path.name.startswith(".") and path.suffix == ".partial"
    return not (path.is_symlink() or is_draft or path.name in _FOREIGN or (path / "pyvenv.cfg").exists())


def _inherited(folder: Path) -> Rules:
    """The rules from above `folder`: up to its repository's root, or else up to the working folder."""
    above = [folder, *folder.parents]
    root = next((place for place in above if (place / ".git").exists()), Path.cwd() if Path.cwd() in above else folder)
    rules = _rules(root, root / ".git" / "info" / "exclude")
    for place in reversed(above[1 : above.index(root) + 1]):
        rules += _rules(place, place / ".gitignore")
    return rules


def _rules(folder: Path, file: Path) -> Rules:
    if not file.is_file():
        return []
    return [(folder, GitIgnoreSpec.from_lines(filter(is_pattern, read_file(file).text.splitlines())))]


def is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: Path, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        if path != folder:
            verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * path.is_dir()).include
            if verdict is not None:
                return verdict
    return False

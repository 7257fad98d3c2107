"""Which files and lines differ from a git revision."""

import os
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.formats.inline import LINE_END


class Changes:
    """The working tree that holds `folder`, beside the commit at which its branch left `revision`."""

    def __init__(self, folder: Path, revision: str) -> None:
        self._revision = revision
        self._root = folder
        top = self._git("rev-parse", "--show-toplevel", remedy="run this inside a git repository")
        self._root = Path(os.fsdecode(top).removesuffix("\n")).resolve()
        remedy = "name a branch, tag or commit that shares history with HEAD, and fetch it in full"
        self._base = self._git("merge-base", "--end-of-options", revision, "HEAD", remedy=remedy).decode().strip()
        self._tracked = set(self._fields("ls-files", "-z"))
        self._earlier: dict[str, str | None] = {}  # each changed file's name at the base, if it had one
        fields = iter(self._fields("diff", "--name-status", "-z", "--find-renames", self._base, "--"))
        for status in fields:
            name = next(fields)
            self._earlier[next(fields) if status[0] in "RC" else name] = None if status == "A" else name

    def touches(self, path: Path) -> bool:
        """Whether a file is new or changed. One in a submodule is neither."""
        name = self._name(path)
        return name.as_posix() in self._earlier or self._tracked.isdisjoint(
            it.as_posix() for it in (name, *name.parents)
        )

    def earlier(self, path: Path) -> bytes:
        """A changed file as it was, under whatever name. Empty for a new one."""
        name = self._earlier.get(self._name(path).as_posix())
        return self._git("cat-file", "--filters", f"{self._base}:{name}") if name else b""

    def _name(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self._root):
            raise InputError(f"{path} is outside the repository {self._root}; check it without --since")
        return path.resolve().relative_to(self._root)

    def _fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _git(self, *arguments: str, remedy: str = "check the repository with `git status`") -> bytes:
        try:
            done = subprocess.run(["git", *arguments], cwd=self._root, capture_output=True, stdin=subprocess.DEVNULL)
        except FileNotFoundError as error:
            raise InputError("--since needs git, which is not on the path; install it") from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0] or "no common ancestor"
            raise InputError(f"cannot compare with {self._revision} ({said.removeprefix('fatal: ')}); {remedy}")
        return done.stdout


def changed_lines(old: str, new: str) -> set[int]:
    """The numbers, from 1, of the lines of `new` that were added or altered. Line ends do not count."""
    lines = LINE_END.split(new)
    blocks = SequenceMatcher(None, LINE_END.split(old), lines).get_matching_blocks()
    kept = {start + at for _, start, size in blocks for at in range(size)}
    return {at + 1 for at in range(len(lines)) if at not in kept}

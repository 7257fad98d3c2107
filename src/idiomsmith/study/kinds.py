"""The kinds of study material, by suffix."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from idiomsmith.errors import InputError

if TYPE_CHECKING:
    from idiomsmith.study.lesson import Lesson


@dataclass(frozen=True)
class Kind:
    """`writer` is named rather than imported, so that a run needs only the libraries that it uses."""

    writer: str  # module:function, which takes a lesson and a seed and returns the file's bytes
    media_type: str

    def write(self, lesson: "Lesson", seed: int = 0) -> bytes:
        """The file. A lesson with no idiom is refused."""
        if not lesson.items:
            raise InputError("no idiom was found, so there is nothing to study; try everyday phrases too (--level all)")
        write: Callable[[Lesson, int], bytes] = resolve_name(self.writer)
        return write(lesson, seed)


KINDS = {
    ".html": Kind("idiomsmith.study.sheet:write", "text/html"),
    ".csv": Kind("idiomsmith.study.glossary:write", "text/csv"),
    ".apkg": Kind("idiomsmith.study.deck:write", "application/apkg"),
}

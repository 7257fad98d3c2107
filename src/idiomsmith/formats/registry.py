"""The kinds of document that can be read. A format is a reader's module and one row here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from pkgutil import resolve_name

from idiomsmith.formats.passage import Passage


@dataclass(frozen=True)
class Format:
    """`reader` is named rather than imported, so that a run loads only the parsers that it uses."""

    reader: str  # module:function, which takes a document's source and yields its passages
    suffixes: tuple[str, ...]
    package: str | None = None  # for a binary format: module:class, an `opening.Package` that gives the source

    def read(self, source: str) -> Iterator[Passage]:
        """The document's prose, in order."""
        read: Callable[[str], Iterator[Passage]] = resolve_name(self.reader)
        return read(source)


FORMATS = {
    "text": Format("idiomsmith.formats.plain:read", (".txt", ".text")),
    "markdown": Format("idiomsmith.formats.markdown:read", (".md", ".markdown", ".mdown", ".mkd")),
    "html": Format("idiomsmith.formats.html:read", (".html", ".htm", ".xhtml")),
    "subtitles": Format("idiomsmith.formats.subtitles:read", (".srt", ".vtt")),
    "po": Format("idiomsmith.formats.strings.po:read", (".po", ".pot")),
    "xliff": Format("idiomsmith.formats.strings.xliff:read", (".xlf", ".xliff")),
    "json": Format("idiomsmith.formats.strings.json:read", (".json",)),
    "docx": Format("idiomsmith.formats.docx.prose:read", (".docx",), "idiomsmith.formats.docx.package:Package"),
}
_NAMES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
# Those that are read in a folder. A binary format needs a caller that reads through `opening.open_path`.
SUFFIXES = {suffix: name for suffix, name in _NAMES.items() if not FORMATS[name].package}


def syntax_of(path: PurePath) -> str:
    """The name of a file's format, by its suffix. Any other file is plain text."""
    return _NAMES.get(path.suffix.lower(), "text")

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
    "mdx": Format("idiomsmith.formats.mdx:read", (".mdx",)),
    "rst": Format("idiomsmith.formats.rst.blocks:read", (".rst", ".rest")),
    "asciidoc": Format("idiomsmith.formats.asciidoc.blocks:read", (".adoc", ".asciidoc")),
    "html": Format("idiomsmith.formats.html:read", (".html", ".htm", ".xhtml")),
    "subtitles": Format("idiomsmith.formats.subtitles:read", (".srt", ".vtt")),
    "po": Format("idiomsmith.formats.strings.po:read", (".po", ".pot")),
    "xliff": Format("idiomsmith.formats.strings.xliff:read", (".xlf", ".xliff")),
    "json": Format("idiomsmith.formats.strings.json:read", (".json",)),
    "docx": Format("idiomsmith.formats.docx.prose:read", (".docx",), "idiomsmith.formats.docx.package:Package"),
}
SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


def syntax_of(path: PurePath) -> str:
    """The name of a file's format, by its suffix. Any other file is plain text."""
    return SUFFIXES.get(path.suffix.lower(), "text")

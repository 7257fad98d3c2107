"""`check` and `simplify` for whole documents: only their prose is read, and their markup is kept."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from idiomsmith.api import Idiomsmith
from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.formats.document import Document, syntax_of
from idiomsmith.formats.passage import Passage
from idiomsmith.formats.quotations import quoted
from idiomsmith.formats.splicing import splice
from idiomsmith.results import NO_REWRITE, Edit, Occurrence, Rewrite
from idiomsmith.settings import Settings
from idiomsmith.text.decoding import read_file
from idiomsmith.text.edits import apply

logger = logging.getLogger("idiomsmith")


@dataclass(frozen=True)
class Finding:
    """An idiom in a document. Its offsets and its `text` are the source's, with any markup inside."""

    idiom: Occurrence
    line: int
    column: int
    end_line: int
    end_column: int  # exclusive
    quoted: bool
    words: str  # as a reader sees them

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        idiom = fields.pop("idiom")
        return fields | idiom


@dataclass(frozen=True)
class Revision:
    rewrite: Rewrite  # of the document's source
    left: tuple[tuple[Finding, str], ...]  # the idioms that stay, each with the reason


class Editor:
    """`smith` must hold the settings' lexicons; without it, they are loaded over the shipped models."""

    def __init__(self, settings: Settings | None = None, smith: Idiomsmith | None = None) -> None:
        self.settings = settings or Settings()
        self.smith = smith or Idiomsmith(lexicon=self.settings.lexicons)
        self._allowed = {headword for name in self.settings.allow for headword in self._headwords(name)}

    def check(self, text: str, syntax: str = "text", **options: Any) -> Iterator[Finding]:
        """The idioms in a document's prose, in order. The options are those of `Idiomsmith.find`."""
        document, options = Document(text, syntax), {"level": self.settings.level} | options
        for passage in document.passages():
            idioms = self.smith.find(passage.text, **options).idioms
            flags = _quoted(passage) if idioms else b""
            yield from (_finding(document, passage, it, flags) for it in idioms if self._counts(document, passage, it))

    def simplify(
        self, text: str, syntax: str = "text", *, quotes: bool = False, encoding: str = "utf-8", **options: Any
    ) -> Revision:
        """The document with its idioms in plain words. The options are those of `Idiomsmith.simplify`.

        Quoted words are rewritten only with `quotes`, and no edit is made that `encoding` cannot hold.
        """
        document, options = Document(text, syntax), {"level": self.settings.level} | options
        edits: list[Edit] = []
        left: list[tuple[Finding, str]] = []
        for passage in document.passages():
            result = self.smith.simplify(passage.text, **options)
            flags = _quoted(passage) if result.edits or result.kept else b""
            stay = [(it, NO_REWRITE) for it in result.kept if self._counts(document, passage, it)]
            for group in _with_repairs(result.edits):
                if self._counts(document, passage, edit := group[-1]):
                    placed = [_placed(text, passage, each) for each in group]
                    if reason := _objection(placed, bool(flags[edit.start]) and not quotes, encoding):
                        stay.append((self._occurrence(edit), reason))
                    else:
                        edits += filter(None, placed)
            stay.sort(key=lambda pair: pair[0].start)
            left += [(_finding(document, passage, idiom, flags), reason) for idiom, reason in stay]
        kept = tuple(finding.idiom for finding, _ in left)
        return Revision(Rewrite(text, apply(text, edits), tuple(edits), kept), tuple(left))

    def simplify_file(self, path: Path, output: Path, syntax: str | None = None, **options: Any) -> Revision:
        """Write the simplified file to `output`, which may be `path`: atomically, and in the file's own encoding."""
        file = read_file(path)
        revision = self.simplify(file.text, syntax or syntax_of(path), encoding=file.encoding, **options)
        in_place = output.exists() and output.samefile(path)
        if revision.rewrite.edits or not in_place:
            with replacing(output) as draft:
                draft.write(file.encode(revision.rewrite.output))
                if in_place and read_file(path) != file:
                    raise InputError("the file changed while it was being read, so nothing was written; run this again")
        return revision

    def _headwords(self, name: str) -> list[str]:
        entry = self.smith.lexicon.get(name)
        entries = [entry] if entry else [match.entry for match in self.smith.lexicon.matcher.find(name)]
        if not entries:
            logger.warning("%s allows %r, which the lexicon lacks; check its spelling", self.settings.path, name)
        return [entry.headword for entry in entries]

    def _counts(self, document: Document, passage: Passage, found: Occurrence | Edit) -> bool:
        return found.idiom not in self._allowed and not document.is_silenced(*passage.locate(found.start, found.end))

    def _occurrence(self, edit: Edit) -> Occurrence:
        """The idiom that an edit would have taken out."""
        idiom = Occurrence(edit.start, edit.end, edit.old, str(edit.idiom), True, edit.score, edit.definition or "")
        if not (entry := self.smith.lexicon.get(idiom.idiom)):
            return idiom
        sense = next((it for it in entry.senses if it.definition == edit.definition), entry.senses[0])
        return replace(idiom, level=entry.level, register=sense.register, substitutes=sense.plain_words)


def _quoted(passage: Passage) -> bytes:
    return b"\1" * len(passage.text) if passage.quoted else bytes(quoted(passage.text))


def _finding(document: Document, passage: Passage, idiom: Occurrence, flags: bytes) -> Finding:
    start, end = passage.locate(idiom.start, idiom.end)
    in_source = replace(idiom, start=start, end=end, text=document.source[start:end])
    return Finding(in_source, *document.position(start), *document.position(end), bool(flags[idiom.start]), idiom.text)


def _with_repairs(edits: tuple[Edit, ...]) -> Iterator[list[Edit]]:
    """Each edit after the repair that it needs (`a` to `an`), so that both are made or neither."""
    group: list[Edit] = []
    for edit in edits:
        group.append(edit)
        if edit.idiom is not None:
            yield group
            group = []


def _placed(source: str, passage: Passage, edit: Edit) -> Edit | None:
    """An edit of a passage's prose as an edit of the source."""
    new = splice(source, passage, edit.start, edit.end, edit.new)
    if new is None:
        return None
    others = [(other, splice(source, passage, edit.start, edit.end, other.new)) for other in edit.alternatives]
    alternatives = tuple(replace(other, new=spliced) for other, spliced in others if spliced)
    start, end = passage.locate(edit.start, edit.end)
    return replace(edit, start=start, end=end, old=source[start:end], new=new, alternatives=alternatives)


def _objection(edits: list[Edit | None], is_protected_quote: bool, encoding: str) -> str | None:
    if is_protected_quote:
        return "it is quoted (--quotes rewrites it)"
    for edit in edits:
        if edit is None:
            return "a rewrite would disturb the markup"
        try:
            edit.new.encode(encoding)
        except UnicodeEncodeError:
            return f'{encoding} cannot hold "{edit.new}" (save the file as UTF-8)'
    return None

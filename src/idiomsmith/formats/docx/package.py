"""A Word document's zip file: the parts that hold prose, and a copy in which some of them are changed."""

import codecs
import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from idiomsmith.errors import InputError
from idiomsmith.formats import xmltree
from idiomsmith.formats.docx import paragraphs
from idiomsmith.formats.docx.styles import Styles
from idiomsmith.formats.docx.tracking import Part, Words, tracked
from idiomsmith.results import Edit

MOST_PARTS = 10_000
LARGEST_UNPACKED = 500_000_000  # bytes of all the parts
LARGEST_XML = 50_000_000  # bytes of the parts that are read
MOST_TAGS = 2_000_000
_CONTENT_TYPES = "[Content_Types].xml"
_STORIES = ("main", "footnotes", "endnotes", "header", "footer")  # in the order of reading
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"


class Package:
    """`text` has a line for each paragraph of the body, the notes, the headers and the footers."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._parts: list[Part] = []
        self._wide: set[str] = set()  # the parts that are in UTF-16
        self._size = self._tags = 0
        self._words: list[Words] = []
        with self._archive() as archive:
            self._check(archive)
            self.text = "".join(self._prose(archive))

    def rewritten(self, edits: Sequence[Edit]) -> bytes:
        """The document with each edit as a tracked change. A part with no edit keeps its bytes."""
        if not (edits and self._words):
            return self._data
        changed, copy = tracked(self._words, self._parts, edits), io.BytesIO()
        with self._archive() as archive, zipfile.ZipFile(copy, "w") as output:
            for old in archive.infolist():
                new = zipfile.ZipInfo(old.filename, old.date_time)
                new.compress_type, new.external_attr = old.compress_type, old.external_attr
                if (data := changed.get(old.filename)) is not None:
                    output.writestr(new, data.decode().encode("utf-16") if old.filename in self._wide else data)
                else:
                    with archive.open(old) as source, output.open(new, "w") as target:
                        shutil.copyfileobj(source, target)
        return copy.getvalue()

    @contextmanager
    def _archive(self) -> Iterator[zipfile.ZipFile]:
        if self._data.startswith(_OLD_OR_LOCKED):
            raise InputError(f"{self._name} has a password or is in Word's old format; save a .docx without one")
        try:
            with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
                yield archive
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError) as error:
            raise InputError(f"{self._name} is damaged, or no Word document; save it again as .docx") from error

    def _check(self, archive: zipfile.ZipFile) -> None:
        members = archive.infolist()
        if len(members) > MOST_PARTS:
            raise InputError(f"{self._name} is over the limit of {MOST_PARTS:,} parts; split it")
        if sum(member.file_size for member in members) > LARGEST_UNPACKED:
            raise InputError(f"{self._name} is over the limit of {LARGEST_UNPACKED // 10**6} MB unpacked; split it")
        if len({member.filename for member in members} - {""}) < len(members):
            raise zipfile.BadZipFile("parts share a name")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise zipfile.BadZipFile("Word does not compress in this way")

    def _prose(self, archive: zipfile.ZipFile) -> Iterator[str]:
        kinds = self._kinds(archive)
        if "main" not in kinds.values():
            raise InputError(f"{self._name} is a zip file but no Word document; save it again as .docx")
        styles = Styles(next((self._read(archive, name)[1] for name in kinds if kinds[name] == "styles"), None))
        at = 0
        for name in (name for story in _STORIES for name in kinds if kinds[name] == story):
            part, root = self._read(archive, name)
            if kinds[name] == "main":
                styles.fonts_tell = not paragraphs.is_mostly_fixed_width(root, styles)
            for line in paragraphs.Reader(styles).lines(root):
                for text, place in (*line, paragraphs.Stretch("\n")):
                    if place:
                        self._words.append(Words(at, text, part, *place))
                    at += len(text)
                    yield text

    def _kinds(self, archive: zipfile.ZipFile) -> dict[str, str]:
        """Each of Word's own parts, with the last word of its content type."""
        names = {name.lower(): name for name in archive.namelist()}
        if _CONTENT_TYPES.lower() not in names:
            return {}
        declared = [it.attributes for it in self._read(archive, names[_CONTENT_TYPES.lower()])[1].children]
        usual = next((it.get("ContentType", "") for it in declared if it.get("Extension") == "xml"), "")
        types = {"word/document.xml": usual}  # some programs declare the main part only by its suffix
        types |= {it.get("PartName", "").lstrip("/").lower(): it.get("ContentType", "") for it in declared}
        return {
            names[name]: kind.removesuffix("+xml").rpartition(".")[2]
            for name, kind in types.items()
            if name in names and "word" in kind and not name.startswith("word/glossary/")
        }

    def _read(self, archive: zipfile.ZipFile, name: str) -> tuple[Part, xmltree.Element]:
        size = archive.getinfo(name).file_size
        self._size += size
        if self._size > LARGEST_XML:
            raise InputError(f"{self._name} is over the limit of {LARGEST_XML // 10**6} MB of XML; split it")
        with archive.open(name) as file:
            data = file.read(size)  # and no more, whatever it unpacks to
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._wide.add(name)
            data = data.decode("utf-16").encode()
        self._tags += data.count(b"<")
        if self._tags > MOST_TAGS:
            raise InputError(f"{self._name} is over the limit of {MOST_TAGS:,} XML tags; split it")
        self._parts.append(part := Part(name, data))
        return part, xmltree.parse(data, f"{name!r} in {self._name}")

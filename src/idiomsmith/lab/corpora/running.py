"""Running text, as labels name it: a file under the data folder, or one document of a file that holds many."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from idiomsmith.errors import TrainingError
from idiomsmith.formats.document import Document
from idiomsmith.formats.passage import Passage
from idiomsmith.formats.registry import syntax_of
from idiomsmith.lab.corpora.records import read_text
from idiomsmith.text.checksums import checksum
from idiomsmith.text.decoding import read_file

_NOT_PROSE = re.compile(r"\A(?:\s|\.\. |>>>|PEP:)|^[=\-~^+#*]{3}", re.MULTILINE)


class Text:
    """`name` is a path with forward slashes, with `#` and the document's id or line where the file holds many.

    Offsets count the code points of `source`: the file as it was saved, or the document's sentences. reStructuredText
    was labelled as plain text, and is read so.
    """

    def __init__(self, data: Path, name: str) -> None:
        file, _, member = name.partition("#")
        if not (data / "text").is_dir():
            raise TrainingError(f"there is no {data / 'text'}; run `idiomsmith data fetch text`, or give --data")
        self.name, self.syntax = name, "text" if file.endswith(".rst") else syntax_of(PurePosixPath(file))
        self.source = ""  # of a file that is not here, whose labels are then left out
        if (data / file).is_file():
            self.source = members(data, file).get(member, "") if member else read_file(data / file).text
        self.passages = list(Document(self.source, self.syntax).passages())
        self._starts = [passage.pieces[0].start for passage in self.passages]

    def prose_passages(self) -> Iterator[Passage]:
        """Those worth labelling. Of reStructuredText, what is indented or underlined is left out."""
        for passage in self.passages:
            written = self.source[passage.pieces[0].start : passage.pieces[-1].end]
            is_markup = self.name.endswith(".rst") and _NOT_PROSE.search(written)
            if len(passage.text.split()) > 1 and not is_markup:
                yield passage

    def checksum(self, start: int, end: int) -> str:
        """By which a label makes sure of its stretch of the source."""
        return checksum(self.source[start:end])

    def labelled(self, row: Mapping[str, str]) -> tuple[Passage, int, int] | None:
        """The `prose` that a label names, unless the text has changed there."""
        start, end = int(row["start"]), int(row["end"])
        return self.prose(start, end) if self.checksum(start, end) == row["checksum"] else None

    def prose(self, start: int, end: int) -> tuple[Passage, int, int] | None:
        """The passage in which a stretch of the source begins, and the stretch's place in that passage's text."""
        if not (at := bisect_right(self._starts, start)):
            return None
        passage = self.passages[at - 1]
        first, last = passage.offset(start), passage.offset(end)
        return (passage, first, last) if first < last else None


@lru_cache(maxsize=4096)
def text(data: Path, name: str) -> Text:
    """A text, read once."""
    return Text(data, name)


def names(data: Path, source: str) -> Iterator[str]:
    """The texts of a folder, or of a file that holds many."""
    if (data / source).is_file():
        yield from (f"{source}#{member}" for member in members(data, source))
    for path in sorted((data / source).rglob("*")):
        if path.is_file() and "LICENSE" not in path.name:
            yield path.relative_to(data).as_posix()


@cache
def members(data: Path, file: str) -> dict[str, str]:
    """The documents of a CoNLL-U file by their ids, or the narratives of a JSON Lines file by their lines."""
    lines = read_text(data, file).split("\n")
    if file.endswith(".jsonl"):
        narratives = {str(number): json.loads(line)["narrative"] for number, line in enumerate(lines, 1) if line}
        return {number: re.sub("</?b>", "", narrative) for number, narrative in narratives.items()}
    documents: dict[str, str] = {}
    current = ""
    for line in lines:
        field, _, value = line.partition(" = ")
        if field == "# newdoc id":
            current, documents[value] = value, ""
        elif field.startswith("# newpar") and documents[current]:
            documents[current] += "\n\n"
        elif field == "# text":
            documents[current] += f"{value} "
    return documents

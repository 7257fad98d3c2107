"""What every kind of study material is made from: the texts, and the idioms in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from idiomsmith.editor import Editor
from idiomsmith.formats.document import Document
from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.results import Occurrence
from idiomsmith.study.prose import as_read, printable
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentences

_LONGEST_SIDE = 300  # characters of a sentence on each side of its idiom
_LONGEST_HEADING = 80


@dataclass(frozen=True)
class Item:
    """One sense of one idiom, where the texts first use it."""

    number: int
    entry: Entry
    sense: Sense
    sentence: Context
    source: str  # the text's name

    @property
    def example(self) -> str:
        """Another sentence with the idiom in this sense, if the lexicon has one."""
        return twins(self.sense.examples[0])[0].text if self.sense.examples else ""


@dataclass(frozen=True)
class Run:
    """Some words of a paragraph. An idiom's have its item."""

    words: str
    item: Item | None = None
    is_first: bool = False


@dataclass(frozen=True)
class Text:
    """A document's prose."""

    name: str
    paragraphs: list[list[Run]]

    @property
    def has_heading(self) -> bool:
        """Whether the first paragraph is short and no sentence."""
        first = "".join(run.words for run in self.paragraphs[0]).strip() if len(self.paragraphs) > 1 else ""
        return 0 < len(first) <= _LONGEST_HEADING and first[-1].isalnum() and "\n" not in first


class Lesson:
    """Texts, and their idioms in the order in which they first appear."""

    def __init__(self, editor: Editor, title: str) -> None:
        self.editor, self.title = editor, printable(title)
        self.texts: list[Text] = []
        self._items: dict[Sense, Item] = {}

    @property
    def items(self) -> list[Item]:
        """Each sense once."""
        return list(self._items.values())

    @property
    def drilled(self) -> list[Item]:
        """The items that may be practised: those with no vulgar or offensive sense."""
        return [item for item in self.items if item.entry.suggestible]

    def add(self, name: str, source: str, syntax: str, **options: Any) -> None:
        """Read a document. The options are those of `Editor.check`."""
        name = printable(name)
        found = {finding.idiom.start: finding.idiom for finding in self.editor.check(source, syntax, **options)}
        paragraphs = []
        for passage in Document(source, syntax).passages():
            shown = as_read(source, passage, keeps_lines=syntax == "text")
            places = (at for piece in passage.pieces if piece.text for at in range(piece.start, piece.end))
            idioms = [(shown.offset(at), shown.offset(found[at].end), found[at]) for at in places if at in found]
            paragraphs.append(list(self._runs(name, shown.text, idioms)))
        self.texts.append(Text(name, paragraphs))

    def _runs(self, name: str, text: str, idioms: list[tuple[int, int, Occurrence]]) -> Iterator[Run]:
        ends = [end for _, end in sentences(text)] if idioms else []
        at = len(text) - len(text.lstrip())
        for start, end, idiom in idioms:
            entry = self.editor.smith.lexicon.get(str(idiom.idiom))
            assert entry is not None
            sense = next(sense for sense in entry.senses if sense.definition == idiom.definition)
            if is_first := sense not in self._items:
                self._items[sense] = Item(len(self._items) + 1, entry, sense, _sentence(text, ends, start, end), name)
            yield Run(text[at:start])
            yield Run(text[start:end], self._items[sense], is_first)
            at = end
        yield Run(text[at:].rstrip())


def _sentence(text: str, ends: list[int], start: int, end: int) -> Context:
    """The sentence around `text[start:end]`, on one line. One that runs on is cut short."""
    left = text[max((at for at in ends if at <= start), default=0) : start].lstrip()
    right = text[end : min((at for at in ends if at >= end), default=len(text))].rstrip()
    if len(left) > _LONGEST_SIDE:
        left = "… " + left[-_LONGEST_SIDE:].split(" ", 1)[-1]
    if len(right) > _LONGEST_SIDE:
        right = right[:_LONGEST_SIDE].rsplit(" ", 1)[0] + " …"
    return Context(*(part.replace("\n", " ") for part in (left, text[start:end], right)))

"""Model-labelled edits of seeded dev texts. A label names its edit by a checksum of the text and the edit."""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from idiomsmith.lab.corpora import magpie, pie, requests
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.corpora.records import read_text
from idiomsmith.lab.real_text import sheets
from idiomsmith.lexicon.lexicon import built_in
from idiomsmith.text.checksums import checksum
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentence_of, sentences
from idiomsmith.verbs.find import may_be_within

_LONGEST_TEXT = 400


@dataclass(frozen=True)
class EditSet:
    """Texts for one verb, whose labels are in `labels/edits/NAME.tsv`."""

    name: str
    verb: str
    size: int
    read: Callable[[Path], Iterable[str]]

    def texts(self, data: Path) -> list[str]:
        """The seeded sample."""
        texts = sorted({text for text in self.read(data) if len(text) < _LONGEST_TEXT})
        return random.Random(0).sample(texts, min(self.size, len(texts)))

    def labels(self) -> dict[str, bool]:
        """Whether each edit is good enough, by its key. An idiom or a metaphor may be stilted, but not plain words."""
        good = ("right",) if self.verb == "simplify" else ("right", "stilted")
        return {row["edit"]: row["label"] in good for row in read_labels(LABELS / "edits" / f"{self.name}.tsv")}


def key(text: str, start: int, end: int, new: str) -> str:
    """The name of an edit in a label file."""
    return checksum(f"{text}|{start}|{end}|{new}")


def _fiction(data: Path) -> Iterator[str]:
    for line in read_text(data, "narratives/train.jsonl").splitlines():
        text = json.loads(line)["narrative"]
        for start, end in sentences(text):
            if re.fullmatch(r"[A-Z][\w ,']{25,90}\.", sentence := text[start:end].strip()):
                yield sentence


def _real_uses(data: Path) -> Iterator[str]:
    """The sentences of running text in which the matcher proposes an opaque entry."""
    for text in sheets.texts(data, "dev") if (data / "text").is_dir() else ():
        for passage in text.prose_passages():
            matches = (it for it in built_in().matcher.find(passage.text) if may_be_within("opaque", it))
            yield from (sentence_of(Context.around(passage.text, it.start, it.end)).text for it in matches)


def _requests(data: Path) -> list[str]:
    return requests.marked(data, "dev") if (data / "text").is_dir() else []


SETS = (
    EditSet("simplify-text", "simplify", 2500, _real_uses),
    EditSet("idiomize-marked", "idiomize", 750, _requests),
    EditSet("simplify", "simplify", 1500, lambda data: (use.context.text for use in magpie.uses(data, "dev"))),
    EditSet("idiomize-pie", "idiomize", 250, lambda data: (pair.plain_context.text for pair in pie.pairs(data, "dev"))),
    EditSet("idiomize-fiction", "idiomize", 250, _fiction),
    EditSet("metaphor", "metaphor", 300, _fiction),
)

"""Whole sentences as token ids, with each family's way of writing a blank and a marked verb."""

import re
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from idiomsmith.lab.corpora.records import align
from idiomsmith.text import marks

_MASKS = ("<mask>", "<extra_id_0>", "<mask_1>", "[MASK]")  # BART, T5, Pegasus, BERT


@dataclass(frozen=True, slots=True)
class Example:
    source: list[int]
    target: list[int]
    phrase: tuple[int, int]  # the target's tokens that differ from the source
    texts: tuple[str, str]

    def __len__(self) -> int:
        return len(self.source)


class SentenceCodec:
    def __init__(self, path: Path, end: int, max_length: int) -> None:
        self.tokenizer, self.end, self.max_length = Tokenizer.from_file(str(path)), end, max_length
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.mask = next((mask for mask in _MASKS if self.tokenizer.token_to_id(mask) is not None), "___")
        # T5's vocabulary has no `<`, so its sentinels stand for the tags.
        self.tags = ("<extra_id_0>", "<extra_id_1>") if self.mask == "<extra_id_0>" else ("<V>", "<V>")

    def source(self, text: str) -> list[int]:
        text = re.sub(marks.VERB, lambda mark: f"{self.tags[0]} {mark['verb'].strip()} {self.tags[1]}", text)
        return self._ended(self.tokenizer.encode(re.sub(marks.BLANK, self.mask, text)).ids)

    def example(self, source: str, target: str) -> Example:
        encoded, changed = self.tokenizer.encode(target), align(target, source)[0]
        ids = self._ended(encoded.ids)
        start, end = len(changed.left), len(changed.left) + len(changed.phrase)
        own = [at for at, (left, right) in enumerate(encoded.offsets[: len(ids) - 1]) if left < end and start < right]
        phrase = (own[0], own[-1] + 1) if own else (0, len(ids) - 1)
        return Example(self.source(source), ids, phrase, (source, target))

    def text(self, ids: list[int]) -> str:
        return " ".join(self.tokenizer.decode(ids, skip_special_tokens=True).split())

    def _ended(self, ids: list[int]) -> list[int]:
        return [*(ids[:-1] if ids[-1:] == [self.end] else ids)[: self.max_length - 1], self.end]

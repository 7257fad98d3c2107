"""The tagger's input format, shared by the lab and the tool. Changing it needs a new input format in `manifest.py`."""

from collections.abc import Sequence

from tokenizers import Tokenizer

from idiomsmith.text.context import tidy

Span = tuple[int, int]
PLAIN, OPAQUE, EVERYDAY, TERM = TAGS = range(4)  # what a word can be part of; names count as terms
_MOST_TOKENS = 400


class TaggingCodec:
    """Turns a sentence's words into token ids."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._frame: list[int] = tokenizer.encode("").ids  # the tokens that open and close any text

    def encode(self, text: str, words: Sequence[Span]) -> tuple[list[int], list[int]]:
        """The ids, and the place among them of each word's first token."""
        ids, firsts = self._frame[:1], []
        for at, (start, end) in enumerate(words):
            space = "" if at and words[at - 1][1] == start else " "
            firsts.append(len(ids))
            ids += (self._ids(space + tidy(text[start:end])) or self._ids("-"))[: _MOST_TOKENS // len(words)]
        return ids + self._frame[1:], firsts

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

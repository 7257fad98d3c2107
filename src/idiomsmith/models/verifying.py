"""The verifier's input format, shared by the lab and the tool. Changing it needs a new one in `manifest.py`."""

import re
from dataclasses import dataclass

from tokenizers import Tokenizer

from idiomsmith.models.readings import Reading
from idiomsmith.text.context import Context, tidy
from idiomsmith.text.inflection import indefinite_article

CLEAN, STILTED, UNTRUE, BROKEN = GRADES = range(4)  # the last two are harmful: to the meaning, and to the grammar
_BEFORE, _AFTER, _DEFINITION_WORDS = 11, 7, 8
_MOST_TOKENS = 80  # of each piece
_ARTICLE = re.compile(r"\ban?\Z")


@dataclass(frozen=True, slots=True)
class Change:
    """`new` in place of the context's phrase, which is empty for a blank."""

    context: Context
    new: str
    definition: str = ""  # of the idiom that goes out or comes in


class VerifyingCodec:
    """Turns a change into token ids: the sentence as it would read, and then the words that stood there."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._frame: list[int] = tokenizer.encode("").ids  # the tokens that open and close any text

    def encode(self, change: Change) -> Reading:
        """The reading's phrase is the new words and a token on either side, since a fault often shows at a seam."""
        window = change.context.window(_BEFORE, _AFTER)
        meaning = " ".join(tidy(change.definition).split()[:_DEFINITION_WORDS])
        mended = _ARTICLE.sub(indefinite_article(change.new), window.left)  # as it would be beside the edit
        left = self._frame[:1] + self._ids(mended)[-_MOST_TOKENS:]
        new = self._ids(tidy(change.new))[:_MOST_TOKENS]
        right = self._ids(window.right, is_spaced=change.context.right[:1].isspace())[:_MOST_TOKENS]
        old = self._ids(f"{window.phrase or '_'}: {meaning}")[:_MOST_TOKENS]
        closing = self._frame[1:]
        return Reading(left + new + right + closing + old + closing, len(left) - 1, len(left) + len(new) + 1)

    def _ids(self, text: str, is_spaced: bool = True) -> list[int]:
        spaced = f" {text}" if is_spaced and text else text
        return self._tokenizer.encode(spaced, add_special_tokens=False).ids

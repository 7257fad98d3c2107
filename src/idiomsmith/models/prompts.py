"""The generator's input format, shared by the lab and the tool.

Every verb is a blank to fill: a short instruction, then the sentence with a mask in the phrase's place. The target is
the phrase alone. Changing anything here needs a new input format in `manifest.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from idiomsmith.errors import ModelError
from idiomsmith.text.context import Context, tidy


@dataclass(frozen=True, slots=True)
class Prompt:
    """The text on either side of the mask."""

    left: str
    right: str


def _prompt(instruction: str, context: Context) -> Prompt:
    return Prompt(f"{instruction}: {context.left}".rstrip(), context.right)


def fill(context: Context) -> Prompt:
    return _prompt("phrase", context.window(16, 10))


def metaphor(context: Context) -> Prompt:
    window = context.window(12, 10)
    return _prompt(f"metaphor {window.phrase.lower()}".rstrip(), window)


def simplify(context: Context, substitutes: Sequence[str]) -> Prompt:
    window = context.window(10, 7)
    return _prompt(f"plain {window.phrase} ({tidy(', '.join(substitutes))})", window)


def fluency(context: Context) -> Prompt:
    """It names no substitutes, so their scores owe nothing to copying, and are comparable between senses."""
    window = context.window(12, 10)
    return _prompt(f"plain {window.phrase}", window)


def idiomize(context: Context) -> Prompt:
    window = context.window(12, 8)
    return _prompt(f"phrase for {window.phrase}", window)


@dataclass(frozen=True, slots=True)
class _Convention:
    """How a family of models writes a blank and its answer."""

    opening: tuple[str, ...]
    mask: str
    answer_opening: tuple[str, ...]
    answer_end: str
    space: str  # what must precede a word that does not begin the text


CONVENTIONS = {
    "t5": _Convention((), "<extra_id_0>", ("<pad>", "<extra_id_0>"), "<extra_id_1>", ""),
    "bart": _Convention(("<s>",), "<mask>", ("</s>", "<s>"), "</s>", " "),
}


def load_tokenizer(path: Path) -> Tokenizer:
    """A tokenizer that neither pads nor truncates, and reads `[SEP]` in a user's text as plain text."""
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def token_id(tokenizer: Tokenizer, token: str) -> int:
    found = tokenizer.token_to_id(token)
    if found is None:
        raise ModelError(f"the backbone's tokenizer has no {token}; use the tokenizer.json that came with it")
    return found


class PromptCodec:
    """Turns prompts and answers into one family's token ids."""

    def __init__(self, tokenizer: Tokenizer, family: str) -> None:
        self._tokenizer = tokenizer
        convention = CONVENTIONS[family]
        self._space = convention.space
        self._opening = [token_id(tokenizer, token) for token in convention.opening]
        self._mask = token_id(tokenizer, convention.mask)
        self._closing = token_id(tokenizer, "</s>")
        self.answer_opening: list[int] = [token_id(tokenizer, token) for token in convention.answer_opening]
        self.answer_end: int = token_id(tokenizer, convention.answer_end)

    def source(self, prompt: Prompt) -> list[int]:
        return [*self._opening, *self._ids(prompt.left), self._mask, *self._ids(prompt.right), self._closing]

    def answer(self, phrase: str) -> list[int]:
        """The phrase's tokens and the end mark; `answer_opening` goes before them in the decoder."""
        return [*self._ids(tidy(phrase)), self.answer_end]

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(self._space + text, add_special_tokens=False).ids if text else []

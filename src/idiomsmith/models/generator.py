"""The generator at run time. It only ever chooses among phrases that it is offered."""

import heapq
import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path as FilePath

from idiomsmith.lanes import MOST_LANES
from idiomsmith.models.engine.session import Session
from idiomsmith.models.engine.tree import Path, Tree
from idiomsmith.models.prompts import Prompt, PromptCodec, load_tokenizer

_HOPELESS = 12.0  # nats behind the best open branch


class Choices:
    """A large set of phrases, arranged by their tokens for a search."""

    def __init__(self, answers: Iterable[tuple[str, Sequence[int]]]) -> None:
        self.phrases: dict[Path, str] = {}
        self.next: dict[Path, list[int]] = {}
        for phrase, tokens in answers:
            path = tuple(tokens)
            if self.phrases.setdefault(path, phrase) is phrase:
                for size in reversed(range(len(path))):
                    known = path[:size] in self.next
                    self.next.setdefault(path[:size], []).append(path[size])
                    if known:
                        break


class Generator:
    def __init__(self, folder: FilePath, device: str = "cpu") -> None:
        family = json.loads((folder / "config.json").read_bytes())["model_type"]
        self._codec = PromptCodec(load_tokenizer(folder / "tokenizer.json"), family)
        self._encoder, self._decoder = (Session(folder / f"{name}.onnx", device) for name in ("encoder", "decoder"))
        self._encode = lru_cache(MOST_LANES)(lambda prompt: self._encoder.encode(self._codec.source(prompt)))
        self._opening = tuple(self._codec.answer_opening)

    def score(self, prompt: Prompt, phrases: Sequence[str]) -> list[float]:
        """Each phrase's log-probability as the whole answer, all in one pass."""
        answers = [self._opening + tuple(self._codec.answer(phrase)) for phrase in phrases]
        paths = list(dict.fromkeys(answer[:size] for answer in answers for size in range(1, len(answer))))
        if not paths:
            return []
        after = dict(zip(paths, self._tree(prompt).grow(paths), strict=True))
        first = len(self._opening)
        return [sum(float(after[answer[:at]][answer[at]]) for at in range(first, len(answer))) for answer in answers]

    def choices(self, phrases: Iterable[str]) -> Choices:
        spell = lru_cache(maxsize=None)(lambda word: self._codec.answer(word)[:-1])  # tokens never span a space
        end = self._codec.answer_end
        unique = dict.fromkeys(phrases)
        return Choices(
            (phrase, [*(token for word in phrase.split() for token in spell(word)), end]) for phrase in unique
        )

    def search(
        self, prompt: Prompt, choices: Choices, width: int, allowed: Callable[[str], bool] = lambda _: True
    ) -> list[tuple[str, float]]:
        """The likeliest choices and their log-probabilities, best first, by a beam search that cannot leave the set."""
        tree, opening, end = self._tree(prompt), self._opening, self._codec.answer_end
        rows = tree.grow([opening[: size + 1] for size in range(len(opening))])[-1:]
        beam: list[tuple[float, Path]] = [(0.0, ())]
        finished: list[tuple[float, str]] = []
        while choices.next:
            grown = []
            for (total, path), row in zip(beam, rows, strict=True):
                tokens = choices.next[path]
                for token, gain in zip(tokens, row[tokens].tolist(), strict=True):
                    if token != end:
                        grown.append((total + gain, (*path, token)))
                    elif allowed(phrase := choices.phrases[(*path, token)]):
                        finished.append((total + gain, phrase))
            beam = heapq.nlargest(width, grown)
            if beam:  # a branch only loses probability, so one below `width` finished phrases cannot win
                floor = heapq.nlargest(width, finished)[-1][0] if len(finished) >= width else beam[0][0] - _HOPELESS
                beam = [branch for branch in beam if branch[0] > floor]
            if not beam:
                break
            rows = tree.grow([opening + path for _, path in beam])
        return [(phrase, total) for total, phrase in sorted(finished, reverse=True)]

    def _tree(self, prompt: Prompt) -> Tree:
        return Tree(self._decoder, self._encode(prompt))

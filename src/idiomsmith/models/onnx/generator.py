"""The generator at run time."""

import heapq
import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path as FilePath
from typing import Any

import numpy as np

from idiomsmith.lanes import MOST_LANES
from idiomsmith.models.choices import Choices, Path
from idiomsmith.models.guide import Guide
from idiomsmith.models.onnx.session import Session
from idiomsmith.models.onnx.tree import Tree
from idiomsmith.models.prompts import Prompt, PromptCodec, load_tokenizer

_HOPELESS = 12.0  # nats behind the best open branch


class OnnxGenerator:
    """A `Generator` on the engine."""

    def __init__(self, folder: FilePath, device: str = "cpu") -> None:
        self._folder = folder
        family = json.loads((folder / "config.json").read_bytes())["model_type"]
        self._codec = PromptCodec(load_tokenizer(folder / "tokenizer.json"), family)
        self._encoder, self._decoder = (Session(folder / f"{name}.onnx", device) for name in ("encoder", "decoder"))
        self._encode = lru_cache(MOST_LANES)(lambda prompt: self._encoder.encode(self._codec.source(prompt)))
        self._opening = tuple(self._codec.answer_opening)

    @cached_property
    def _notes(self) -> dict[str, Any]:
        path = self._folder / "notes.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def guide(self, verb: str, answers: Sequence[Sequence[str]]) -> Guide:
        return Guide(self._notes.get("guides", {}).get(verb, {}), answers)

    def state(self, prompt: Prompt) -> np.ndarray:
        """The decoder's last state at the blank, which is what a guide reads."""
        tree = self._tree(prompt)
        tree.grow([self._opening[: size + 1] for size in range(len(self._opening))])
        return tree.states[-1]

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
        self,
        prompt: Prompt,
        choices: Choices,
        width: int,
        allowed: Callable[[str], bool] = lambda _: True,
        steer: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> list[tuple[str, float]]:
        """The likeliest choices and their log-probabilities, best first, by a beam search that cannot leave the set.

        `steer` turns the state at the blank into nats for each of `choices.listed`. They are added to the result, and
        a branch is ranked with the most that it could still get.
        """
        tree, opening, end = self._tree(prompt), self._opening, self._codec.answer_end
        rows = tree.grow([opening[: size + 1] for size in range(len(opening))])[-1:]
        bonuses = steer(tree.states[-1]) if steer else np.zeros(len(choices.listed))
        beam: list[tuple[float, float, Path]] = [(0.0, 0.0, ())]  # with its bonus, without, and the tokens
        finished: list[tuple[float, str]] = []
        while choices.listed:
            grown = []
            for (_, total, path), row in zip(beam, rows, strict=True):
                tokens, best = choices.after(path, bonuses)
                totals = total + row[tokens].astype(np.float64)
                hopes = totals + best
                for at in np.argsort(-hopes)[: width + 1].tolist():
                    if tokens[at] != end and hopes[at] > -np.inf:
                        grown.append((float(hopes[at]), float(totals[at]), (*path, tokens[at])))
                if (phrase := choices.phrases.get((*path, end))) is not None and allowed(phrase):
                    finished.append((float(hopes[tokens.index(end)]), phrase))
            beam = heapq.nlargest(width, grown)
            if beam:  # a branch only loses probability, so one below `width` finished phrases cannot win
                floor = heapq.nlargest(width, finished)[-1][0] if len(finished) >= width else beam[0][0] - _HOPELESS
                beam = [branch for branch in beam if branch[0] > floor]
            if not beam:
                break
            rows = tree.grow([opening + path for _, _, path in beam])
        return [(phrase, total) for total, phrase in sorted(finished, reverse=True) if total > -np.inf]

    def _tree(self, prompt: Prompt) -> Tree:
        return Tree(self._decoder, self._encode(prompt))

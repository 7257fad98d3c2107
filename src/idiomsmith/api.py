"""The Python interface."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from operator import length_hint
from pathlib import Path
from typing import Any, Literal

from idiomsmith.errors import InputError
from idiomsmith.lanes import in_lanes
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models import cache as model_cache
from idiomsmith.models.bundle import Bundle
from idiomsmith.results import Findings, Rewrite
from idiomsmith.verbs import explain, fill, find, idiomize, metaphor, simplify
from idiomsmith.verbs.ranking import Options
from idiomsmith.verbs.resources import Resources

Level = Literal["opaque", "all"]
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
VERBS = ("find", "explain", "simplify", "idiomize", "fill", "metaphor")
TOP = 3
MOST_ALTERNATIVES = 50


class Idiomsmith:
    """The six verbs over one lexicon and one set of models. Each model loads when it is first needed.

    `model` is a folder from `idiomsmith train`, or several; the shipped models serve whatever they do not.
    `lexicon` is a TOML file of entries, or several, laid over the built-in ones.
    `device` is "cpu" or "cuda"; the latter needs the package onnxruntime-gpu.

    For the rewriting verbs, `top` is the number of candidates in an edit, the chosen one included; an edit that
    scores under `min_score` is not made; and `always` makes a sentence's best edit even so.
    """

    def __init__(self, model: Paths = None, lexicon: Paths = None, device: str = "cpu") -> None:
        self._resources = Resources(Lexicon.load(_paths(lexicon)), Bundle(_paths(model), device))

    @property
    def lexicon(self) -> Lexicon:
        return self._resources.lexicon

    def find(self, text: str, *, all: bool = False, level: Level = "all", min_score: float | None = None) -> Findings:
        """The idioms that are meant figuratively; `all` adds the literal uses."""
        return find.find(self._resources, _text(text), all, _level(level), _min_score(min_score, find.FIGURATIVE))

    def explain(
        self,
        text: str,
        *,
        meaning: bool = False,
        all: bool = False,
        level: Level = "all",
        top: int = TOP,
        min_score: float | None = None,
    ) -> Findings:
        """Every sense of a headword, or each idiom of a sentence. With `meaning`, the idioms that mean `text`."""
        if meaning and _text(text).strip():
            return explain.by_meaning(self._resources, text, _top(top))
        threshold = _min_score(min_score, find.FIGURATIVE)
        return explain.explain(self._resources, _text(text), all, _level(level), threshold, _top(top))

    def simplify(
        self,
        text: str,
        *,
        level: Level = "opaque",
        gloss: bool = False,
        top: int = TOP,
        min_score: float | None = None,
        always: bool = False,
    ) -> Rewrite:
        """Idioms in plain words. `gloss` keeps each idiom and adds its meaning in brackets."""
        options = _options(top, min_score, simplify.MIN_SCORE, always)
        if gloss:
            return simplify.gloss(text, self.find(text, level=level, min_score=min_score).idioms)
        return simplify.simplify(self._resources, _text(text), _level(level), options)

    def idiomize(self, text: str, *, top: int = TOP, min_score: float | None = None, always: bool = False) -> Rewrite:
        """An idiom in place of a plain phrase; `[[phrase]]` chooses the phrase."""
        return idiomize.idiomize(
            self._resources,
            _text(text),
            _options(top, min_score, idiomize.MIN_SCORE, always, idiomize.MIN_SCORE_MARKED),
        )

    def fill(self, text: str, *, top: int = TOP, min_score: float | None = None, always: bool = False) -> Rewrite:
        """An idiom in place of each `[MASK]`, `<mask>` or `___`."""
        options = _options(top, min_score, fill.MIN_SCORE, always)
        return fill.fill(self._resources, text, options) if _text(text).strip() else Rewrite(text, text)

    def metaphor(self, text: str, *, top: int = TOP, min_score: float | None = None, always: bool = False) -> Rewrite:
        """A metaphorical verb in place of a literal one; `<V>verb</V>`, `[[verb]]` or a blank chooses the verb."""
        return metaphor.metaphor(
            self._resources,
            _text(text),
            _options(top, min_score, metaphor.MIN_SCORE, always, metaphor.MIN_SCORE_MARKED),
        )

    def batch(self, verb: str, texts: Iterable[str], **options: Any) -> Iterator[Any]:
        """One verb over many texts, lazily and in order. Each result is what a single call gives.

        The texts of a list or a tuple are shared among the cores; any other iterable is read one text at a time.
        """
        if verb not in VERBS:
            raise InputError(f"unknown verb {verb!r}; choose from {', '.join(VERBS)}")
        if isinstance(texts, str):
            raise InputError("batch takes many texts; put a single one in a list")
        source, work = iter(texts), partial(getattr(self, verb), **options)
        return in_lanes(work, source, lambda: isinstance(texts, list | tuple) and length_hint(source) > 0)

    def download(self) -> None:
        """Fetch and convert everything now, so that no later call needs a network."""
        models = self._resources.models
        model_cache.announce(models.parts, models.device)
        for part in models.parts:
            model_cache.prepare(part, models.device)
        _ = self._resources.index


@cache
def default() -> Idiomsmith:
    return Idiomsmith()


def _paths(given: Paths) -> list[Path]:
    return [Path(path).expanduser() for path in ([given] if isinstance(given, str | os.PathLike) else given or ())]


def _text(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"text must be a str, not {type(text).__name__}; decode bytes first, and use `batch` for many")
    return text


def _level(level: str) -> str:
    if level not in ("opaque", "all"):
        raise InputError(f"level is {level!r}; use 'opaque' or 'all'")
    return level


def _top(top: int) -> int:
    if not (isinstance(top, int) and 1 <= top <= MOST_ALTERNATIVES):
        raise InputError(f"top is {top!r}; use a whole number from 1 to {MOST_ALTERNATIVES}")
    return top


def _min_score(given: float | None, usual: float) -> float:
    if given is not None and not (isinstance(given, int | float) and 0 <= given <= 1):
        raise InputError(f"the minimum score is {given!r}; use a number from 0 to 1")
    return usual if given is None else given


def _options(top: int, min_score: float | None, usual: float, always: bool, usual_marked: float = 0.0) -> Options:
    least, marked, blank = (_min_score(min_score, default) for default in (usual, usual_marked, fill.MIN_SCORE))
    return Options(_top(top), least, always, marked, blank)

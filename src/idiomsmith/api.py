"""The Python interface."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from operator import length_hint
from pathlib import Path
from typing import Any

from idiomsmith import pipeline
from idiomsmith.errors import InputError
from idiomsmith.lanes import in_lanes
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.protocols import Networks
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.verbs import options as verbs
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.signatures import method

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
VERBS = tuple(verbs.VERBS)


class Idiomsmith:
    """The six verbs over one lexicon and one set of models. Each model loads when it is first needed.

    `model` is a folder from `idiomsmith train`, or several; the shipped models serve whatever they do not.
    `lexicon` is a TOML file of entries, or several, laid over the built-in ones; or a whole `Lexicon`.
    `device` is "cpu" or "cuda"; the latter needs the package onnxruntime-gpu.
    `networks` holds objects of your own that take the place of the models' networks.
    """

    def __init__(
        self,
        model: Paths = None,
        lexicon: Paths | Lexicon = None,
        device: str = "cpu",
        *,
        networks: Networks | None = None,
    ) -> None:
        entries = lexicon if isinstance(lexicon, Lexicon) else Lexicon.load(as_paths(lexicon))
        self.resources = Resources(entries, Bundle(as_paths(model), device, networks))

    @property
    def lexicon(self) -> Lexicon:
        """The built-in entries, with the user's laid over them."""
        return self.resources.lexicon

    find = method(verbs.FindOptions, Findings)
    explain = method(verbs.ExplainOptions, Findings)
    simplify = method(verbs.SimplifyOptions, Rewrite)
    idiomize = method(verbs.IdiomizeOptions, Rewrite)
    fill = method(verbs.FillOptions, Rewrite)
    metaphor = method(verbs.MetaphorOptions, Rewrite)

    def run(self, options: verbs.Options, text: str) -> Findings | Rewrite:
        """The verb that `options` belongs to."""
        answer = pipeline.run(self.resources, options, text)
        return answer.rewrite if isinstance(answer, Revision) else answer

    def batch(self, verb: str, texts: Iterable[str], **options: Any) -> Iterator[Any]:
        """One verb over many texts, lazily and in order. Each result is what a single call gives.

        The texts of a list or a tuple are shared among the cores; any other iterable is read one text at a time.
        """
        work = partial(self.run, verbs.options_of(verb)(**options))
        if isinstance(texts, str):
            raise InputError("batch takes many texts; put a single one in a list")
        source = iter(texts)
        return in_lanes(work, source, lambda: isinstance(texts, list | tuple) and length_hint(source) > 0)

    def download(self, *, discover: bool = False) -> None:
        """Fetch and convert everything now, so that no later call needs a network. `discover` adds the tagger."""
        self.resources.models.prepare(discover)
        _ = self.resources.index


@cache
def default() -> Idiomsmith:
    """The shipped models and lexicon, which the top-level functions share."""
    return Idiomsmith()


def as_paths(given: Paths) -> list[Path]:
    """One path, several or none, as a list."""
    return [Path(path).expanduser() for path in ([given] if isinstance(given, str | os.PathLike) else given or ())]

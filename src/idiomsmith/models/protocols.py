"""What the verbs ask of a network. Any object with these methods can take the place of a shipped one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from idiomsmith.models.choices import Choices
from idiomsmith.models.guide import Guide
from idiomsmith.models.prompts import Prompt
from idiomsmith.models.prototypes import Prototypes
from idiomsmith.models.readings import About, Judgement, Tagged
from idiomsmith.models.verifying import Change
from idiomsmith.text.context import Context


class Detector(Protocol):
    """Tells figurative from literal uses."""

    def judge(self, context: Context, about: About) -> Judgement:
        """Whether the phrase is meant figuratively, as `about` describes it."""


class Retriever(Protocol):
    """Gives unit vectors for phrases in context and for senses, and says where in a sentence to make an edit."""

    @property
    def prototypes(self) -> Prototypes:
        """What training showed of each idiom and sense."""

    @property
    def store(self) -> Path | None:
        """A folder in which this retriever's vectors of senses may be kept between runs."""

    def phrase_vector(self, context: Context) -> np.ndarray:
        """What the phrase means in its sentence."""

    def text_vector(self, text: str) -> np.ndarray:
        """What a description of a sense means."""

    def tag(self, words: Sequence[str]) -> Tagged:
        """One sentence, with each word's scores."""


class Generator(Protocol):
    """Says how well phrases fit a blank. It only ever chooses among phrases that it is offered."""

    def score(self, prompt: Prompt, phrases: Sequence[str]) -> list[float]:
        """Each phrase's log-probability as the whole answer."""

    def choices(self, phrases: Iterable[str]) -> Choices:
        """A large set of phrases, prepared for `search`."""

    def search(
        self,
        prompt: Prompt,
        choices: Choices,
        width: int,
        allowed: Callable[[str], bool] = ...,
        steer: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> list[tuple[str, float]]:
        """The likeliest choices and their log-probabilities, best first.

        `steer` turns the state at the blank into nats for each of `choices.listed`, which are added to the result.
        """

    def state(self, prompt: Prompt) -> np.ndarray:
        """The state at the blank, which is what a guide reads."""

    def guide(self, verb: str, answers: Sequence[Sequence[str]]) -> Guide:
        """The verb's guide, over answers that are each given by all their names."""


class Tagger(Protocol):
    """Finds figurative words with no lexicon."""

    def chances(self, text: str, words: Sequence[tuple[int, int]]) -> np.ndarray:
        """For the words of one sentence of `text`, the probabilities [words, tags] of `tagging.TAGS`."""


class Verifier(Protocol):
    """Reads a sentence as an edit would leave it."""

    def grade(self, change: Change) -> np.ndarray:
        """The probabilities of `verifying.GRADES`: clean, stilted, untrue and broken."""


@dataclass(frozen=True)
class Networks:
    """Objects to use in place of the model folders' networks. One that is left out still comes from a folder.

    A verb that they serve has the uncalibrated weights, or those of the model folder `calibration`.
    """

    detector: Detector | None = None
    retriever: Retriever | None = None
    generator: Generator | None = None
    tagger: Tagger | None = None
    verifier: Verifier | None = None
    calibration: Path | None = None

"""Stand-ins for the networks, for tests of everything around them. The lexicon and the matcher stay real."""

import numpy as np

from idiomsmith.models.choices import Choices
from idiomsmith.models.guide import Guide
from idiomsmith.models.protocols import Networks
from idiomsmith.models.prototypes import Prototypes
from idiomsmith.models.readings import Judgement, Tagged


class Detector:
    """Calls everything figurative, unless the word `literally` is near."""

    def judge(self, context, about):
        return Judgement(-5.0 if "literally" in context.text else 5.0)


class Retriever:
    """Finds all senses alike, so the first wins."""

    prototypes = Prototypes()
    store = None

    def phrase_vector(self, context):
        return np.ones(1)

    text_vector = phrase_vector

    def tag(self, words):
        return Tagged(np.zeros((len(words), 3)), np.ones((len(words), 1)), [(at, at + 1) for at in range(len(words))])


class Generator:
    """Likes all phrases equally, so the lexicon's first wins. A search goes in the order of the alphabet."""

    def score(self, prompt, phrases):
        return [-1.0] * len(phrases)

    def choices(self, phrases):
        return Choices((phrase, [at]) for at, phrase in enumerate(sorted(set(phrases))))

    def guide(self, verb, answers):
        return Guide({}, answers)

    def state(self, prompt):
        return np.zeros(1)

    def search(self, prompt, choices, width, allowed=lambda _: True, steer=None):
        bonuses = steer(self.state(prompt)) if steer else np.zeros(len(choices.listed))
        found = [
            (it, bonus) for it, bonus in zip(choices.listed, bonuses, strict=True) if bonus > -np.inf and allowed(it)
        ]
        return sorted(((it, bonus - 1 - at / 10) for at, (it, bonus) in enumerate(found)), key=lambda it: -it[1])[
            :width
        ]


class Tagger:
    """Takes `gnu` and `shaving`, in any form, for figurative."""

    def chances(self, text, words):
        known = [text[start:end].lower().startswith(("gnu", "shav")) for start, end in words]
        return np.array([[0.05, 0.95, 0, 0] if it else [1.0, 0, 0, 0] for it in known])


NETWORKS = Networks(Detector(), Retriever(), Generator(), Tagger())

"""Stand-ins for the networks, for tests of everything around them. The lexicon and the matcher stay real."""

import numpy as np


class Detector:
    """Calls everything figurative, unless the word `literally` is near."""

    def log_odds(self, context, about):
        return -5.0 if "literally" in context.text else 5.0


class Retriever:
    """Finds all senses alike, so the first wins."""

    def phrase_vector(self, context):
        return np.ones(1)

    text_vector = phrase_vector

    def prototype(self, side, headword, definition):
        return None


class Generator:
    """Likes all phrases equally, so the lexicon's first wins."""

    def score(self, prompt, phrases):
        return [-1.0] * len(phrases)

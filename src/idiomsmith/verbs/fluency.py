"""How likely an editor is to write a wording in its sentence, to a small generator."""

from dataclasses import replace

from idiomsmith.models import prompts
from idiomsmith.models.calibration import Features
from idiomsmith.verbs.ranking import Proposal
from idiomsmith.verbs.resources import Resources

FLUENCY = "fluency"  # the setting that says how many candidates are read, and the task of the model that reads them
_LETTERS = 5  # in a usual word


def with_fluency(resources: Resources, text: str, proposal: Proposal) -> Proposal:
    """The proposal with further features for its best candidates, which the verifier's scorer weighs."""
    ranked = proposal.ranked
    if not (read := ranked[: int(resources.models.weights("simplify").setting(FLUENCY))]):
        return proposal
    phrases = [proposal.styled(text, candidate) for candidate, _ in read]
    fits = resources.models.generator(FLUENCY).score(prompts.fluency(proposal.place.context(text)), phrases)
    scored = [
        (replace(candidate, features={**candidate.features, FLUENCY: _features(phrase, fit)}), score)
        for (candidate, score), phrase, fit in zip(read, phrases, fits, strict=True)
    ]
    return replace(proposal, scored=scored + ranked[len(read) :])


def _features(phrase: str, fit: float) -> Features:
    size = 1 + len(phrase) / _LETTERS  # about the number of tokens, with the end mark
    return {"size": size, FLUENCY: fit / size}

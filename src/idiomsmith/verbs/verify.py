"""The last step of every rewriting verb: the verifier reads the finished sentence, and the scores are revised."""

import math
from dataclasses import replace

import numpy as np

from idiomsmith.models import batching
from idiomsmith.models.calibration import Features
from idiomsmith.models.verifying import BROKEN, CLEAN, UNTRUE, Change
from idiomsmith.verbs.ranking import Candidate, Proposal, log_odds, sigmoid
from idiomsmith.verbs.resources import Resources

VERIFIED = "verified"  # the scorer, and the setting that says how many candidates are read
_WORDINGS = 2
_BEHIND = 0.99


def verified(resources: Resources, verb: str, text: str, proposal: Proposal, one_per_idiom: bool = False) -> Proposal:
    """The proposal with new scores. The candidates that were not read come after those that were.

    With `one_per_idiom`, only an idiom's best wording will be offered, so few of its others are worth reading.
    """
    weights = resources.models.weights(verb)
    ranked = [(candidate, max(score, 1e-9)) for candidate, score in proposal.ranked]
    if not (count := int(weights.setting(VERIFIED))) or not ranked:
        return proposal
    chosen: list[tuple[Candidate, float]] = []
    unread: list[tuple[Candidate, float]] = []
    for candidate, score in ranked:
        alike = [it for it, _ in chosen if one_per_idiom and it.idiom == candidate.idiom]
        (unread if len(chosen) == count or len(alike) == _WORDINGS else chosen).append((candidate, score))
    context = proposal.place.context(text)
    changes = [Change(context, proposal.styled(text, it), it.definition or "") for it, _ in chosen]
    read = []
    for (candidate, score), chances in zip(
        chosen, batching.grades(resources.models.verifier(verb), changes), strict=True
    ):
        known = {name: value for table in candidate.features.values() for name, value in table.items()}
        features = {**known, "behind": math.log(score / ranked[0][1]), **_verdict(chances)}
        doubt = weights.setting("deference") * features["behind"]  # the verb's own order breaks a near tie
        doubt += weights.setting("grammar") * math.log(max(1e-6, 1 - float(chances[BROKEN])))
        revised = proposal.discount * math.exp(doubt) * sigmoid(weights.total(VERIFIED, features))
        read.append((replace(candidate, features={**candidate.features, VERIFIED: features}), revised))
    shrink = min(score for _, score in read) / ranked[0][1]
    return replace(proposal, scored=read + [(candidate, score * shrink) for candidate, score in unread])


def _verdict(chances: np.ndarray) -> Features:
    return {
        "clean": log_odds(float(chances[CLEAN])),
        "harmless": -log_odds(float(chances[UNTRUE] + chances[BROKEN])),
        "grammatical": -log_odds(float(chances[BROKEN])),
    }


def in_own_order(proposal: Proposal, least: float) -> Proposal:
    """Makes the verifier a veto: the verb's first choice among those that score `least` leads, or else its first."""
    read = [(it, score) for it, score in proposal.scored if VERIFIED in it.features]
    if not read:
        return proposal
    leader = next((pair for pair in read if pair[1] >= least), read[0])
    others = [(it, min(score, leader[1] * _BEHIND)) for it, score in proposal.scored if it is not leader[0]]
    return replace(proposal, scored=[leader, *others])

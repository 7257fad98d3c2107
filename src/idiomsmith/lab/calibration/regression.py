"""Multinomial logistic regression over named features. A yes-or-no question is a choice between features and none."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from idiomsmith.models.calibration import Features

_PRIOR = 10.0  # the precision of the prior on a standardised weight: what about 40 labels say
_FOLDS = 5
_STEPS = 30


@dataclass(frozen=True)
class Choice:
    """Some options, of which at least one is right."""

    options: Sequence[Features]
    right: Sequence[bool]
    ceiling: float = 1.0  # on the score that the verb reports for the first option
    place: Hashable = None  # shared by the verdicts on rival candidates, of which a user gets the best

    @classmethod
    def verdict(cls, features: Features, is_right: bool, ceiling: float = 1.0, place: Hashable = None) -> "Choice":
        """The choice between `features`, whose total is then log-odds, and nothing."""
        return cls([features, {}], [is_right, not is_right], ceiling, place)


def fit(choices: Sequence[Choice], prior: Mapping[str, float]) -> dict[str, float]:
    """The likeliest weights, by Newton's method. One of which the labels say little stays near `prior`."""
    names = list(dict.fromkeys([*prior, *(name for it in choices for option in it.options for name in option)]))
    values, present, right = _arrays(choices, names)
    start = np.array([prior.get(name, 0.0) for name in names], float)
    spread = values[present & values.any(axis=2)].var(axis=0)
    precision = _PRIOR * np.where(spread > 1e-9, spread, 0.1)  # a constant, such as the bias, is held loosely
    weights = start.copy()
    for _ in range(_STEPS):
        totals = values @ weights
        chances, if_right = _softmax(totals, present), _softmax(totals, right)
        centred = values - np.einsum("co,cof->cf", chances, values)[:, None]
        gradient = np.einsum("co,cof->f", if_right - chances, values) - precision * (weights - start)
        curvature = np.einsum("co,cof,cog->fg", chances, centred, centred) + np.diag(precision)
        step = np.linalg.solve(curvature, gradient)
        weights += step / max(1.0, float(np.abs(centred[present] @ step).mean()))  # a full step can overshoot
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def chances(choices: Sequence[Choice], weights: Mapping[str, float]) -> list[np.ndarray]:
    """The probability of each option of each choice."""
    values, present, _ = _arrays(choices, list(weights))
    found = _softmax(values @ np.array(list(weights.values())), present)
    return [row[: len(choice.options)] for row, choice in zip(found, choices, strict=True)]


def cross_validated(choices: Sequence[Choice], prior: Mapping[str, float]) -> list[np.ndarray]:
    """`chances`, each under weights that were fitted without its choice."""
    found: list[np.ndarray] = [np.empty(0)] * len(choices)
    for fold in range(_FOLDS):
        others = [choice for at, choice in enumerate(choices) if at % _FOLDS != fold]
        found[fold::_FOLDS] = chances(choices[fold::_FOLDS], fit(others, prior))
    return found


def _arrays(choices: Sequence[Choice], names: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values [choices, options, features], and which options are present and right."""
    shape = (len(choices), max(len(choice.options) for choice in choices))
    values, present, right = np.zeros((*shape, len(names))), np.zeros(shape, bool), np.zeros(shape, bool)
    for at, choice in enumerate(choices):
        size = len(choice.options)
        values[at, :size] = [[option.get(name, 0.0) for name in names] for option in choice.options]
        present[at, :size], right[at, :size] = True, choice.right
    return values, present, right


def _softmax(totals: np.ndarray, among: np.ndarray) -> np.ndarray:
    masked = np.where(among, totals, -np.inf)
    return np.exp(masked - np.logaddexp.reduce(masked, axis=1, keepdims=True))

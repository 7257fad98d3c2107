"""From a verb's lessons to its tables, with a report of how they do on labels that they were not fitted on."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from idiomsmith.lab.calibration import regression
from idiomsmith.lab.calibration.lessons import Lessons
from idiomsmith.lab.calibration.regression import Choice
from idiomsmith.models.calibration import SETTINGS, Tables
from idiomsmith.verbs.verify import VERIFIED

FEWEST_LABELS = 20  # for a scorer to be fitted
_THRESHOLDS = [step / 20 for step in range(20)]
Scored = list[tuple[float, bool]]  # the probability of each labelled item, and whether it was right


def fit_tables(lessons: Lessons, prior: Tables) -> tuple[Tables, dict[str, Any]]:
    """The new tables, and the report. A table stays as in `prior` unless the fit does better on held-out labels."""
    tables = {name: dict(table) for name, table in prior.items()}
    report: dict[str, Any] = {}
    scored: Scored = []
    # With a verifier, a verb's other scores only choose what it reads, and a new fit would change that under it.
    verdicts = {VERIFIED: lessons.verdicts[VERIFIED]} if VERIFIED in lessons.verdicts else lessons.verdicts
    for scorer, choices in (verdicts | lessons.rankings).items():
        report[scorer] = {"labels": len(choices), "fitted": False}
        if len(choices) < FEWEST_LABELS:
            continue
        before, after = regression.chances(choices, prior[scorer]), regression.cross_validated(choices, prior[scorer])
        old, new = _figures(choices, before), _figures(choices, after)
        if scorer in lessons.verdicts:
            is_better = new["log_loss"] <= old["log_loss"]
            scored += _best_of_each_place(choices, after if is_better else before)
        else:
            is_better = _clearly_better(_hits(choices, before), _hits(choices, after))
        if is_better:
            tables[scorer] = regression.fit(choices, prior[scorer])
        report[scorer] |= {"fitted": is_better, "uncalibrated": old, "cross_validated": new}
    if len(scored) >= FEWEST_LABELS and "precision" in tables[SETTINGS]:
        tables[SETTINGS]["min_score"] = report["min_score"] = _threshold(scored, tables[SETTINGS])
        report["coverage, precision"] = {
            least: (round(100 * len(kept) / len(scored)), round(100 * np.mean(kept)))
            for least in _THRESHOLDS
            if len(kept := _kept(scored, least)) >= FEWEST_LABELS
        }
    return tables, report


def _best_of_each_place(choices: Sequence[Choice], chances: Sequence[np.ndarray]) -> Scored:
    places: dict[Hashable, Scored] = {}
    for at, (choice, found) in enumerate(zip(choices, chances, strict=True)):
        places.setdefault(choice.place or at, []).append((min(choice.ceiling, found[0]), choice.right[0]))
    return [max(rivals, key=lambda rival: rival[0]) for rivals in places.values()]


def _kept(scored: Scored, least: float) -> list[bool]:
    return [right for score, right in scored if score >= least]


def _threshold(scored: Scored, settings: dict[str, float]) -> float:
    """The lowest that gives the precision asked for. The present one stays if it does so within sampling error."""
    wanted, present = settings["precision"], settings["min_score"]
    kept = _kept(scored, present)
    if kept and abs(np.mean(kept) - wanted) <= 2 * math.sqrt(wanted * (1 - wanted) / len(kept)):
        return present
    measurable = [least for least in _THRESHOLDS if len(_kept(scored, least)) >= FEWEST_LABELS]
    reached = [least for least in measurable if np.mean(_kept(scored, least)) >= wanted]
    return min(reached, default=max(*measurable, present))


def _hits(choices: Sequence[Choice], chances: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([choice.right[int(found.argmax())] for choice, found in zip(choices, chances, strict=True)])


def _clearly_better(before: np.ndarray, after: np.ndarray) -> bool:
    """By a sign test. A ranking decides which words a user gets, so it does not change on noise."""
    won, lost = np.sum(after & ~before), np.sum(before & ~after)
    return bool(won - lost > 2 * math.sqrt(won + lost))


def _figures(choices: Sequence[Choice], chances: Sequence[np.ndarray]) -> dict[str, float]:
    likelihoods = [found[list(choice.right)].sum() for choice, found in zip(choices, chances, strict=True)]
    return {
        "accuracy": round(100 * float(_hits(choices, chances).mean()), 1),
        "log_loss": round(-float(np.log(np.maximum(likelihoods, 1e-12)).mean()), 3),
    }

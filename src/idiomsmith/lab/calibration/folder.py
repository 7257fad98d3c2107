"""Calibrating a model folder."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.lab.calibration.fitting import FEWEST_LABELS, fit_tables
from idiomsmith.lab.calibration.lessons import TEACHERS, Lessons
from idiomsmith.lexicon.lexicon import built_in
from idiomsmith.models import calibration
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.calibration import SETTINGS, Weights
from idiomsmith.models.manifest import read_manifest
from idiomsmith.verbs.ranking import RANK
from idiomsmith.verbs.resources import Resources
from idiomsmith.verbs.verify import VERIFIED

logger = logging.getLogger("idiomsmith")
_USUALLY_VERIFIED = 4.0  # candidates for a place
_KEPT = (SETTINGS, "discount", "popularity", "wording", "meaning", RANK)  # only the last is fitted, from there


def calibrate(
    folder: Path, data: Path, verbs: Sequence[str] | None = None, limit: int | None = None, sheets: Path | None = None
) -> Iterator[dict[str, Any]]:
    """Fit each verb that the folder serves, store its tables, and yield its report.

    A fit starts from the uncalibrated weights and the folder's settings and ranks, so a rerun gives the same values.
    """
    served = [verb for verb in TEACHERS if any(verb in part.verbs for part in read_manifest(folder))]
    if unknown := [verb for verb in verbs or () if verb not in served]:
        raise InputError(f"{folder} does not serve {unknown[0]!r}; choose from {', '.join(served)}")
    resources = Resources(built_in(), Bundle([folder]))
    for verb in (verb for verb in served if not verbs or verb in verbs):
        logger.info("Calibrating %s", verb)
        own = resources.models.weights(verb).tables
        prior = calibration.uncalibrated()[verb] | {name: own[name] for name in _KEPT if name in own}
        if any(part.name == "verifier" and verb in part.verbs for part in read_manifest(folder)):
            prior[SETTINGS] = prior[SETTINGS] | {VERIFIED: prior[SETTINGS][VERIFIED] or _USUALLY_VERIFIED}
        resources.models.reweigh(verb, Weights(prior))
        TEACHERS[verb](lessons := Lessons(resources, data, limit))
        tables, report = fit_tables(lessons, prior)
        if all(len(choices) < FEWEST_LABELS for choices in (lessons.verdicts | lessons.rankings).values()):
            logger.warning("too few of %s's answers have a label to fit it; --sheets lists edits to label", verb)
        resources.models.reweigh(verb, Weights(tables))
        text = calibration.to_json(calibration.stored(folder) | {verb: tables})
        with replacing(folder / calibration.FILE) as file:
            file.write(text.encode())
        for name, lines in lessons.unlabelled.items() if sheets else ():
            with replacing(Path(sheets or "", f"{name}.txt")) as file:
                file.write("".join(f"{line}\n" for line in lines).encode())
        yield {"verb": verb, **report, "unlabelled": sum(map(len, lessons.unlabelled.values()))}

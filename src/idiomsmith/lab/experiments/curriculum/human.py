"""MERMAID's own test set: 156 lines of modern prose, each with two metaphors that people wrote."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import detokenise, read_text
from idiomsmith.lab.experiments.results import Finished
from idiomsmith.lab.metrics.base import Metric
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Decoding
from idiomsmith.lab.training import outputs

logger = logging.getLogger("idiomsmith")
FILES = ("mermaid/test.source", "mermaid/human1test.txt", "mermaid/human2test.txt")
_FOLDER = "human"  # within a run's
_PREFIX = f"{_FOLDER}-"  # of its scores among a run's metrics


@dataclass(frozen=True)
class HumanTest:
    sources: list[str]
    references: list[list[str]]

    def score(
        self, objective: Sentence, decoding: Decoding, run: Path, epoch: int, metrics: Mapping[str, Metric]
    ) -> dict[str, float]:
        """Decode the lines into the run's folder, and score them against both references."""
        written = objective.generate(self.sources, decoding)
        scores = outputs.save_outputs(run / _FOLDER, epoch, self.sources, written, self.references, metrics)
        return {_PREFIX + name: score for name, score in scores.items()}


def read(data: Path, limit: int | None) -> HumanTest | None:
    """None, with a warning, where a file is absent."""
    if absent := [name for name in FILES if not (data / name).is_file()]:
        logger.warning("MERMAID's human test set is left out, for want of %s", data / absent[0])
        return None
    files = [[detokenise(line).text for line in read_text(data, name).rstrip().splitlines()] for name in FILES]
    if len(set(sizes := [len(lines) for lines in files])) != 1:
        raise TrainingError(f"{', '.join(FILES)} have {sizes} lines; run `idiomsmith data fetch mermaid --force`")
    sources, *references = (lines[:limit] for lines in files)
    return HumanTest(sources, references)


def view(run: Finished) -> Finished | None:
    """The run as if this had been its test set, if it was scored on it."""
    last = max(run.metrics)
    own = {name.removeprefix(_PREFIX): it for name, it in run.metrics[last].items() if name.startswith(_PREFIX)}
    return replace(run, folder=run.folder / _FOLDER, metrics={last: own}) if own else None

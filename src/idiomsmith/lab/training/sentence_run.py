"""The end of a whole-sentence run: a Transformers model folder, and scored outputs for the test split."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from idiomsmith.files import staged
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import load_metrics
from idiomsmith.lab.objectives.codec import Example
from idiomsmith.lab.objectives.rewrites import Rewrite
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Decoding
from idiomsmith.lab.training import outputs
from idiomsmith.lab.training.adapters import merge_lora
from idiomsmith.lab.training.folder import write_json, writing
from idiomsmith.lab.training.loop import AfterEpoch

logger = logging.getLogger("idiomsmith")
METRICS = ("accuracy", "bleu", "bleu2", "bleu4", "rouge1", "rouge2", "rougeL", "phrase-bleu", "phrase-rouge")


def export(objective: Sentence, backbone: Path, target: Path) -> None:
    """LoRA is merged into the weights."""
    with writing(target), staged(target) as folder:
        merge_lora(objective).save_pretrained(folder)
        shutil.copyfile(backbone / "tokenizer.json", folder / "tokenizer.json")


def write_and_score(
    objective: Sentence, held_out: Sequence[Rewrite], decoding: Decoding, out: Path, epoch: int
) -> dict[str, float]:
    sources, targets = zip(*held_out, strict=True)
    written = objective.generate(sources, decoding)
    return outputs.save_outputs(out, epoch, sources, written, [targets], load_metrics(METRICS, MetricSettings()))


def first_epoch_test(
    objective: Sentence, test: Sequence[Rewrite], decoding: Decoding, out: Path, epochs: int
) -> AfterEpoch:
    """A hook that also scores a longer run after its first epoch, where a curriculum should gain most."""

    def after_epoch(epoch: int) -> None:
        if epoch == 1 < epochs:
            _log(epoch, write_and_score(objective, test, decoding, out, epoch))

    return after_epoch


def report_test(objective: Sentence, test: Sequence[Rewrite], decoding: Decoding, out: Path, epoch: int) -> None:
    last = write_and_score(objective, test, decoding, out, epoch)
    document = {"format": 1, "epoch": epoch, "lines": len(test), "metrics": last}
    if outputs.is_scored(out, 1):
        document["first_epoch"] = outputs.scores(out, 1, load_metrics(METRICS, MetricSettings()))
    write_json(out / "scores.json", document)
    _log(epoch, last)


def warn_of_cuts(objective: Sentence, examples: Sequence[Example]) -> None:
    """Say how many examples are too long to be learnt whole."""
    longest = objective.codec.max_length
    if cut := sum(max(len(example.source), len(example.target)) >= longest for example in examples):
        logger.warning("%d of %d training pairs are cut at %d tokens", cut, len(examples), longest)


def _log(epoch: int, scores: Mapping[str, float]) -> None:
    logger.info("test after epoch %d: %s", epoch, ", ".join(f"{name} {score:.1f}" for name, score in scores.items()))

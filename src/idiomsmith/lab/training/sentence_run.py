"""The end of a whole-sentence run: a Transformers model folder, and scored outputs for the test split."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from peft.tuners.lora import LoraLayer

from idiomsmith.files import staged
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import load_metrics
from idiomsmith.lab.objectives.rewrites import Rewrite
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Decoding
from idiomsmith.lab.training.folder import write_json, writing
from idiomsmith.lab.training.outputs import save_outputs

logger = logging.getLogger("idiomsmith")
METRICS = ("accuracy", "bleu", "bleu2", "bleu4", "rouge1", "rouge2", "rougeL", "phrase-bleu", "phrase-rouge")


def export(objective: Sentence, backbone: Path, target: Path) -> None:
    """LoRA is merged into the weights."""
    model = objective.backbone.float()
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    model._hf_peft_config_loaded = False
    with writing(target), staged(target) as folder:
        model.save_pretrained(folder)
        shutil.copyfile(backbone / "tokenizer.json", folder / "tokenizer.json")


def write_and_score(
    objective: Sentence, held_out: Sequence[Rewrite], decoding: Decoding, out: Path, epoch: int
) -> dict[str, float]:
    sources, targets = zip(*held_out, strict=True)
    written = objective.generate(sources, decoding)
    return save_outputs(out, epoch, sources, written, [targets], load_metrics(METRICS, MetricSettings()))


def report_test(objective: Sentence, test: Sequence[Rewrite], decoding: Decoding, out: Path, epoch: int) -> None:
    scores = write_and_score(objective, test, decoding, out, epoch)
    write_json(out / "scores.json", {"format": 1, "epoch": epoch, "lines": len(test), "metrics": scores})
    logger.info("test: %s", ", ".join(f"{name} {score:.1f}" for name, score in scores.items()))

"""One run: from a recipe to a model folder."""

import pkgutil
import random
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch

from idiomsmith.errors import ModelError, TrainingError
from idiomsmith.lab.corpora import own
from idiomsmith.lab.corpora.records import Split
from idiomsmith.lab.names import choose
from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Recipe, Source
from idiomsmith.lab.training import acceptability, plain, sentence_run
from idiomsmith.lab.training.acceptability import Acceptability
from idiomsmith.lab.training.adapters import add_lora, load_adapter
from idiomsmith.lab.training.backbones import locate, quieten
from idiomsmith.lab.training.export import export
from idiomsmith.lab.training.fit import HARMLESS, fit
from idiomsmith.lab.training.folder import locked
from idiomsmith.lab.training.learner import uses_bf16
from idiomsmith.lab.training.loop import OnStep
from idiomsmith.lab.training.team import join
from idiomsmith.models.hub import fetch
from idiomsmith.models.manifest import BACKBONE_FILES, Hub, Part, read_manifest

OBJECTIVES = {
    "generator": "idiomsmith.lab.objectives.generator:Generator",
    "detector": "idiomsmith.lab.objectives.detector:Detector",
    "retriever": "idiomsmith.lab.objectives.retriever:Retriever",
    "tagger": "idiomsmith.lab.objectives.tagger:Tagger",
    "verifier": "idiomsmith.lab.objectives.verifier:Verifier",
    "sentence": "idiomsmith.lab.objectives.sentence:Sentence",
    "acceptability": "idiomsmith.lab.training.acceptability:Acceptability",
}
_STANDALONE = ("sentence", "acceptability")  # these are tested, and exported as Transformers folders
SENSE_DETECTOR = "idiomsmith.lab.objectives.detector:SenseDetector"


def train(recipe: Recipe, data: Path, out: Path, device: str = "auto", on_step: OnStep | None = None) -> Path:
    """Train, or resume the run in `out`, and return the exported model folder."""
    team = join(device)
    leads = team.leads
    with locked(out) if leads else nullcontext():
        kind: type[Objective] = pkgutil.resolve_name(_objective(recipe))
        records = _split(kind, recipe, data, "train")
        if not records:
            raise TrainingError("the recipe's data gives no examples; check its skip values and the --data folder")
        objective, backbone, hub = _load(kind, recipe, team.device)
        dev = {}
        for source in recipe.data:
            held_out = _records(kind, source, data, "dev")[: recipe.training.dev_limit]
            dev[f"{source.corpus}/{source.task}"] = [objective.encode(record) for record in held_out]
        examples, after_epoch = [objective.encode(record) for record in records], None
        test = _split(kind, recipe, data, "test")[: recipe.decoding.limit] if recipe.part in _STANDALONE else []
        if isinstance(objective, Sentence):
            sentence_run.warn_of_cuts(objective, examples)
            if test:
                epochs = recipe.training.epochs
                after_epoch = sentence_run.first_epoch_test(objective, test, recipe.decoding, out, epochs)
        position = fit(
            objective,
            examples,
            out,
            recipe.training,
            recipe.method,
            dev=dev,
            about=recipe.model_dump(mode="json"),
            identity=recipe.model_dump(mode="json", exclude_defaults=True, exclude=HARMLESS),
            device=device,
            on_step=on_step,
            after_epoch=after_epoch,
        )
        if leads and isinstance(objective, Sentence):
            sentence_run.export(objective, backbone, out / "model")
            if test:
                sentence_run.report_test(objective, test, recipe.decoding, out, position.best_epoch or position.epoch)
        elif leads and isinstance(objective, Acceptability):
            objective.export(out / "model")
            judged = {"dev": _split(kind, recipe, data, "dev"), "test": test}
            acceptability.report(objective, judged, recipe.training.scored_at_once, out)
        elif leads:
            with torch.autocast(team.device.type, torch.bfloat16, enabled=objective.backbone.dtype == torch.bfloat16):
                notes = objective.notes(records)
            export(objective, recipe, backbone, hub, notes, out / "model")
    return out / "model"


def _objective(recipe: Recipe) -> str:
    if recipe.senses and recipe.part != "detector":
        raise TrainingError('only part = "detector" can choose senses; remove `senses`')
    return SENSE_DETECTOR if recipe.senses else OBJECTIVES[recipe.part]


def _split(kind: type[Objective], recipe: Recipe, data: Path, split: Split) -> list[Any]:
    return [record for source in recipe.data for record in _records(kind, source, data, split)]


def _records(kind: type[Objective], source: Source, data: Path, split: Split) -> list[Any]:
    path = own.locate(source.corpus, data)
    if path and kind is Sentence and source.task == plain.TASK:
        records: list[Any] = plain.rewrites(plain.pairs(path, split, source.columns))
    elif path:
        if not kind.own_sources:
            raise TrainingError(f'{path} can train only part = "generator" or "sentence"; change the part')
        make = choose(kind.own_sources, source.task, "task")
        records = list(make(own.pairs(path, split, source.task, source.columns)))
    else:
        records = list(choose(kind.sources, f"{source.corpus}/{source.task}", "corpus/task")(data, split))
    random.Random(0).shuffle(records)  # the same subset whatever the run's seed
    return records[source.skip :][: source.limit] * source.repeat if split == "train" else records


def _load(kind: type[Objective], recipe: Recipe, device: torch.device) -> tuple[Objective, Path, Hub | None]:
    start = _starting_part(recipe)
    backbone, hub = _backbone(recipe, start)
    quieten()
    torch.manual_seed(recipe.training.seed)
    objective = kind(backbone, recipe.training.dropout)
    if recipe.lora:
        add_lora(objective, recipe.lora, uses_bf16(recipe.training, device))
    if start:
        load_adapter(objective, start.adapter)
    return objective, backbone, hub


def _starting_part(recipe: Recipe) -> Part | None:
    if recipe.start_from is None:
        return None
    if recipe.part in _STANDALONE:
        raise TrainingError(f'part = "{recipe.part}" has no start_from; give the earlier model\'s folder as backbone')
    for part in read_manifest(recipe.start_from):
        if part.name == recipe.part:
            part.verify()
            return part
    raise TrainingError(f"{recipe.start_from} holds no {recipe.part}; correct start_from")


def _backbone(recipe: Recipe, start: Part | None) -> tuple[Path, Hub | None]:
    if recipe.part in _STANDALONE:
        return locate(recipe.backbone, recipe.revision), None
    if start and start.hub is None:
        return start.own_backbone, None
    if (folder := Path(recipe.backbone)).is_dir():
        if missing := [name for name in BACKBONE_FILES if not (folder / name).is_file()]:
            raise TrainingError(f"{folder} lacks {', '.join(missing)}; save the model and its tokenizer there")
        return folder, None
    try:
        folder = fetch(recipe.backbone, recipe.revision)
    except ModelError as error:
        raise TrainingError(
            f"backbone {recipe.backbone} is not a folder and could not be downloaded; check its name, that it has "
            f"{', '.join(BACKBONE_FILES)}, and the network"
        ) from error
    return folder, Hub(recipe.backbone, folder.name, sum((folder / name).stat().st_size for name in BACKBONE_FILES))

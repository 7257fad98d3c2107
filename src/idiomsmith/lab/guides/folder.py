"""Adding guides to a model folder."""

import json
import logging
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from idiomsmith.errors import ModelError, TrainingError
from idiomsmith.files import sha256, staged
from idiomsmith.lab.guides.fitting import fit
from idiomsmith.lab.guides.lessons import LESSONS, Lesson
from idiomsmith.lanes import in_lanes
from idiomsmith.models import cache
from idiomsmith.models.guide import write_guide
from idiomsmith.models.manifest import read_manifest, write_manifest
from idiomsmith.models.onnx.generator import OnnxGenerator
from idiomsmith.models.prompts import Prompt
from idiomsmith.models.protocols import Generator

logger = logging.getLogger("idiomsmith")
_FEWEST_USES = 3  # of an answer


def add_guides(folder: Path, data: Path) -> None:
    """One for each verb that the generator serves and that takes one. The folder changes whole or not at all."""
    parts = read_manifest(folder)
    part = next((part for part in parts if part.name == "generator" and LESSONS.keys() & part.verbs), None)
    if part is None:
        raise ModelError(f"{folder} has no generator for `fill` or `metaphor`, and nothing else takes a guide")
    lessons = {verb: _common(LESSONS[verb](data), verb) for verb in LESSONS if verb in part.verbs}
    generator = OnnxGenerator(cache.prepare(part))
    guides = {verb: _guide(generator, taught, verb) for verb, taught in lessons.items()}
    with staged(folder.resolve()) as draft:
        shutil.copytree(folder, draft)
        notes = replace(part, folder=draft).notes
        notes.write_text(json.dumps({"guides": guides}, indent=0) + "\n", "utf-8")
        part.files[notes.name] = sha256(notes)
        write_manifest(draft, parts)


def _common(lessons: list[Lesson], verb: str) -> list[Lesson]:
    counts = Counter(answer for _, answer in lessons)
    if common := [lesson for lesson in lessons if counts[lesson[1]] >= _FEWEST_USES]:
        return common
    raise TrainingError(f"no answer to `{verb}` occurs {_FEWEST_USES} times in training; check the --data folder")


def _guide(generator: Generator, lessons: list[Lesson], verb: str) -> dict[str, Any]:
    prompts = list(dict.fromkeys(prompt for prompt, _ in lessons))
    states: dict[Prompt, np.ndarray] = {}
    for prompt, state in zip(prompts, in_lanes(generator.state, prompts, lambda: True), strict=True):
        if len(states) % 5000 == 0:
            logger.info("%s: read %d of %d examples", verb, len(states), len(prompts))
        states[prompt] = state.astype(np.float16)
    matrix = np.array([states[prompt] for prompt, _ in lessons], np.float32)
    return write_guide(*fit(matrix, [answer for _, answer in lessons]))

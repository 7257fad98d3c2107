"""How well an already trained model writes each training example. It is decoded once, and kept in that run's folder."""

import json
from contextlib import suppress
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.lab.training import checkpoint
from idiomsmith.lab.training.folder import digest, write_json
from idiomsmith.lab.training.learner import Learner

FORMAT = 1


def vanilla_bleu(learner: Learner, run: Path) -> list[float]:
    objective, cache = learner.objective, run / "recovery.json"
    stored = checkpoint.weights_file(run)
    if stored is None:
        raise TrainingError(f"{run} holds no trained weights; train a vanilla run there, or correct method.vanilla")
    key = {"format": FORMAT, "data_sha256": digest(learner.examples), "weights_time": stored.stat().st_mtime_ns}
    with suppress(OSError, ValueError, LookupError):
        if (known := json.loads(cache.read_bytes()))["key"] == key:
            return known["bleu"]
    own = checkpoint.copy_weights(objective)
    checkpoint.load_weights(stored, objective)
    bleu = learner.each(objective.recovery, range(len(learner.examples)))[:, 0].tolist()
    objective.load_state_dict(own, strict=False)
    if learner.team.leads:
        write_json(cache, {"key": key, "bleu": bleu})
    return bleu

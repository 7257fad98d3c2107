"""The paper's methods and tables, and the controls that it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from idiomsmith.lab.experiments.curriculum.scale import Scale
from idiomsmith.lab.recipe import Method

TaskName = Literal["idioms", "metaphors"]
VANILLA, MATCHED, FULL = "vanilla", "vanilla-matched", "re-gem"
# A method that names no difficulty has the scale's, which is the paper's "Diff" unless it was tuned.
METHODS: dict[str, dict[str, str]] = {
    VANILLA: {"schedule": "random"},
    MATCHED: {"schedule": "random-matched"},
    "length+competence": {"difficulty": "length", "schedule": "competence"},
    "rarity+competence": {"difficulty": "rarity", "schedule": "competence"},
    "norm+competence": {"difficulty": "norm", "schedule": "competence"},
    "norm-based": {"difficulty": "norm", "schedule": "competence"},
    "norm-growth": {"difficulty": "norm", "schedule": "norm-based"},
    "norm-rescaled": {"difficulty": "norm", "schedule": "norm-rescaled"},
    "sgcl-fixed": {"difficulty": "recovery", "schedule": "sgcl-fixed"},
    "sgcl-dynamic": {"difficulty": "recovery", "schedule": "sgcl-dynamic"},
    "diff+fixed": {"schedule": "fixed"},
    "diff+competence": {"schedule": "competence"},
    "diff+dynamic": {"schedule": "dynamic"},
    **{replay: {"schedule": "dynamic", "replay": replay} for replay in (FULL, "er", "mir", "a-gem")},
}
# The paper prints the same figures for its "Norm-based" and its "Norm + Competence", so those rows are one run.
# The folder `norm-based` is that of the schedule of that name.
_FOLDERS = {"norm-based": "norm+competence", "norm-growth": "norm-based"}
# With another value for one of these, a row is no longer the paper's method.
_DEFINING = ("difficulty", "schedule", "replay", "memory_weight", "rescore_every")
CURVES = (VANILLA, "diff+dynamic", "a-gem", FULL)
_RIVALS = (VANILLA, "length+competence", "rarity+competence", "norm-based", "sgcl-fixed", "sgcl-dynamic", FULL)
_ABLATIONS = (VANILLA, "diff+fixed", "diff+competence", "length+competence", "rarity+competence", "norm+competence")
_STEPS = (VANILLA, "diff+dynamic", FULL)
_CONTROLS = (VANILLA, MATCHED, FULL, "norm-growth")
# The open settings that each schedule reads. A run's identity holds no others, so tuning one leaves the rest finished.
_READS = {
    "random": (),
    "random-matched": ("segments",),
    "fixed": ("difficulty",),
    "dynamic": ("difficulty", "tolerance", "rescore_every"),
}
_POOL_READS = ("difficulty", "ramp", "first_competence", "norm_growth", "subsets", "checks", "check_size")
_REPLAY_READS = ("segments", "memory_share", "memory_weight", "candidates")


@dataclass(frozen=True)
class Setup:
    """What decides a run, apart from its seed."""

    name: str
    task: TaskName
    method: Method
    backbone: str
    literal_too: bool = False
    tuning: bool = False  # scored on dev
    probed: bool = False


@dataclass(frozen=True)
class Row:
    table: str
    method: str  # as the paper names it
    setup: Setup

    def label(self, used: Method | None = None) -> str:
        """The row's name, which says how its method, or the one that a finished run `used`, departs from that."""
        if (name := self.method.partition("@")[0]) not in METHODS:
            return self.method
        usual, own = Method.model_validate(METHODS[name]), used or self.setup.method
        changes = (f"@{key}={getattr(own, key)}" for key in _DEFINING if getattr(own, key) != getattr(usual, key))
        return self.method + "".join(change for change in changes if change not in self.method)


def rows(scale: Scale) -> Iterator[Row]:
    def row(table: str, task: TaskName, method: str, backbone: str | None = None) -> Row:
        return Row(table, f"{method}@{backbone}" if backbone else method, setup(scale, task, method, backbone))

    yield from (row("claim", "idioms", method) for method in (VANILLA, MATCHED, FULL, "diff+dynamic"))
    yield from (row("2", "idioms", method) for method in (*_RIVALS, *scale.own_methods))
    yield from (row("3", "metaphors", method) for method in (*_RIVALS, *scale.own_methods))
    yield from (row("4", "idioms", method) for method in (*_ABLATIONS, "diff+dynamic", FULL, "er", "mir", "a-gem"))
    yield from (row("6", "idioms", method, label) for label in scale.backbones for method in _STEPS)
    yield from (row("7", "metaphors", method, label) for label in scale.backbones for method in _STEPS)
    yield row("8", "idioms", VANILLA)
    for method in _STEPS[1:]:
        name = f"{method}@full"
        yield Row("8", name, Setup(f"idioms/{name}", "idioms", _method(scale, method), scale.backbone, True))
    yield from (row("figure-2", "metaphors", method) for method in CURVES)
    yield from (row("control-idioms", "idioms", method) for method in (*_CONTROLS, "norm-rescaled"))
    yield from (row("control-metaphors", "metaphors", method) for method in _CONTROLS)
    trials: dict[str, dict[str, Any]] = {FULL: {}}
    trials |= {f"{FULL}@{key}={value}": {key: value} for key, values in scale.tuning.items() for value in values}
    for name, change in trials.items():
        tried = _method(scale, FULL, change)
        yield Row("tuning", name, Setup(f"tuning/{name}", "idioms", tried, scale.backbone, tuning=True))


def setup(scale: Scale, task: TaskName, method: str, backbone: str | None = None) -> Setup:
    if backbone in (None, scale.backbone):
        folder = method if method in scale.own_methods else _FOLDERS.get(method, method)
        return Setup(f"{task}/{folder}", task, _method(scale, method), scale.backbone, probed=method in CURVES)
    return Setup(f"{task}/{method}@{backbone}", task, _method(scale, method), str(backbone))


def _method(scale: Scale, name: str, change: dict[str, Any] | None = None) -> Method:
    if name in scale.own_methods:
        return scale.own_methods[name]
    chosen = METHODS[name]
    reads = (*_READS.get(chosen["schedule"], _POOL_READS), *(_REPLAY_READS if "replay" in chosen else ()))
    return Method.model_validate(scale.method.model_dump(include=set(reads)) | chosen | (change or {}))

"""A recipe's three choices, by name."""

from idiomsmith.errors import TrainingError
from idiomsmith.lab.names import choose_class
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training import pools, schedules
from idiomsmith.lab.training.difficulty import DIFFICULTIES, Difficulty, Recovery
from idiomsmith.lab.training.replay import REPLAYS, Replay
from idiomsmith.lab.training.schedules import Schedule

SCHEDULES: dict[str, type[Schedule]] = {
    "random": schedules.Shuffled,
    "random-matched": schedules.Matched,
    "fixed": schedules.Fixed,
    "dynamic": schedules.Dynamic,
    "competence": pools.Competence,
    "norm-based": pools.NormBased,
    "norm-rescaled": pools.NormRescaled,
    "sgcl-fixed": pools.SgclFixed,
    "sgcl-dynamic": pools.SgclDynamic,
}


def assemble(method: Method) -> tuple[Difficulty, Schedule, Replay]:
    difficulty = choose_class(DIFFICULTIES, method.difficulty, Difficulty)(method)
    schedule = choose_class(SCHEDULES, method.schedule, Schedule)(method)
    replay = choose_class(REPLAYS, method.replay, Replay)(method)
    if method.rescore_every and method.schedule in SCHEDULES and not isinstance(schedule, schedules.Dynamic):
        raise TrainingError(f'rescore_every does nothing under {method.schedule}; set schedule = "dynamic"')
    if isinstance(schedule, pools.SgclDynamic) and not isinstance(difficulty, Recovery):
        raise TrainingError('sgcl-dynamic compares the model with a vanilla one; set difficulty = "recovery"')
    return difficulty, schedule, replay

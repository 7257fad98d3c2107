"""The systems by name, in the order of the report's rows."""

from idiomsmith.lab.baselines import end_to_end, untrained
from idiomsmith.lab.baselines.pipeline import Pipeline
from idiomsmith.lab.baselines.system import System

SYSTEMS: dict[str, type[System]] = {
    "copy": untrained.Copy,
    "lstm": end_to_end.PlainLstm,
    "lstm-copy": end_to_end.CopyLstm,
    "transformer": end_to_end.PlainTransformer,
    "transformer-copy": end_to_end.CopyTransformer,
    "bart": end_to_end.Bart,
    "pipeline": Pipeline,
    "idiomsmith": untrained.Shipped,
}

"""The settings of `reproduce pie`, whose values are in `scales.toml`."""

from pathlib import Path

from pydantic import Field

from idiomsmith.lab.baselines.settings import Baselines
from idiomsmith.lab.metrics.settings import MetricSettings

SCALES = Path(__file__).with_name("scales.toml")


class PieSettings(Baselines):
    seeds: list[int] = Field(default=[0], min_length=1)
    methods: list[str] = Field(default_factory=list)  # what runs without --table and --method; empty: everything
    synthetic: bool = False  # a made-up corpus stands in where neither --data nor `pairs` is given
    pairs: Path | None = None  # absent: PIE
    columns: dict[str, str] = Field(default_factory=dict)
    tokenised: bool = False
    split: str | None = None  # absent: the corpus's own
    split_seed: int = 0  # of the unseen and random splits, the order of training pairs, and the sample
    sample: int | None = Field(default=None, gt=0)  # test lines on which every system is also scored
    sample_only: list[str] = Field(default_factory=list)  # systems that are too slow for the whole test split
    shipped: bool = True  # the tool's own row, which downloads its backbones
    systems: list[str] = Field(default_factory=list)  # a researcher's own, as module:Class
    metrics: list[str] = Field(default=["default"])
    language_model: str = MetricSettings.language_model
    cola_model: str | None = None  # adds gruen to the metrics

"""What the metrics and the bootstrap leave open."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class MetricSettings:
    wordnet: Path | None = None  # None looks in NLTK's folders, then the system's
    language_model: str = "google-bert/bert-base-cased"
    cola_model: str | None = None
    focus_threshold: float = 0.7
    download: bool = False
    device: str = "auto"
    resamples: int = 1000
    seed: int = 0


Settings = MetricSettings  # its name in release 0.1

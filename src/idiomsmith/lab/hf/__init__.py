"""Curriculum learning and replay under Transformers' own trainer, for any encoder-decoder."""

from idiomsmith.lab.hf.trainer import CurriculumTrainer

__all__ = ["CurriculumTrainer"]

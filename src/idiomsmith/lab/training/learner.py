"""The model as it stands, with its examples: what difficulties, schedules and replay may ask of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from idiomsmith.lab.objectives.base import Objective
from idiomsmith.lab.recipe import Training
from idiomsmith.lab.training.team import Team


def uses_bf16(settings: Training, device: torch.device) -> bool:
    """`auto` asks the hardware, since bf16 is many times slower than fp32 where it has to be emulated."""
    if settings.precision != "auto":
        return settings.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Learner:
    objective: Objective
    examples: Sequence[Any]
    settings: Training
    team: Team

    def pick(self, indices: Sequence[int]) -> list[Any]:
        return [self.examples[index] for index in indices]

    def autocast(self, cache: bool = True) -> torch.autocast:
        bf16 = uses_bf16(self.settings, self.team.device)
        return torch.autocast(self.team.device.type, torch.bfloat16, enabled=bf16, cache_enabled=cache)

    def measure(self, indices: Sequence[int]) -> tuple[Tensor, Tensor]:
        """The examples' mean token losses and distances, teacher-forced."""
        loss, gap = self.each(lambda batch: torch.stack(self.objective.measure(batch), 1), indices, 2).T
        return loss, gap

    @torch.no_grad()
    def each(self, ask: Callable[[list[Any]], Tensor], indices: Sequence[int], columns: int = 1) -> Tensor:
        """[examples, columns] of answers, without dropout. Batches are of like length, and shared among processes."""
        examples, team, size = self.pick(indices), self.team, self.settings.scored_at_once
        by_length = sorted(range(len(examples)), key=lambda at: len(examples[at]))
        answers = torch.zeros(len(examples), columns, dtype=torch.float64, device=team.device)
        training = self.objective.training
        self.objective.eval()
        with self.autocast():
            for at in range(team.rank * size, len(examples), team.size * size):
                batch = by_length[at : at + size]
                answers[batch] = ask([examples[index] for index in batch]).reshape(len(batch), -1).to(answers)
        self.objective.train(training)
        return team.add_up(answers).cpu()

    @torch.no_grad()
    def mean_loss(self, examples: Sequence[Any]) -> float:
        objective, team, size = self.objective.eval(), self.team, self.settings.scored_at_once
        batches = [examples[at : at + size] for at in range(team.rank * size, len(examples), team.size * size)]
        with self.autocast():
            total = sum(float(objective(batch)) * objective.units(batch) for batch in batches)
        summed = team.add_up(torch.tensor(total, dtype=torch.float64, device=team.device))
        return float(summed) / objective.units(examples)

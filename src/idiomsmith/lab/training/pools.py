"""Schedules that draw each batch from a pool of the easiest examples, which grows as training goes on."""

import math
from abc import abstractmethod
from bisect import bisect_right
from statistics import fmean

from idiomsmith.errors import TrainingError
from idiomsmith.lab.training.difficulty import embedding_norms
from idiomsmith.lab.training.schedules import Batches, Moment, Schedule

_CALIBRATION = 0.1  # of the ramp


def competence(progress: float, first: float) -> float:
    return min(1.0, math.sqrt(max(progress, 0) * (1 - first**2) + first**2))


def cdf(scores: list[float]) -> list[float]:
    ordered = sorted(scores)
    return [bisect_right(ordered, score) / len(scores) for score in scores]


class Pool(Schedule):
    """An epoch has as many steps as one pass over the examples."""

    ranked: list[int]  # easiest first
    difficulty: list[float]  # the CDF of the scores, by example

    @abstractmethod
    def size(self, now: Moment) -> int:
        """How many of the easiest examples the pool holds at this step."""

    def plan(self, now: Moment) -> Batches:
        return now.cut(list(now.everything))  # `revise` replaces each

    def revise(self, now: Moment) -> Batches:
        if not hasattr(self, "ranked"):
            self.difficulty = cdf(now.position.scores or now.rescore())
            self.ranked = sorted(now.everything, key=self.difficulty.__getitem__)
        batch_size = now.learner.settings.batch_size
        size = min(max(self.size(now), batch_size), len(self.ranked))
        now.position.state["pool"] = size / len(self.ranked)
        count = min(batch_size, len(self.ranked) - now.position.step * batch_size)
        return [[self.ranked[rank] for rank in now.rng.sample(range(size), count)]]

    def ramp_steps(self, now: Moment) -> float:
        settings = now.learner.settings
        return self.method.ramp * settings.epochs * math.ceil(len(now.everything) / settings.batch_size)


class Competence(Pool):
    """Platanios et al. (2019)."""

    def progress(self, now: Moment) -> float:
        return now.position.steps / self.ramp_steps(now)

    def size(self, now: Moment) -> int:
        self.reached = competence(self.progress(now), self.method.first_competence)
        return bisect_right(self.ranked, self.reached, key=self.difficulty.__getitem__)


class NormBased(Competence):
    """Liu et al. (2020): competence follows the growth of the embeddings."""

    def growth(self, now: Moment) -> float:
        if not now.learner.objective.backbone.get_input_embeddings().weight.requires_grad:
            raise TrainingError("a norm-based schedule follows the embeddings, which LoRA freezes; remove [lora]")
        norm = float(embedding_norms(now.learner).sum())
        return norm / now.position.state.setdefault("first_norm", norm) - 1

    def progress(self, now: Moment) -> float:
        return self.growth(now) / self.method.norm_growth

    def weights(self, now: Moment, batch: list[int]) -> list[float]:
        return [math.sqrt(min(1, self.difficulty[index] / self.reached)) for index in batch]


class NormRescaled(NormBased):
    """Not Liu et al.'s: the early change in norm is extrapolated, so that the pool is full near the ramp's end."""

    def progress(self, now: Moment) -> float:
        state, change, elapsed = now.position.state, abs(self.growth(now)), now.position.steps / self.ramp_steps(now)
        if "full_change" not in state:
            if elapsed < _CALIBRATION or not change:
                return elapsed
            state["full_change"] = change / elapsed
        state["progress"] = max(state.get("progress", 0), change / state["full_change"])
        return state["progress"]


class SgclFixed(Pool):
    """After Zhou et al. (2021): equal subsets, of which one more joins the pool in each phase."""

    def phase_steps(self, now: Moment) -> int:
        return max(1, round(self.ramp_steps(now) / (self.method.subsets - 1)))

    def phase(self, now: Moment) -> int:
        return now.position.steps // self.phase_steps(now) + 1

    def size(self, now: Moment) -> int:
        return self.size_in(self.phase(now))

    def size_in(self, phase: int) -> int:
        return math.ceil(min(1, phase / self.method.subsets) * len(self.ranked))


class SgclDynamic(SgclFixed):
    """A phase ends early when the model beats the vanilla one on the pool twice running."""

    def phase(self, now: Moment) -> int:
        state = now.position.state.setdefault("sgcl", {"phase": 1, "since": 0, "wins": 0})
        spent, cap = now.position.steps - state["since"], self.phase_steps(now)
        if state["phase"] < self.method.subsets and spent:
            if spent < cap and spent % max(1, cap // self.method.checks) == 0:
                state["wins"] = state["wins"] + 1 if self.beats_vanilla(now, state["phase"]) else 0
            if state["wins"] == 2 or spent >= cap:
                state.update(phase=state["phase"] + 1, since=now.position.steps, wins=0)
        return state["phase"]

    def beats_vanilla(self, now: Moment, phase: int) -> bool:
        pool, scores = self.ranked[: self.size_in(phase)], now.position.scores or []
        sample = now.rng.sample(pool, min(len(pool), self.method.check_size))
        own = float(now.learner.each(now.learner.objective.recovery, sample).mean())
        return own > fmean(1 - scores[index] for index in sample)

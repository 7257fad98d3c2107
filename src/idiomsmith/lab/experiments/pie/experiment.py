"""The runs of `reproduce pie`: every system in both directions."""

import logging
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import torch

from idiomsmith.errors import InputError, TrainingError
from idiomsmith.lab.baselines.system import System
from idiomsmith.lab.baselines.table import SYSTEMS
from idiomsmith.lab.baselines.task import Case, Direction, Task
from idiomsmith.lab.experiments.base import Experiment, Request
from idiomsmith.lab.experiments.pie import corpus, paper, synthetic
from idiomsmith.lab.experiments.pie.pages import SAMPLE, Pages
from idiomsmith.lab.experiments.pie.settings import SCALES, PieSettings
from idiomsmith.lab.experiments.report import Piece
from idiomsmith.lab.experiments.results import Finished, Metrics, all_finished, read_finished
from idiomsmith.lab.experiments.runner import Run, Selection, run_folder
from idiomsmith.lab.metrics.base import Metric
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import METRICS, load_for_totals, load_metrics
from idiomsmith.lab.names import choose, choose_class
from idiomsmith.lab.training import outputs

logger = logging.getLogger("idiomsmith")


class Pie(Experiment):
    title = "Idiomatic sentence generation and paraphrasing on PIE"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.settings = request.settings(PieSettings, SCALES, "docs/pie.md lists the keys")
        self.systems: dict[str, type[System]] = dict(SYSTEMS)
        if not self.settings.shipped:
            del self.systems["idiomsmith"]
        for path in self.settings.systems:
            name = path.partition(":")[2].lower()
            if not name or name in self.systems:
                raise InputError(f"cannot add the system {path}; write module:Class, with a class name of its own")
            self.systems[name] = choose_class({}, path, System)
        for name in self.settings.sample_only:
            choose(self.systems, name, "system in sample_only")

    @property
    def selection(self) -> Selection:
        methods = [it for it in self.settings.methods if self.corpus.has_dictionary or not it.startswith("pipeline")]
        return self.request.selection.or_else((), methods)

    @cached_property
    def corpus(self) -> corpus.Corpus:
        return corpus.load(self.settings, self.request.data)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        own = self.settings
        models = MetricSettings(
            language_model=own.language_model, cola_model=own.cola_model, download=True, device=self.request.device
        )
        return load_metrics([*own.metrics, "gruen"] if own.cola_model else own.metrics, models)

    def runs(self) -> list[Run]:
        self._check_folder()
        names = list(self.systems)
        if not self.corpus.has_dictionary:
            logger.warning("the pipeline is left out; it needs an idiom and a sense in every row")
            names.remove("pipeline")
        seeds = self.request.selection.seeds or self.settings.seeds
        return [run for seed in seeds for name in names for way in paper.TABLES for run in self._runs(name, way, seed)]

    def report(self, finished: Sequence[Finished]) -> list[Piece]:
        measured = {name for run in finished for scores in run.metrics.values() for name in scores}
        metrics = load_for_totals([name for name in METRICS if name in measured], MetricSettings())
        return Pages(finished, list(self.systems), metrics).pieces()

    def _check_folder(self) -> None:
        """Rows of one report must have been scored on the same lines."""
        for run in all_finished(self.request.out, self.request.scale):
            other_sample = run.name.endswith(SAMPLE) and run.settings["lines"] != self.settings.sample
            if other_sample or run.settings.get("corpus") != self.corpus.facts:
                raise InputError(f"{run.folder} was run on another corpus, split or sample; choose a new --out")

    def _runs(self, name: str, direction: Direction, seed: int) -> list[Run]:
        """On the whole test split, on the sample, or on both; then the second takes the first one's outputs."""
        everything = list(range(len(self.corpus.parts["test"])))
        sample = self.corpus.sample(self.settings.sample or len(everything))
        used = self.settings.model_dump(mode="json", include=set(self.systems[name].sections))

        def run(method: str, lines: list[int], whole: Run | None = None) -> Run:
            rows = [(paper.TABLES[direction], method), (paper.SUMMARY, f"{method}@{direction}")]
            shown = [lines.index(line) for line in self.corpus.shown if line in lines]
            settings = {"corpus": self.corpus.facts, "lines": len(lines), "shown": shown, **used}
            if whole:
                perform, needs = partial(self._extract, whole, direction, lines), [whole]
            else:
                perform, needs = partial(self._perform, name, direction, seed, lines), []
            return Run(f"{direction}/{method}", seed, rows, perform, settings, needs, rescore=self._rescore)

        if len(sample) == len(everything):
            return [run(name, everything)]
        if name in self.settings.sample_only:
            return [run(name + SAMPLE, sample)]
        return [whole := run(name, everything), run(name + SAMPLE, sample, whole)]

    def _perform(
        self, name: str, direction: Direction, seed: int, lines: list[int], folder: Path
    ) -> dict[int, Metrics]:
        kind, task, metrics = self.systems[name], self.corpus.task(direction), self.metrics
        settings, cases = self._with_tiny_backbones(kind, task), self._cases(direction, lines)
        torch.manual_seed(seed)
        system = kind(task, settings, seed, self.request.device)
        epoch = system.train(folder) or 0
        written = list(system.rewrite([case.query for case in cases]))
        if len(written) != len(cases) or not all(isinstance(line, str) for line in written):
            raise TrainingError(f"{name} did not give {len(cases)} sentences; return one str for each query")
        return {epoch: _save(folder, epoch, cases, written, metrics) | system.diagnose(cases)}

    def _extract(self, whole: Run, direction: Direction, lines: list[int], folder: Path) -> dict[int, Metrics]:
        source = run_folder(self.request.out, self.request.scale, whole.name, whole.seed)
        epoch = max(read_finished(source).metrics)
        written = outputs.lines(source, f"epoch-{epoch}")
        chosen = [written[line] for line in lines]
        return {epoch: _save(folder, epoch, self._cases(direction, lines), chosen, self.metrics)}

    def _rescore(self, run: Finished) -> dict[int, Metrics]:
        """Metrics that were chosen after a run had finished are computed from its outputs."""
        epoch = max(run.metrics)
        if missing := {name: metric for name, metric in self.metrics.items() if name not in run.metrics[epoch]}:
            logger.info("adding %s to %s", ", ".join(missing), run.folder)
        return {epoch: run.metrics[epoch] | outputs.add_scores(run.folder, epoch, missing)}

    def _cases(self, direction: Direction, lines: list[int]) -> list[Case]:
        return [Case.of(self.corpus.parts["test"][line], direction) for line in lines]

    def _with_tiny_backbones(self, kind: type[System], task: Task) -> PieSettings:
        built = {}
        for key in kind.sections:
            section = getattr(self.settings, key)
            if (name := getattr(section, "backbone", "")) in synthetic.BACKBONES:
                texts = (text for case in task.train for text in (case.query.text, case.reference, case.sense))
                folder = synthetic.backbone(name, texts, self.request.out / "backbones")
                built[key] = section.model_copy(update={"backbone": str(folder)})
        return self.settings.model_copy(update=built)


def _save(folder: Path, epoch: int, cases: list[Case], written: list[str], metrics: dict[str, Metric]) -> dict:
    sources, references = [case.query.text for case in cases], [case.reference for case in cases]
    return outputs.save_outputs(folder, epoch, sources, written, [references], metrics)

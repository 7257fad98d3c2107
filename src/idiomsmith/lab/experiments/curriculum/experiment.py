"""`idiomsmith reproduce curriculum`."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import torch

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora import own
from idiomsmith.lab.experiments.base import Experiment, Request
from idiomsmith.lab.experiments.curriculum import human, pages, rows, toy
from idiomsmith.lab.experiments.curriculum.data import Sentences
from idiomsmith.lab.experiments.curriculum.forgetting import Forgetting
from idiomsmith.lab.experiments.curriculum.rows import VANILLA, Setup
from idiomsmith.lab.experiments.curriculum.scale import SCALES, Scale
from idiomsmith.lab.experiments.report import Piece
from idiomsmith.lab.experiments.results import Finished, Metrics, all_finished
from idiomsmith.lab.experiments.runner import Run, Selection, run_folder
from idiomsmith.lab.metrics.settings import MetricSettings
from idiomsmith.lab.metrics.table import load_metrics
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Training
from idiomsmith.lab.training import backbones, outputs
from idiomsmith.lab.training.difficulty import Combined
from idiomsmith.lab.training.fit import HARMLESS, fit
from idiomsmith.lab.training.folder import write_json
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.sentence_run import METRICS, first_epoch_test, warn_of_cuts, write_and_score
from idiomsmith.lab.training.team import join

_RANKED = 30  # test lines whose difficulty is scored, for choosing samples


class Curriculum(Experiment):
    title = "Curriculum learning with RE-GEM"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.scale = request.settings(Scale, SCALES, "docs/curriculum.md lists the settings")
        self.metrics = load_metrics(METRICS, MetricSettings(resamples=self.scale.resamples))
        self.rows = list(rows.rows(self.scale))

    @property
    def selection(self) -> Selection:
        return self.request.selection.or_else(self.scale.tables, ())

    @cached_property
    def sentences(self) -> dict[str, Sentences]:
        request, scale = self.request, self.scale
        data = request.data or (toy.corpora(request.out / "toy/data") if request.scale == "smoke" else Path("data"))
        found = {}
        for name, task, verb in (("idioms", scale.idioms, "fill"), ("metaphors", scale.metaphors, "metaphor")):
            if own.locate(task.corpus, data):  # the scale's filters were chosen for the public corpus
                task = task.unfiltered(kept=request.own_settings().get(name, {}))
            found[name] = Sentences(task, verb, data)
        return found

    def runs(self) -> Sequence[Run]:
        """Unless seeds are named, tuning and the scale's `first_seed_only` take only the first."""
        named, scale = self.request.selection.seeds, self.scale
        once = {row.setup.name for row in self.rows if row.setup.tuning or row.method in scale.first_seed_only}
        setups = {row.setup.name: row.setup for row in self.rows}.values()
        return [
            self._run(setup, seed)
            for seed in named or scale.seeds
            for setup in setups
            if named or setup.name not in once or seed == scale.seeds[0]
        ]

    def report(self, finished: Sequence[Finished]) -> Sequence[Piece]:
        return pages.pieces(self.rows, finished, self.metrics)

    def _run(self, setup: Setup, seed: int) -> Run:
        scale, sentences = self.scale, self.sentences[setup.task]
        settings = {
            "backbone": scale.backbones.get(setup.backbone, setup.backbone),
            "task": sentences.settings,
            "data_sha256": sentences.hashes,
            "training": self._training(setup, seed).model_dump(exclude_defaults=True, exclude=HARMLESS["training"]),
            "method": setup.method.model_dump(mode="json", exclude_defaults=True),
            "decoding": scale.decoding.model_dump(exclude={"batch_size"}, exclude_defaults=True),
        }
        teacher, first = rows.setup(scale, setup.task, VANILLA), scale.seeds[0]
        return Run(
            setup.name,
            seed,
            [(row.table, row.label()) for row in self.rows if row.setup.name == setup.name],
            partial(self._perform, setup, seed),
            settings,
            needs=[self._run(teacher, first)] if setup.method.difficulty == "recovery" and setup != teacher else [],
            keep_weights=(setup, seed) == (teacher, first),
        )

    def _training(self, setup: Setup, seed: int) -> Training:
        scale, task = self.scale, self.sentences[setup.task].task
        rate = scale.rates.get(setup.backbone, scale.training.learning_rate)
        changed = {"epochs": task.epochs, "batch_size": task.batch_size, "seed": seed, "learning_rate": rate}
        return scale.training.model_copy(update=changed)

    def _perform(self, setup: Setup, seed: int, folder: Path) -> dict[int, Metrics]:
        request, scale, sentences = self.request, self.scale, self.sentences[setup.task]
        training, team = self._training(setup, seed), join(request.device)
        self._check_comparable(setup)
        records = sentences.of("train", setup.literal_too)
        held_out = sentences.of("dev" if setup.tuning else "test")[: scale.decoding.limit or None]
        judged = (
            human.read(sentences.data, scale.decoding.limit or None) if sentences.task.corpus == "mermaid" else None
        )
        name = scale.backbones.get(setup.backbone, setup.backbone)
        backbone = self._backbone(name)
        torch.manual_seed(seed)
        objective = Sentence(backbone, training.dropout).to(team.device)
        untrained = Learner(objective, [objective.encode(record) for record in held_out[:_RANKED]], training, team)
        write_json(folder / pages.RANKING, Combined(setup.method).score(untrained, range(len(untrained.examples))))
        examples = [objective.encode(record) for record in records]
        warn_of_cuts(objective, examples)
        teacher = run_folder(request.out, request.scale, f"{setup.task}/{VANILLA}", scale.seeds[0])
        position = fit(
            objective,
            examples,
            folder,
            training,
            setup.method.model_copy(update={"vanilla": teacher} if setup.method.difficulty == "recovery" else {}),
            dev={"dev": [objective.encode(record) for record in sentences.of("dev")[: training.dev_limit]]},
            about={"backbone": name, "revision": backbone.name},
            device=request.device,
            after_epoch=first_epoch_test(objective, held_out, scale.decoding, folder, training.epochs),
            probe=Forgetting(scale.probes, scale.probe_size) if setup.probed and scale.probes else None,
        )
        last = position.best_epoch or position.epoch
        with untrained.autocast():
            scores = write_and_score(objective, held_out, scale.decoding, folder, last)
            if judged:
                scores |= judged.score(objective, scale.decoding, folder, last, self.metrics)
        return {1: outputs.scores(folder, 1, self.metrics), last: scores}

    def _check_comparable(self, setup: Setup) -> None:
        """The runs that share a table must have had the same sentences and epochs."""
        sentences = self.sentences[setup.task]
        wanted = [sentences.settings, sentences.hashes]
        for run in all_finished(self.request.out, self.request.scale):
            alike = run.name.partition("/")[0] == setup.name.partition("/")[0]
            if alike and [run.settings["task"], run.settings["data_sha256"]] != wanted:
                raise TrainingError(
                    f"{run.folder} was run with other {setup.task} settings or data; choose a new --out"
                )

    def _backbone(self, name: str) -> Path:
        backbones.quieten()
        if name.startswith(toy.PREFIX):
            return toy.backbone(name.removeprefix(toy.PREFIX), self.request.out / "toy")
        return backbones.locate(name)

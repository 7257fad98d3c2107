"""A `Seq2SeqTrainer` whose batches and gradients are those of a curriculum method."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset
from transformers import Seq2SeqTrainer
from transformers.trainer_utils import get_last_checkpoint

from idiomsmith.errors import TrainingError
from idiomsmith.lab.hf.accumulation import Accumulated
from idiomsmith.lab.hf.objective import Tokenised
from idiomsmith.lab.recipe import Method, Training, validate
from idiomsmith.lab.training import checkpoint
from idiomsmith.lab.training.checkpoint import Position
from idiomsmith.lab.training.course import Course
from idiomsmith.lab.training.difficulty import Recovery
from idiomsmith.lab.training.folder import digest
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.methods import assemble
from idiomsmith.lab.training.team import Team

POSITION = "curriculum.pt"


class CurriculumTrainer(Seq2SeqTrainer):
    """It takes `Seq2SeqTrainer`'s arguments, and by default trains with the paper's full method.

    The three choices and the keys of `settings` are those of a recipe's `[method]`. Transformers keeps the optimiser,
    clipping, logging, evaluation and checkpoints.
    """

    def __init__(
        self,
        *args: Any,
        difficulty: str = "combined",
        schedule: str = "dynamic",
        replay: str = "re-gem",
        settings: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        values = {**(settings or {}), "difficulty": difficulty, "schedule": schedule, "replay": replay}
        self.method = validate(Method, values, "settings", "docs/curriculum.md lists the open settings")
        if isinstance(assemble(self.method)[0], Recovery):
            raise TrainingError("recovery needs a run of `idiomsmith train`; choose another difficulty and schedule")
        super().__init__(*args, **kwargs)
        if self.args.fp16 or self.is_deepspeed_enabled or self.is_fsdp_enabled:
            raise TrainingError("replay needs whole, unscaled gradients; use bf16 or fp32, without DeepSpeed or FSDP")
        if self.args.auto_find_batch_size:
            raise TrainingError("a schedule plans whole epochs; remove auto_find_batch_size and accumulate gradients")
        self.course: Course | None = None  # built at the first step, when the model is ready
        self._resumed: str | None = None
        self._last_loss: Tensor = torch.zeros((), device=self.args.device)

    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> Any:
        """As in Transformers. A resumed run ends as an unbroken one does."""
        given = resume_from_checkpoint
        self.course, self._resumed = None, get_last_checkpoint(self.args.output_dir) if given is True else given or None
        return super().train(given, *args, **kwargs)

    def get_train_dataloader(self) -> DataLoader:
        """Empty batches, which only count the steps: the schedule may choose a batch just before it is used."""
        if self.train_dataset is None or isinstance(self.train_dataset, IterableDataset) or not len(self.train_dataset):
            raise TrainingError("a curriculum orders all the examples; give a train_dataset with rows and a length")
        count = self._epoch_steps * self.args.gradient_accumulation_steps
        return DataLoader(range(len(self.train_dataset)), batch_sampler=[[]] * count, collate_fn=dict)  # type: ignore[arg-type]

    def training_step(self, model: Any, inputs: Any, num_items_in_batch: Any = None) -> Tensor:
        """The last call before an optimiser step does the work of all that were to accumulate."""
        if not self.accelerator.sync_gradients:
            return torch.zeros((), device=self.args.device)
        course = self.course or self._start()
        position = course.position
        course.learner.objective.train()
        if position.epoch < self.state.global_step // self._epoch_steps:
            course.next_epoch()
        batches = course.plan_epoch() if position.batches is None else position.batches
        if len(batches) > self._epoch_steps:
            raise TrainingError(f"{self.method.schedule} plans more steps than an epoch has; choose another schedule")
        if position.step == len(batches):  # examples were left out, and an optimiser skips weights with no gradient
            self.model.zero_grad()
            return self._last_loss
        self._last_loss, gradient = course.step(batches)
        self._gradients.hand_over(gradient)
        return self._last_loss

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """A checkpoint also gets the order, the memory and the difficulties."""
        super().save_model(output_dir, _internal_call)
        if _internal_call and output_dir and self.course and self.args.should_save:
            checkpoint.save_position(Path(output_dir) / POSITION, self._identity, self.course.position)

    @property
    def _batch_size(self) -> int:
        return self._train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size

    @property
    def _epoch_steps(self) -> int:
        return math.ceil(len(self.train_dataset) / self._batch_size)

    def _start(self) -> Course:
        kinds = {(weight.dtype, weight.device) for weight in self.model.parameters() if weight.requires_grad}
        if len(kinds) != 1:
            raise TrainingError("the trained weights must share one dtype and one device; cast them to float32")
        learner = self._learner()
        method = self.method.model_dump(mode="json", exclude_defaults=True)
        self._identity = digest([method, self._batch_size, self.args.seed, learner.examples])
        position = Position()
        if self._resumed:
            position = checkpoint.restore_position(Path(self._resumed) / POSITION, self._identity)
        self._gradients = Accumulated(learner, self.args.per_device_train_batch_size)
        self.course = Course(self._gradients, self.method, position)
        return self.course

    def _learner(self) -> Learner:
        args, collator = self.args, self._get_collator_with_removed_columns(self.data_collator)
        objective = Tokenised(
            self.model,
            lambda rows: self._prepare_inputs(collator(rows)),
            partial(self.compute_loss, self.model),
            self.processing_class,
        )
        settings = Training.model_construct(  # unchecked, since Transformers allows a part of an epoch
            epochs=self.state.max_steps / self._epoch_steps,
            batch_size=self._batch_size,
            scoring_batch_size=args.per_device_eval_batch_size,
            learning_rate=args.learning_rate,
            precision="bf16" if args.bf16 else "fp32",
            seed=args.seed,
            group_by_length=False,
            cuda_graphs=False,
        )
        examples = [objective.encode(self.train_dataset[row]) for row in range(len(self.train_dataset))]
        return Learner(objective, examples, settings, Team(args.device, args.process_index, args.world_size))

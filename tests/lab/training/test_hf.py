"""`CurriculumTrainer`, beside the lab's own loop."""

import re
import shutil
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from transformers import DataCollatorForSeq2Seq, PreTrainedTokenizerFast, Seq2SeqTrainingArguments

from idiomsmith.errors import TrainingError
from idiomsmith.lab.hf import CurriculumTrainer
from idiomsmith.lab.recipe import Method
from idiomsmith.lab.training.fit import fit

GUIDE = Path(__file__).parents[3] / "docs/trainer.md"
MEMORY = {"segments": 2, "memory_share": 0.5}
FULL = {"difficulty": "combined", "schedule": "dynamic", "replay": "re-gem", **MEMORY}


def tokenizer_of(learner):
    return PreTrainedTokenizerFast(tokenizer_object=learner.objective.codec.tokenizer, pad_token="<pad>")


def trainer_of(learner, out, method=FULL, rows=None, lora=False, **arguments):
    """Its batches are of six, in parts of two, and so sixteen examples end in a short one."""
    model, tokenizer = learner.objective.backbone, tokenizer_of(learner)
    if lora:
        torch.manual_seed(0)
        model = get_peft_model(model, LoraConfig(task_type="SEQ_2_SEQ_LM"))
    usual = {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 3, "num_train_epochs": 2, "seed": 0}
    usual |= {"learning_rate": 1e-3, "lr_scheduler_type": "constant", "save_strategy": "no", "logging_steps": 1}
    choices = {key: method[key] for key in ("difficulty", "schedule", "replay") if key in method}
    return CurriculumTrainer(
        model,
        Seq2SeqTrainingArguments(str(out), use_cpu=True, disable_tqdm=True, **usual | arguments),
        data_collator=DataCollatorForSeq2Seq(tokenizer),
        train_dataset=rows or [{"input_ids": it.source, "labels": it.target, "id": "x"} for it in learner.examples],
        processing_class=tokenizer,
        settings={key: value for key, value in method.items() if key not in choices},
        **choices,
    )


def logged(trainer):
    return [line["loss"] for line in trainer.state.log_history if "loss" in line]


@pytest.mark.parametrize(
    ("family", "method"),
    [
        ("t5", FULL),
        ("bart", FULL | {"difficulty": "distance", "replay": "a-gem", "rescore_every": 1}),
        ("bart", FULL | {"difficulty": "phrase-perplexity", "schedule": "competence", "replay": "mir"}),
        ("t5", FULL | {"difficulty": "norm", "schedule": "norm-based", "replay": "er", "first_competence": 0.9}),
        ("t5", FULL | {"difficulty": "length", "schedule": "fixed"}),
        ("t5", {"schedule": "random", "replay": "none"}),
    ],
    ids=lambda value: value if isinstance(value, str) else value["schedule"],
)
def test_it_takes_the_same_steps_as_the_loop(fresh, tmp_path, family, method):
    settings = {"batch_size": 6, "epochs": 2, "learning_rate": 1e-3, "constant_rate": True, "weight_decay": 0}
    ours, theirs, untrained = (fresh(family, group_by_length=False, **settings) for _ in range(3))
    expected = fit(ours.objective, ours.examples, tmp_path / "loop", ours.settings, Method(**method))
    trainer = trainer_of(theirs, tmp_path, method)
    trainer.train()
    assert logged(trainer) == pytest.approx(expected.losses, rel=1e-4)
    if expected.scores and method["difficulty"] != "length":  # the loop counts a blank as a word
        assert trainer.course.position.scores == pytest.approx(expected.scores, rel=1e-3)
    assert trainer.course.position.evaluated == expected.evaluated
    first, second, start = (
        torch.nn.utils.parameters_to_vector(it.objective.parameters()) for it in (ours, theirs, untrained)
    )
    assert (first - second).norm() < 0.01 * (first - start).norm()


@pytest.mark.parametrize("step", [3, 4], ids=["between epochs", "within one"])
def test_a_resumed_lora_run_ends_as_an_unbroken_one(fresh, tmp_path, step):
    whole = trainer_of(fresh(dropout=0.1), tmp_path, lora=True, save_strategy="steps", save_steps=step)
    whole.train()
    shutil.rmtree(tmp_path / "checkpoint-6")
    resumed = trainer_of(fresh(dropout=0.1), tmp_path, lora=True)
    resumed.train(resume_from_checkpoint=True)
    assert resumed.course.position == whole.course.position
    assert all(map(torch.equal, whole.model.parameters(), resumed.model.parameters()))
    with pytest.raises(TrainingError, match="another method"):
        trainer_of(fresh(), tmp_path, FULL | {"replay": "er"}, lora=True).train(resume_from_checkpoint=True)


def test_steps_whose_examples_were_left_out_change_nothing(fresh, tmp_path):
    short, long = (trainer_of(fresh(), tmp_path, FULL | {"tolerance": 1e9}, num_train_epochs=n) for n in (1, 2))
    assert (short.train().global_step, long.train().global_step) == (3, 6)
    assert all(map(torch.equal, short.model.parameters(), long.model.parameters()))


def test_padded_rows_and_their_own_phrases(fresh, tmp_path):
    def padded(ids, filler):
        return torch.tensor([*ids, *[filler] * (16 - len(ids))])

    def scores(rows=None):
        trainer = trainer_of(fresh(), tmp_path, rows=rows, max_steps=1)
        trainer.train()
        return trainer.course.position.scores

    rows = [
        {
            "input_ids": padded(it.source, 0),
            "attention_mask": padded([1] * len(it), 0),
            "labels": padded(it.target, -100),
        }
        for it in fresh().examples
    ]
    assert scores(rows) == pytest.approx(scores(), rel=1e-4)
    assert scores([row | {"phrase": (0, 1)} for row in rows]) != scores(rows)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": {"schedule": "sorted"}}, "choose from random"),
        ({"method": {"segment": 2}}, "segment"),
        ({"method": {"difficulty": "recovery"}}, "idiomsmith train"),
        ({"method": {"schedule": "random-matched"}}, "more steps than an epoch"),
        ({"auto_find_batch_size": True}, "plans whole epochs"),
        ({"rows": [{"source": "a", "target": "b"}]}, "no input_ids"),
        ({"rows": [{"input_ids": [5], "labels": [-100]}]}, "no labelled token"),
        ({"rows": [{"input_ids": [5], "labels": [5], "phrase": [0, 2]}]}, "not a span"),
    ],
)
def test_what_cannot_work_is_refused(fresh, tmp_path, options, cause):
    with pytest.raises(TrainingError, match=cause):
        trainer_of(fresh(), tmp_path, **options).train()


def test_the_guide_runs(fresh, toys, tmp_path, monkeypatch):
    """On a tiny model that has the name of the guide's."""
    learner = fresh()
    tokenizer_of(learner).save_pretrained(shutil.copytree(toys["t5"], tmp_path / "google-t5/t5-small"))
    (tmp_path / "pairs.csv").write_text(
        "source,target\n" + "".join(",".join(it.texts) + "\n" for it in learner.examples)
    )
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1], names)
    assert names["trainer"].course.position.evaluated > 3 * len(learner.examples)
    assert all(weight.any() for weight in load_file("run/adapter_model.safetensors").values())

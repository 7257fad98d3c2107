"""Training speed, beside Transformers' Seq2SeqTrainer on the same model, batches and cores.

    python benchmarks/training.py --data data [--backbone facebook/bart-base] [--examples 480] [--profile]
    python benchmarks/training.py --data data --device cuda

On a CPU it times a vanilla epoch of MAGPIE sentences, and scoring their difficulty. On a GPU it takes all of MAGPIE and
BART-base in bf16, and adds a RE-GEM epoch, scoring and graph capture included. Loading and saving are not timed.
"""

import argparse
import contextlib
import io
import platform
import random
import statistics
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from idiomsmith.lab.objectives.base import with_dropout
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Method, Training
from idiomsmith.lab.training.backbones import locate
from idiomsmith.lab.training.difficulty import Combined
from idiomsmith.lab.training.fit import fit
from idiomsmith.lab.training.learner import Learner
from idiomsmith.lab.training.schedules import Schedule
from idiomsmith.lab.training.team import join

RIVAL, VANILLA, SCORING, RE_GEM = "Seq2SeqTrainer epoch", "vanilla epoch", "scoring difficulty", "RE-GEM epoch"


class AsGiven(Schedule):
    def plan(self, now):
        return now.cut(list(now.everything))


class InOrder(transformers.Seq2SeqTrainer):
    def _get_train_sampler(self, *_):
        return torch.utils.data.SequentialSampler(self.train_dataset)


def clock():
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()


def rival(folder, examples, settings, device, out):
    config = with_dropout(transformers.AutoConfig.from_pretrained(folder), settings.dropout)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, config=config, dtype=torch.float32)

    def collate(batch):
        def padded(rows, value):
            return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)

        return {
            "input_ids": padded([it.source for it in batch], config.pad_token_id),
            "attention_mask": padded([[1] * len(it.source) for it in batch], 0),
            "labels": padded([it.target for it in batch], -100),
        }

    arguments = transformers.Seq2SeqTrainingArguments(
        out,
        per_device_train_batch_size=settings.batch_size,
        num_train_epochs=1,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="constant",
        bf16=settings.precision == "bf16",
        use_cpu=device == "cpu",
        save_strategy="no",
        logging_strategy="no",
        report_to=[],
        disable_tqdm=True,
        remove_unused_columns=False,
    )
    trainer = InOrder(model, arguments, collate, examples)
    started = clock()
    with contextlib.redirect_stdout(io.StringIO()):
        loss = trainer.train().training_loss
    return clock() - started, loss


def ours(folder, examples, settings, device, out, method):
    objective, ended = Sentence(folder, settings.dropout).to(device), []
    started = clock()
    done = fit(
        objective, examples, Path(out), settings, method, device=device, after_epoch=lambda _: ended.append(clock())
    )
    return ended[0] - started, statistics.fmean(done.losses)


def scoring(folder, examples, settings, device, out):
    learner = Learner(Sentence(folder, settings.dropout).to(device), examples, settings, join(device))
    started = clock()
    Combined(Method()).score(learner, range(len(examples)))
    return clock() - started, None


def parse():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--backbone", help="by default t5-small on a CPU, and BART-base on a GPU")
    parser.add_argument("--examples", type=int, help="by default 64 on a CPU, and all on a GPU")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--repeats", type=int, default=1, help="rounds, of which the median is shown")
    parser.add_argument("--no-graphs", action="store_true", help="take the plain step on a GPU")
    parser.add_argument("--profile", action="store_true", help="also print where four vanilla steps spend their time")
    return parser.parse_args()


def main():
    options = parse()
    gpu = options.device == "cuda"
    backbone = options.backbone or ("facebook/bart-base" if gpu else "google-t5/t5-small")
    folder, records = locate(backbone), list(Sentence.sources["magpie/fill"](options.data, "train"))
    random.Random(0).shuffle(records)
    examples = list(map(Sentence(folder, 0.0).encode, records[: options.examples or (None if gpu else 64)]))
    settings = Training(
        batch_size=options.batch_size,
        learning_rate=5e-5,
        constant_rate=True,
        weight_decay=0,
        dropout=0.1,
        precision="bf16" if gpu else "fp32",
        checkpoint_every=10**9,
        cuda_graphs=not options.no_graphs,
    )
    works = {RIVAL: (rival,), VANILLA: (ours, Method(schedule="__main__:AsGiven")), SCORING: (scoring,)}
    works |= {RE_GEM: (ours, Method(schedule="dynamic", replay="re-gem"))} if gpu else {}

    def perform(name, examples):
        work, *extra = works[name]
        with tempfile.TemporaryDirectory() as out:
            return work(folder, examples, settings, options.device, out, *extra)

    perform(RIVAL, examples[:1])  # imports and kernels that whichever ran first would pay for
    rounds = [{name: perform(name, examples) for name in works} for _ in range(options.repeats)]
    seconds = {name: statistics.median(found[name][0] for found in rounds) for name in works}

    hardware = torch.cuda.get_device_name() if gpu else f"{platform.machine()}, {torch.get_num_threads()} threads"
    print(f"{backbone}, {len(examples)} examples, batches of {settings.batch_size}, {settings.precision}; {hardware}")
    print(", ".join(f"{name} {version(name)}" for name in ("idiomsmith", "torch", "transformers")), end="\n\n")
    print("| Work | Seconds | Examples/s | Mean loss |\n|---|---|---|---|")
    for name, (_, loss) in rounds[0].items():
        shown = "" if loss is None else f"{loss:.3f}"
        print(f"| {name} | {seconds[name]:.1f} | {len(examples) / seconds[name]:.1f} | {shown} |")
    print(f"\nA vanilla epoch is {seconds[RIVAL] / seconds[VANILLA]:.2f} times as fast as Seq2SeqTrainer's.")
    shares = (seconds[SCORING] / seconds[name] for name in (VANILLA, RIVAL))
    print("Scoring takes {:.2f} of our vanilla epoch, and {:.2f} of Seq2SeqTrainer's.".format(*shares))
    if gpu:
        print(
            f"A RE-GEM epoch is {seconds[RIVAL] / seconds[RE_GEM]:.2f} times as fast as Seq2SeqTrainer's vanilla one."
        )
    else:
        print("RE-GEM on a GPU: not measured.")
    if options.profile:
        with torch.profiler.profile() as profile:
            perform(VANILLA, examples[: 4 * settings.batch_size])
        print(profile.key_averages().table(f"self_{'device' if gpu else 'cpu'}_time_total", row_limit=12))


if __name__ == "__main__":
    main()

"""What the smoke scale needs so as to run with no download: tiny random backbones, and synthetic corpora."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from idiomsmith.files import staged
from idiomsmith.lab.corpora import magpie
from idiomsmith.lab.experiments.curriculum import human
from idiomsmith.lab.names import choose

PREFIX = "tiny:"
_PEOPLE = (
    "Ana",
    "Omar",
    "Mei",
    "Ivo",
    "Zoe",
    "Raj",
    "Uma",
    "Leo",
    "Ida",
    "Sam",
    "Eva",
    "Tom",
    "Kim",
    "Max",
    "Noa",
    "Ben",
)
_IDIOMS = {  # and the words that call for each
    "hit the roof": "over bills",
    "broke the ice": "with a joke",
    "saw red": "then",
    "sat tight": "all day",
    "hit the road": "at dawn",
    "broke the bank": "over dinner",
    "saw the light": "at last",
    "sat on the fence": "all year",
    "spilled the beans": "with a grin",
    "threw in the towel": "at noon",
    "called it a day": "at dusk",
    "lost heart": "again",
}
_VERBS = {  # the plain verb, and the rest of the line
    "devoured": ("read", "novels"),
    "drowned": ("worked", "in forms"),
    "flew": ("ran", "home"),
    "shone": ("won", ""),
    "combed": ("read", "the files"),
    "slaved": ("worked", "all day"),
    "steered": ("ran", "the firm"),
    "stole": ("won", "the show"),
    "barked": ("said", "an order"),
    "breathed": ("said", "a prayer"),
    "crawled": ("went", "to bed"),
    "sailed": ("went", "through exams"),
}
_SPLITS = ("training", "test", "training", "training", "development", "training", "training", "test")
_BART_SIZES = (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
_FAMILIES = {
    "t5": (
        ["<pad>", "</s>", "<extra_id_0>", "<extra_id_1>"],
        {"d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4, "decoder_start_token_id": 0},
    ),
    "bart": (
        ["<s>", "<pad>", "</s>", "<mask>"],
        {f"{stack}_{key}": size for stack in ("encoder", "decoder") for key, size in _BART_SIZES},
    ),
}


def backbone(family: str, out: Path) -> Path:
    """Its tokenizer works on bytes, and so reads real corpora too."""
    special, sizes = choose(_FAMILIES, family, "tiny backbone")
    if not (target := out / family).exists():
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
        texts = [*_PEOPLE, *_IDIOMS, *_IDIOMS.values(), *_VERBS, *map(" ".join, _VERBS.values()), "in the shed"]
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
        tokenizer.train_from_iterator(texts, trainer)
        torch.manual_seed(0)
        config = AutoConfig.for_model(family, vocab_size=tokenizer.get_vocab_size(), d_model=64, **sizes)
        with staged(target) as folder:
            AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
            tokenizer.save(str(folder / "tokenizer.json"))
    return target


def corpora(target: Path) -> Path:
    """In the layouts of MAGPIE and MERMAID."""
    if not target.exists():
        with staged(target) as folder:
            for name in ("magpie", "mermaid"):
                (folder / name).mkdir(parents=True)
            (folder / magpie.FILE).write_text("".join(json.dumps(row) + "\n" for row in _magpie()), "utf-8")
            lines = list(_mermaid())
            for name, held_out in (("train", False), ("val", True)):
                part = [line for split, *line in lines if (split != "training") == held_out]
                _write(folder, [f"mermaid/{name}.source", f"mermaid/{name}.target"], part)
            tested = [(source, target, target) for split, source, target in lines if split == "test"]
            _write(folder, human.FILES, tested[: len(_VERBS)])
    return target


def _write(folder: Path, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A file for each column."""
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        (folder / name).write_text("".join(line + "\n" for line in column), "utf-8")


def _people(phrases: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each person with each phrase, and their split. Only the pairing is new in dev and test."""
    for (row, person), (column, phrase) in product(enumerate(_PEOPLE), enumerate(phrases)):
        yield person, phrase, _SPLITS[(row + column) % len(_SPLITS)]


def _mermaid() -> Iterator[tuple[str, str, str]]:
    for person, verb, split in _people(_VERBS):
        plain, rest = _VERBS[verb]
        yield split, f"{person} <V> {plain} <V> {rest} .", f"{person} {verb} {rest} ."


def _magpie() -> list[dict[str, object]]:
    return [
        {
            "confidence": 1,
            "context": ["", "", f"{person} {idiom} {ending} .", "", ""],
            "idiom": idiom,
            "label": label,
            "offsets": [[len(person) + 1, len(person) + 1 + len(idiom)]],
            "split": split,
        }
        for person, idiom, split in _people(_IDIOMS)
        for ending, label in ((_IDIOMS[idiom], "i"), ("in the shed", "l"))
        if label == "i" or idiom == "broke the ice"
    ]

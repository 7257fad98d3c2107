"""What the smoke scale needs so as to run with no download: tiny random backbones, and synthetic corpora."""

import json
from itertools import product
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from idiomsmith.files import staged
from idiomsmith.lab.corpora import magpie
from idiomsmith.lab.names import choose

PREFIX = "tiny:"
_PEOPLE = ("Ana", "Omar", "Mei", "Ivo", "Zoe", "Raj", "Uma", "Leo", "Ida", "Sam", "Eva", "Tom")
_IDIOMS = {"hit the roof": "over bills", "broke the ice": "with a joke", "saw red": "then", "sat tight": "all day"}
_VERBS = {
    "devoured": ("read", "novels"),
    "drowned": ("worked", "in forms"),
    "flew": ("ran", "home"),
    "shone": ("won", ""),
}
_BART_SIZES = (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
_FAMILIES = {
    "t5": (
        ["<pad>", "</s>", "<extra_id_0>", "<extra_id_1>"],
        {"d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0},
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
        config = AutoConfig.for_model(family, vocab_size=tokenizer.get_vocab_size(), d_model=32, **sizes)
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
            for name, people in (("train", _PEOPLE[4:]), ("val", _PEOPLE[:3])):
                lines = [(person, verb, *_VERBS[verb]) for verb, person in product(_VERBS, people)]
                source = "".join(f"{person} <V> {plain} <V> {rest} .\n" for person, _, plain, rest in lines)
                (folder / f"mermaid/{name}.source").write_text(source, "utf-8")
                written = "".join(f"{person} {verb} {rest} .\n" for person, verb, _, rest in lines)
                (folder / f"mermaid/{name}.target").write_text(written, "utf-8")
    return target


def _magpie() -> list[dict[str, object]]:
    splits = ["development", "development", "test", "test", *["training"] * (len(_PEOPLE) - 4)]
    return [
        {
            "confidence": 1,
            "context": ["", "", f"{person} {idiom} {ending} .", "", ""],
            "idiom": idiom,
            "label": label,
            "offsets": [[len(person) + 1, len(person) + 1 + len(idiom)]],
            "split": split,
        }
        for (person, split), (idiom, rest) in product(zip(_PEOPLE, splits, strict=True), _IDIOMS.items())
        for ending, label in ((rest, "i"), ("in the shed", "l"))
        if label == "i" or idiom == "broke the ice"
    ]

"""What `--scale smoke` needs in order to run with no download: a made-up corpus, and tiny random backbones."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM

from idiomsmith.files import staged
from idiomsmith.lab.corpora.records import Pair, align
from idiomsmith.lab.recipe import read_toml
from idiomsmith.lab.training.backbones import quieten

_STACK = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
_BART = {f"{stack}_{key}": size for stack in ("encoder", "decoder") for key, size in _STACK.items()}
_ROBERTA = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 4, "intermediate_size": 64}
BACKBONES = {
    "tiny:bart": ("bart", AutoModelForSeq2SeqLM, _BART | {"d_model": 32, "init_std": 0.1}),
    "tiny:roberta": ("roberta", AutoModel, _ROBERTA | {"initializer_range": 0.1}),
}


def pairs() -> list[Pair]:
    parts = read_toml(Path(__file__).with_name("synthetic.toml"))
    made: list[Pair] = []
    for subject, (idiom, sense, *wordings, rest), end in product(parts["subjects"], parts["senses"], parts["endings"]):
        context, plain = align(*(f"{subject} {wording} {rest} {end}" for wording in wordings))
        made.append(Pair(context, plain, idiom, sense, line=len(made) + 1))
    return made


def backbone(name: str, texts: Iterable[str], out: Path) -> Path:
    """One of `BACKBONES`, with a tokenizer learnt from the texts. One that is already under `out` is kept."""
    family, kind, sizes = BACKBONES[name]
    if not (folder := out / family).exists():
        quieten()
        tokenizer = ByteLevelBPETokenizer()
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        tokenizer.train_from_iterator(texts, vocab_size=600, special_tokens=special, show_progress=False)
        tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
        torch.manual_seed(0)
        with staged(folder) as draft:
            config = AutoConfig.for_model(family, vocab_size=tokenizer.get_vocab_size(), **sizes)
            kind.from_config(config).save_pretrained(draft)
            tokenizer.save(str(draft / "tokenizer.json"))
    return folder

"""Tiny seeded backbones, and small corpora in the public ones' layouts. All the sentences are synthetic."""

import csv
import json
from itertools import product

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from idiomsmith.lab.recipe import Recipe

SUBJECTS = ["Ana", "The cook", "Our neighbour", "A pilot", "The new clerk", "Omar"]
IDIOMS = {
    "spilled the beans": ("spill the beans", "told the secret", "about the party"),
    "hit the roof": ("hit the roof", "got very angry", "when the bill came"),
    "threw in the towel": ("throw in the towel", "gave up", "after ten tries"),
    "broke the ice": ("break the ice", "eased the tension", "with a joke"),
}
VERBS = {"devoured": ("read", "the novel"), "drowned": ("lost", "in paperwork")}
_SPECIAL = {
    "t5": ["<pad>", "</s>", "<unk>", "<extra_id_0>", "<extra_id_1>"],
    "bart": ["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
    "bert": ["[PAD]", "[UNK]", "[CLS]", "[SEP]"],
    "roberta": ["<s>", "<pad>", "</s>", "<unk>"],
}
_T5 = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0}
_BART = {
    f"{stack}_{key}": size
    for stack in ("encoder", "decoder")
    for key, size in (("layers", 2), ("attention_heads", 4), ("ffn_dim", 64))
}
_BERT = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
FAMILIES = {
    "t5": ("t5", transformers.AutoModelForSeq2SeqLM, _T5),
    "gated-t5": (
        "t5",
        transformers.AutoModelForSeq2SeqLM,
        _T5 | {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
    ),
    "bart": ("bart", transformers.AutoModelForSeq2SeqLM, _BART | {"d_model": 32, "init_std": 0.1}),
    "bert": ("bert", transformers.AutoModel, _BERT | {"initializer_range": 0.1}),
    "roberta": ("roberta", transformers.AutoModel, _BERT | {"initializer_range": 0.1}),
}


def backbone(name, folder):
    family, kind, sizes = FAMILIES[name]
    unknown = "[UNK]" if family == "bert" else "<unk>"
    tokenizer = Tokenizer(models.BPE(unk_token=unknown))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer() if family == "bert" else pre_tokenizers.Metaspace()
    texts = [*SUBJECTS, *IDIOMS, *VERBS, *(" ".join(row) for row in (*IDIOMS.values(), *VERBS.values())), "phrase:"]
    alphabet = list("abcdefghijklmnopqrstuvwxyz'-.,[]")
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(special_tokens=_SPECIAL[family], initial_alphabet=alphabet, show_progress=False)
    )
    if family == "roberta":
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, vocab_size=tokenizer.get_vocab_size(), **sizes)
    kind.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def corpora(folder):
    for name in ("magpie", "pie", "mermaid"):
        (folder / name).mkdir()
    uses, pairs = [], []
    for (number, subject), (phrase, (idiom, plain, rest)) in product(enumerate(SUBJECTS), IDIOMS.items()):
        span = [[len(subject) + 1, len(subject) + 1 + len(phrase)]]
        for ending, label in ((rest, "i"), ("in the shed", "l")):
            context = ["", "", f"{subject} {phrase} {ending} .", "", ""]
            split = "training" if number else "development"
            uses.append(
                {"confidence": 1.0, "context": context, "idiom": idiom, "label": label, "offsets": span, "split": split}
            )
        pairs.append([idiom, "", f"{subject} {phrase} {rest} .", f"{subject} {plain} {rest} ."])
    (folder / "magpie/MAGPIE_filtered_split_random.jsonl").write_text("".join(json.dumps(use) + "\n" for use in uses))
    (folder / "magpie/MAGPIE_filtered_split_typebased.jsonl").write_text("".join(json.dumps(it) + "\n" for it in uses))
    with (folder / "pie/data_cleaned.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Idiom", "Sense", "Idiomatic_Sent", "Literal_Sent"], *pairs])
    (folder / "pie/split.json").write_text('{"dev": [0, 1], "test": [2]}')
    for name, table, subjects in (("train", "train", SUBJECTS[2:]), ("val", "dev", SUBJECTS[:3])):
        rows = [(subject, verb, *VERBS[verb]) for subject in subjects for verb in VERBS]
        (folder / f"mermaid/{name}.source").write_text(
            "".join(f"{s} <V> {plain} <V> {rest} .\n" for s, _, plain, rest in rows)
        )
        (folder / f"mermaid/{name}.target").write_text("".join(f"{s} {verb} {rest} .\n" for s, verb, _, rest in rows))
        lines = [
            f"0\t{s} \t{verb} {rest} .\tentailment\n0\t{s} \t{plain} {rest} .\tnot_entailment\n"
            for s, verb, plain, rest in rows
        ]
        (folder / f"mermaid/{table}.tsv").write_text("index\tsentence1\tsentence2\tlabel\n" + "".join(lines))
    return folder


def recipe(backbone, sources=("magpie/fill",), training=(), **fields):
    data = [dict(zip(("corpus", "task"), source.split("/"), strict=True)) for source in sources]
    training = {"batch_size": 4, "learning_rate": 5e-3, **dict(training)}
    return Recipe.model_validate({"backbone": str(backbone), "data": data, "training": training, **fields})

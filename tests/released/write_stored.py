"""Writes `stored/`, with release 0.1 (commit cddf5a2) unpacked in OLD. All the sentences are synthetic.

    PYTHONPATH=OLD/src:OLD/tests python tests/released/write_stored.py NEW_FOLDER

The files stand for what users have on their disks, so they are never written again with later code. The TOML
files are inputs, in that release's formats.
"""

import csv
import json
import os
import shutil
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import tiny

from idiomsmith import Idiomsmith
from idiomsmith.cli.main import main
from idiomsmith.lab.recipe import read_recipe
from idiomsmith.lab.training.run import train
from idiomsmith.models import prompts
from idiomsmith.models.bundle import Bundle
from idiomsmith.text.context import Context

PARTS = {
    "generator": ("t5", ["magpie/fill", "mermaid/metaphor", "pie/simplify", "pie/idiomize"]),
    "detector": ("bert", ["magpie/find", "mermaid/metaphor"]),
    "retriever": ("bert", ["pie/idiomize", "pie/explain", "mermaid/metaphor"]),
}
MODELS = [Path("models") / part for part in PARTS]


def command(line):
    with redirect_stdout(StringIO()) as printed:
        if main(line.split()):
            sys.exit(f"{line} failed")
    return printed.getvalue()


def corpora():
    Path("data").mkdir()
    tiny.corpora(Path("data"))
    with Path("data/pie/data_cleaned.csv").open("a", newline="") as file:  # an idiom with several senses
        rows = [["tick off", "", f"{it} ticked off the crew .", f"{it} annoyed the crew ."] for it in tiny.SUBJECTS]
        csv.writer(file).writerows(rows)
    with Path("data/pairs.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Idiomatic", "plain", "idiom", "sense", "split"])
        for subject, split in zip(["Zoë", "Omar", "The cook", "Ana"], ["Val", "test", "", "train"], strict=True):
            for phrase, (idiom, plain, rest) in tiny.IDIOMS.items():
                sentences = f"{subject} {phrase} {rest}, didn't she?", f"{subject} [[{plain}]] {rest}, didn't she?"
                table.writerow([*sentences, idiom.title(), f"To have {plain}", split])


def models(scratch):
    for (part, (family, sources)), folder in zip(PARTS.items(), MODELS, strict=True):
        backbone = tiny.backbone(family, scratch / f"{part}-backbone")
        recipe = tiny.recipe(backbone, sources, {"epochs": 6, "learning_rate": 0.002}, part=part, lora={"rank": 2})
        shutil.copytree(train(recipe, Path("data"), scratch / part), folder)
    with patch("idiomsmith.lab.corpora.examples.linked", return_value=[]):  # the lexicon's would take megabytes
        command("models guide models/generator --data data")
    bundle, context = Bundle(MODELS), Context("Omar ", "hit the roof", " when the bill came.")
    generator, prompt = bundle.generator("fill"), prompts.fill(context)
    headwords = list(json.loads(Path("models/generator/generator.json").read_bytes())["guides"]["fill"]["answers"])
    logits = generator.guide("fill", headwords).logits(generator.state(prompt))
    return {
        "scores": dict(zip(tiny.IDIOMS, generator.score(prompt, list(tiny.IDIOMS)), strict=True)),
        "guide": dict(zip(headwords, logits.tolist(), strict=True)),
        "log_odds": bundle.detector().log_odds(context, "to get very angry"),
        "vector": bundle.retriever().phrase_vector(context).tolist(),
        "find": Idiomsmith(MODELS).find(context.text, all=True).idioms[0].score,
    }


def runs(scratch):
    def stop(*_):
        if next(steps, None) is None:
            raise KeyboardInterrupt

    steps = iter(range(8))
    with suppress(KeyboardInterrupt):
        train(read_recipe(Path("recipe.toml")), Path("data"), scratch / "run", "cpu", stop)
    Path("run").mkdir()
    for name in ("checkpoint.pt", "run.json"):
        shutil.copy(scratch / "run" / name, "run")
    command(f"train recipe.toml --out {scratch}/run --device cpu")
    command(f"train sentence.toml --out {scratch}/sentence --device cpu")
    resumed, sentence = (json.loads((scratch / name / "run.json").read_bytes()) for name in ("run", "sentence"))
    return {"losses": resumed["losses"], "sentence_data_sha256": sentence["data_sha256"]}


def results(scratch):
    own = "--set pairs=data/pairs.csv --set columns.literal=plain"
    for name, options in {"synthetic": "", "own": own, "pie": "--data data"}.items():
        command(f"reproduce pie --scale smoke --method copy --table 9 --out {scratch / name} {options}")
        shutil.copytree(scratch / name / "runs", f"results/{name}/finished", ignore=shutil.ignore_patterns(".*"))
        shutil.copy(scratch / name / "results.json", f"results/{name}")


def sheets(scratch):
    for name, wording in {"source": "told the secret", "reference": "spilled the beans", "mine": "blabbed"}.items():
        (scratch / name).write_text("".join(f"{subject} {wording}.\n" for subject in ("Zoë", "Omar", "Ana")), "utf-8")
    files = f"--source {scratch}/source --reference {scratch}/reference --output mine={scratch}/mine"
    study = f"rate sample --protocol idiom {files} --output gold={scratch}/reference --rater ana --rater omar"
    command(f"{study} --format csv --sheets {scratch}/csv --key {scratch}/key.json")
    command(f"{study} --sheets rating/sheets --key rating/key.json")
    Path("rating/sheets/ana.xlsx").unlink()
    shutil.copy(scratch / "csv/ana.csv", "rating/sheets")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir()
    for written in Path(__file__).with_name("stored").glob("*.toml"):
        shutil.copy(written, target)
    os.chdir(target)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["IDIOMSMITH_CACHE"] = f"{folder}/cache"
        corpora()
        values = models(Path(folder)) | runs(Path(folder))
        results(Path(folder))
        sheets(Path(folder))
    Path("values.json").write_text(json.dumps(values) + "\n")

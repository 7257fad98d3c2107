"""Draw dev edits for labelling, or trace the `--min-score` curves from the labels in `benchmarks/labels/`.

python benchmarks/calibration.py --data DIR [SET ...]               # coverage, precision and calibration
python benchmarks/calibration.py --data DIR --sheets DIR [SET ...]  # writes the edits that have no label yet

The labels are model-labelled, by the rubric in docs/model-card.md. A row names an edit by a checksum of the text and
the edit, so the files hold nothing of the corpora. An edit that a later model makes differently needs a new label.
"""

import argparse
import csv
import json
import random
import re
import zlib
from itertools import pairwise
from pathlib import Path

from readings import shown

from idiomsmith import Idiomsmith
from idiomsmith.lab.corpora import magpie, pie
from idiomsmith.text.sentences import sentences

LABELS = Path(__file__).with_name("labels")
THRESHOLDS = (0, 0.25, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)


def fiction(data):
    """Short sentences of the narratives' training passages. No model is trained on them."""
    for line in (data / "narratives/train.jsonl").read_text("utf-8").splitlines():
        text = json.loads(line)["narrative"]
        for start, end in sentences(text):
            if re.fullmatch(r"[A-Z][\w ,']{25,90}\.", sentence := text[start:end].strip()):
                yield sentence


SETS = {  # the verb, the number of texts, and where they come from
    "simplify": ("simplify", 1400, lambda data: (use.context.text for use in magpie.uses(data, "dev"))),
    "idiomize-pie": ("idiomize", 500, lambda data: (pair.plain_context.text for pair in pie.pairs(data, "dev"))),
    "idiomize-fiction": ("idiomize", 300, fiction),
    "metaphor": ("metaphor", 600, fiction),
}


def edits(smith, name, data):
    """Each edit with no threshold, after its checksum and its result."""
    verb, count, read = SETS[name]
    texts = sorted({text for text in read(data) if len(text) < 400})
    for result in smith.batch(verb, random.Random(0).sample(texts, count), min_score=0):
        for edit in result.edits:
            if edit.score:
                key = zlib.crc32(f"{result.text}|{edit.start}|{edit.end}|{edit.new}".encode())
                yield f"{key:08x}", result, edit


def labels(name):
    if not (path := LABELS / f"{name}.tsv").exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        return {row["edit"]: int(row["right"]) for row in csv.DictReader(file, delimiter="\t")}


def percent(values):
    return round(100 * sum(values) / len(values)) if values else None


def curves(scored):
    return {
        "coverage, precision": {
            least: (percent([it >= least for it, _ in scored]), percent([right for it, right in scored if it >= least]))
            for least in THRESHOLDS
        },
        "edits, mean score, right": [
            (len(band), percent([score for score, _ in band]), percent([right for _, right in band]))
            for low, high in pairwise(BANDS)
            if (band := [pair for pair in scored if low <= pair[0] < high])
        ],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sheets", type=Path)
    arguments = parser.parse_args()
    smith = Idiomsmith()
    for name in arguments.sets:
        made, known = list(edits(smith, name, arguments.data)), labels(name)
        scored = [(edit.score, known[key]) for key, _, edit in made if key in known]
        print(json.dumps({"set": name, "edits": len(made), "labelled": len(scored), **curves(scored)}), flush=True)
        if arguments.sheets:
            arguments.sheets.mkdir(parents=True, exist_ok=True)
            lines = [f"{key}\t{shown(result, edit)}\n" for key, result, edit in made if key not in known]
            (arguments.sheets / f"{name}.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()

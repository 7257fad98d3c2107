"""Draw seeded edits of test text for a blind reading, or tally the labels. docs/real-text.md has the rubric.

python benchmarks/readings.py --data DIR --out DIR [NAME ...]  # writes NAME.txt, without scores
python benchmarks/readings.py --out DIR --tally  # reads NAME.labels, with lines such as `12|stilted` or `12|s`
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from idiomsmith import Idiomsmith
from idiomsmith.lab.corpora import requests, running, verdicts
from idiomsmith.lab.real_text.scoring import share
from idiomsmith.text.context import Context
from idiomsmith.text.sentences import sentences

FOR_AN_IDIOM = 3
MANUALS = ("text/test/18f-handbook", "text/test/kubernetes")
FICTION = "narratives/dev.jsonl"


def passages(data, *sources):
    texts = (running.text(data, name) for source in sources for name in running.names(data, source))
    return [passage.text for text in texts for passage in text.prose_passages()]


def general(data):
    """The speeches' sentences, and about as many words of fiction."""
    speeches = [text[start:end] for text in passages(data, "text/test/speeches") for start, end in sentences(text)]
    return speeches + random.Random(0).sample(passages(data, FICTION), len(speeches) // 6)


def fiction(data):
    found = (text[start:end].strip() for text in passages(data, FICTION) for start, end in sentences(text))
    return [it for it in found if re.fullmatch(r"[A-Z][\w ,']{25,120}\.", it)]


def blanks(data):
    """Sentences of the test text with a blank where an idiom stood."""
    for it in verdicts.read(data, "test"):
        start, end = next(span for span in sentences(it.passage) if it.start < span[1])
        if it.label == "idiom" and it.end <= end and end - start > 2 * (it.end - it.start):
            yield f"{it.passage[start : it.start]}___{it.passage[it.end : end]}".strip()


READINGS = {  # the verb, the size of the sample, and its texts
    "meanings": ("find", 150, lambda given: passages(given.data, *MANUALS)),
    "simplify-manuals": ("simplify", 300, lambda given: passages(given.data, *MANUALS)),
    "simplify-general": ("simplify", 300, lambda given: general(given.data)),
    "idiomize-marked": ("idiomize", 300, lambda given: requests.marked(given.data, "test")),
    "idiomize-fiction": ("idiomize", 100, lambda given: fiction(given.data)),
    "fill": ("fill", 100, lambda given: blanks(given.data)),
    "metaphor": ("metaphor", 100, lambda given: fiction(given.data)),
}


def lines_for(verb, text, it):
    window = Context.around(text, it.start, it.end).window(24, 18)
    old = window.phrase.replace("((", "").replace("))", "").replace("___", "")
    return f"## {verb}: {window.left} [{old}] {window.right}", it.definition if verb == "find" else it.new


def draw(smith, name, given):
    verb, size, read = READINGS[name]
    texts = sorted(set(read(given)))
    random.Random(given.seed).shuffle(texts)
    items, idioms, counts = [], Counter(), Counter()
    for result in smith.batch(verb, texts, **({"level": "opaque"} if verb == "find" else {})):
        found = result.idioms if verb == "find" else [edit for edit in result.edits if not edit.is_repair]
        counts.update(texts=1, answers=len(found), kept=len(getattr(result, "kept", ())))
        for it in found:
            idioms[it.idiom] += 1
            if not it.idiom or idioms[it.idiom] <= FOR_AN_IDIOM:
                items.append(lines_for(verb, result.text, it))
        if len(items) >= size:
            break
    sheet = [f"{heading}\n{at}: {line}\n" for at, (heading, line) in enumerate(items[:size], 1)]
    (given.out / f"{name}.txt").write_text("".join(sheet), "utf-8")
    return {**counts, "items": len(sheet)}


def tally(name, out):
    labels = [line.split("|")[1][0] for line in (out / f"{name}.labels").read_text("utf-8").split()]
    kinds = {"clean": "r", "harmful": "mgl", "ungrammatical": "g"}
    return {kind: share(it in letters for it in labels) for kind, letters in kinds.items()} | Counter(labels)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(READINGS))
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tally", action="store_true")
    given = parser.parse_args()
    smith = Idiomsmith()
    given.out.mkdir(parents=True, exist_ok=True)
    for name in given.names:
        facts = tally(name, given.out) if given.tally else draw(smith, name, given)
        print(json.dumps({"reading": name, **facts}), flush=True)


if __name__ == "__main__":
    main()

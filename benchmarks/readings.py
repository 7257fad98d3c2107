"""Draw seeded edits for a blind reading, or tally the labels. docs/model-card.md has the rubric.

python benchmarks/readings.py --data DIR --out DIR [--seed N] [VERB ...]  # writes VERB.jsonl, without scores
python benchmarks/readings.py --out DIR --tally                           # reads VERB.labels: lines of an id and 1 or 0
"""

import argparse
import json
import random
import re
from pathlib import Path

from idiomsmith import Idiomsmith
from idiomsmith.lab.corpora import pie

SAMPLE = 100


def lines(path):
    return [line for line in path.read_text("utf-8").splitlines() if line.strip()]


def narratives(data):
    for line in lines(data / "narratives/dev.jsonl"):
        if len(parts := re.split("</?b>", json.loads(line)["narrative"])) == 3:  # a few have a broken mark
            yield "".join(parts), (len(parts[0]), len(parts[0] + parts[1]))


def texts(verb, data):
    """Each text, with the span that should get an edit if one is marked."""
    if verb == "simplify":
        return list(narratives(data))
    if verb == "idiomize":
        return [(pair.plain_context.text, None) for pair in pie.pairs(data, "test")]
    if verb == "metaphor":
        return [(line, None) for line in lines(data / "mermaid/test.source")]
    return [(line, None) for page in sorted((data / "prose").glob("*.md")) for line in lines(page)]


def shown(result, it):
    """An idiom or an edit in its text. An edit takes in the repair of the article before it, which has no score."""
    text, start, change = result.text, it.start, ""
    if edits := getattr(result, "edits", ()):
        repair = next((edit for edit in edits if edit.is_repair and 0 < it.start - edit.end < 4), None)
        start = repair.start if repair else start
        change = f" -> {repair.new + text[repair.end : it.start] if repair else ''}{it.new}"
    return f"{text[max(0, start - 300) : start]}[[{text[start : it.end]}{change}]]{text[it.end : it.end + 200]}"


def draw(smith, verb, data, out, seed):
    rows, items, read, covered = list(dict.fromkeys(texts(verb, data))), [], 0, 0
    random.Random(seed).shuffle(rows)
    for text, span in rows:
        result = getattr(smith, verb)(text)
        found = result.idioms if verb == "find" else [edit for edit in result.edits if not edit.is_repair]
        read, covered = read + 1, covered + any(not span or (it.start < span[1] and span[0] < it.end) for it in found)
        for it in found:
            items.append(shown(result, it))
        if len(items) >= SAMPLE:
            break
    sheet = [json.dumps({"id": at, "text": item}, ensure_ascii=False) + "\n" for at, item in enumerate(items[:SAMPLE])]
    (out / f"{verb}.jsonl").write_text("".join(sheet), "utf-8")
    return {"texts": read, "with_an_edit": covered, "items": len(sheet)}


def tally(verb, out):
    labels = dict(line.split()[:2] for line in lines(out / f"{verb}.labels"))
    wanted = [str(json.loads(line)["id"]) for line in lines(out / f"{verb}.jsonl")]
    return {"items": len(wanted), "right": sum(int(labels[at]) for at in wanted)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("verbs", nargs="*", default=["simplify", "idiomize", "metaphor", "find"])
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tally", action="store_true")
    arguments = parser.parse_args()
    smith = Idiomsmith()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for verb in arguments.verbs:
        facts = (
            tally(verb, arguments.out)
            if arguments.tally
            else draw(smith, verb, arguments.data, arguments.out, arguments.seed)
        )
        print(json.dumps({"verb": verb, **facts}), flush=True)


if __name__ == "__main__":
    main()

"""Time the tool beside the usual way to do the same work, in one run on the same cores. docs/speed.md has the method.

python benchmarks/speed.py --data DIR [--sentences N] [--verb V] [--idiomatch PYTHON] [verbs] [check] [start] [memory]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from idiomsmith import Idiomsmith
from idiomsmith.editor import Editor
from idiomsmith.lab.corpora import magpie, mermaid, pie

RIVALS = Path(__file__).with_name("rivals.py")
COMMAND = [sys.executable, "-m", "idiomsmith"]
SENTENCE = "She has thrown in the towel, so we are back to square one."


def report(work, ours, rival, **facts):
    figures = {"ours": ours, "rival": rival, "ratio": ours / rival, **facts}
    print(json.dumps({"work": work, **{name: round(value, 3) for name, value in figures.items()}}), flush=True)


def seconds(work, *arguments):
    start = time.perf_counter()
    for _ in work(*arguments):
        pass
    return time.perf_counter() - start


def process(*command):
    """Seconds and peak megabytes of a fresh process. A small go-between starts it, since a child inherits a peak."""
    done = subprocess.run([sys.executable, RIVALS, "watch", *command], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def prose(data):
    return [page.read_text("utf-8") for page in sorted((data / "prose").glob("*.md"))]


def inputs(data):
    """For each verb, pairs of the tool's input and the rival's."""
    pairs = pie.pairs(data, "test")
    blanks = [use.context for use in magpie.uses(data, "test") if use.figurative and len(use.context.text) < 1000]
    marked = [pair.plain_context for pair in mermaid.pairs(data, "test")]
    return {
        "simplify": [(pair.context.text,) * 2 for pair in pairs],
        "idiomize": [(pair.plain_context.text,) * 2 for pair in pairs],
        "fill": [(f"{it.left}<mask>{it.right}",) * 2 for it in blanks],
        "metaphor": [(f"{it.left}<V>{it.phrase}</V>{it.right}", it.text) for it in marked],
    }


def verbs(arguments):
    from rivals import bart

    smith, generate, count = Idiomsmith(), bart(), arguments.sentences
    list(generate([SENTENCE]))
    for verb, rows in inputs(arguments.data).items():
        if arguments.verb and verb not in arguments.verb:
            continue
        ours, theirs = zip(*random.Random(0).sample(rows, len(rows)), strict=True)
        seconds(smith.batch, verb, ours[-32:])
        once = seconds(smith.batch, verb, ours[:count])
        growth = seconds(smith.batch, verb, list(islice(cycle(ours), 10 * count))) / once
        report(f"{verb}, sentences/s", count / once, count / seconds(generate, theirs[:count]), cost_at_10x=growth)


def check(arguments):
    editor, pages = Editor(), prose(arguments.data)

    def findings(texts):
        return (finding for text in texts for finding in editor.check(text, "markdown"))

    seconds(findings, [SENTENCE, "It ticked me off."])
    once, words = seconds(findings, pages), len(" ".join(pages).split())
    growth = seconds(findings, 10 * pages) / once
    if not arguments.idiomatch:
        print(json.dumps({"work": "check, words/s", "ours": round(words / once), "rival": "not run: give --idiomatch"}))
        return
    lines = [line for page in pages for line in page.splitlines() if line.strip()]
    lines = random.Random(0).sample(lines, 100)
    done = subprocess.run(
        [arguments.idiomatch, RIVALS, "idiomatch"],
        input=json.dumps(lines),
        env=os.environ | {"TQDM_DISABLE": "1"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    sample = len(" ".join(lines).split())
    ours, rival = sample / seconds(findings, lines), sample / float(done.stdout.split()[-1])
    report("check, words/s", ours, rival, words=sample, whole_pages=words / once, cost_at_10x=growth)


def start(_):
    ours, rival = (
        min(process(*command) for _ in range(3))
        for command in ([*COMMAND, "simplify", SENTENCE], [sys.executable, RIVALS, "bart", SENTENCE])
    )
    report("start to first answer, s", ours[0], rival[0])
    report("peak memory, MB", ours[1], rival[1])


def memory(arguments):
    text = "\n\n".join([SENTENCE, *prose(arguments.data)]) + "\n\n"
    with tempfile.TemporaryDirectory() as scratch:
        for megabytes in (1, 10):
            path = Path(scratch, "prose.txt")
            path.write_text(text * round(megabytes * 1e6 / len(text)), "utf-8")
            took, peak = process(*COMMAND, "simplify", "--file", path)
            print(json.dumps({"work": f"simplify {megabytes} MB", "seconds": round(took, 1), "peak_mb": round(peak)}))


def main():
    parts = {part.__name__: part for part in (verbs, check, start, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("--verb", action="append", help="time only this one; may be repeated")
    parser.add_argument("--idiomatch", metavar="PYTHON", help="an interpreter with idiomatch and en_core_web_sm")
    arguments = parser.parse_args()
    print(json.dumps({"cores": os.cpu_count()}))
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()

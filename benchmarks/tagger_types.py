"""Score a tagger on the test idioms of MAGPIE's type-based split, which `recipes/tagger-magpie-types.toml` never saw.

python benchmarks/tagger_types.py runs/tagger-magpie-types/model --data data [--limit N]

A sentence counts as figurative if any of its words does, which is how DISC (Zeng and Bhat 2021) reports F1.
"""

import argparse
import json
import random
from pathlib import Path

from idiomsmith.lab.corpora import magpie
from idiomsmith.lanes import in_lanes
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.tagging import OPAQUE
from idiomsmith.text.sentences import word_runs


def flagged(tagger, text):
    return [
        word
        for words in word_runs(text)
        for word, chances in zip(words, tagger.chances(text, words), strict=True)
        if chances[OPAQUE] >= 0.5
    ]


def f1(pairs):
    hits = sum(found and true for found, true in pairs)
    return round(200 * hits / sum(found + true for found, true in pairs), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--limit", type=int)
    arguments = parser.parse_args()
    tagger = Bundle([arguments.model]).tagger()
    uses = magpie.uses(arguments.data, "test", magpie.BY_TYPE)
    uses = random.Random(0).sample(uses, len(uses))[: arguments.limit]
    anywhere, on_the_span = [], []
    for use, words in zip(uses, in_lanes(lambda it: flagged(tagger, it.context.text), uses, lambda: True), strict=True):
        start, end = len(use.context.left), len(use.context.left + use.context.phrase)
        anywhere.append((bool(words), use.figurative))
        on_the_span.append((any(first < end and start < last for first, last in words), use.figurative))
    always = f1([(True, use.figurative) for use in uses])
    print(json.dumps({"uses": len(uses), "f1": f1(anywhere), "f1_on_span": f1(on_the_span), "f1_flagging_all": always}))


if __name__ == "__main__":
    main()

"""Score the tool on the public corpora. docs/model-card.md defines the measures.

python benchmarks/scores.py --data DIR [--split dev|test] [--limit N] [--engine int8|torch] [--model DIR] [VERB ...]
"""

import argparse
import json
import random
import re
from pathlib import Path

import sacrebleu

from idiomsmith import Idiomsmith
from idiomsmith.lab.corpora import magpie, mermaid, pie
from idiomsmith.text.tokens import words

UNTELLING = {
    "a",
    "an",
    "the",
    "to",
    "be",
    "is",
    "one",
    "someone",
    "somebody",
    "something",
    "your",
    "my",
    "his",
    "her",
    "their",
    "'s",
}


class Recorder(Idiomsmith):
    """Keeps the last batch's answers, so that two engines' can be compared line by line."""

    serial = False  # Transformers cannot load a model on two threads at once

    def batch(self, verb, texts, **options):
        results = list(super().batch(verb, iter(texts) if self.serial else texts, **options))
        self.answers = [[it.text for it in result.idioms] if verb == "find" else result.output for result in results]
        return results


def percent(hits):
    return round(100 * sum(hits) / len(hits), 1)


def bleu(outputs, references):
    return round(sacrebleu.corpus_bleu(outputs, [references]).score, 2)


def offered(result):
    best = max(result.edits, key=lambda edit: edit.score, default=None)
    return [best, *best.alternatives] if best else []


def top_hits(rows):
    return {"top1": percent([any(row[:1]) for row in rows]), "top5": percent([any(row) for row in rows])}


def same_idiom(first, second):
    """Lists spell a headword differently, so two thirds of the stems of its telling words must agree."""
    a, b = (
        {
            re.sub(r"(?<=\w{3})(ing|e?d|e?s|e)$", "", word)[:4]
            for word in words(name.replace("â€™", "'"))
            if word.isalpha() and word not in UNTELLING
        }
        for name in (first, second)
    )
    return bool(a & b) and 3 * len(a & b) >= 2 * len(a | b)


def find(smith, uses):
    right = {True: [], False: []}
    for use, result in zip(uses, smith.batch("find", [use.context.text for use in uses]), strict=True):
        start, end = len(use.context.left), len(use.context.left + use.context.phrase)
        flagged = any(idiom.start < end and start < idiom.end for idiom in result.idioms)
        right[use.figurative].append(flagged == use.figurative)
    return {
        "accuracy": percent(right[True] + right[False]),
        "figurative_found": percent(right[True]),
        "literal_left": percent(right[False]),
    }


def simplify(smith, pairs):
    sources, references = [pair.context.text for pair in pairs], [pair.plain_context.text for pair in pairs]
    outputs = [result.output for result in smith.batch("simplify", sources, always=True)]
    changed = [output != source for output, source in zip(outputs, sources, strict=True)]
    return {"bleu": bleu(outputs, references), "copy_bleu": bleu(sources, references), "changed": percent(changed)}


def idiomize(smith, pairs):
    sources, references = [pair.plain_context.text for pair in pairs], [pair.context.text for pair in pairs]
    results = list(smith.batch("idiomize", sources, always=True, top=5))
    rows = [
        [same_idiom(pair.idiom, option.idiom) for option in offered(result)]
        for pair, result in zip(pairs, results, strict=True)
    ]
    return {
        "bleu": bleu([result.output for result in results], references),
        "copy_bleu": bleu(sources, references),
        **top_hits(rows),
    }


def exact(smith, verb, contexts, marks):
    texts = [context.left + mark + context.right for context, mark in zip(contexts, marks, strict=True)]
    results = smith.batch(verb, texts, always=True, top=5)
    return top_hits(
        [
            [option.new.lower() == context.phrase.lower() for option in offered(result)]
            for context, result in zip(contexts, results, strict=True)
        ]
    )


def fill(smith, uses):
    return exact(smith, "fill", [use.context for use in uses], ["[MASK]"] * len(uses))


def metaphor(smith, pairs):
    return exact(smith, "metaphor", [pair.context for pair in pairs], [f"<V>{pair.plain}</V>" for pair in pairs])


TASKS = {
    "find": (find, magpie.uses),
    "simplify": (simplify, pie.pairs),
    "idiomize": (idiomize, pie.pairs),
    "fill": (fill, lambda data, split: [use for use in magpie.uses(data, split) if use.figurative]),
    "metaphor": (metaphor, mermaid.pairs),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("verbs", nargs="*", default=list(TASKS))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--limit", type=int, help="score a seeded sample")
    parser.add_argument("--engine", choices=["int8", "torch"], default="int8")
    parser.add_argument("--model", action="append")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each verb's outputs there, one a line")
    arguments = parser.parse_args()
    networks = None
    if arguments.engine == "torch":
        from reference import torch_networks

        networks = torch_networks(arguments.model or [])
    smith = Recorder(arguments.model, networks=networks)
    smith.serial = arguments.engine == "torch"
    for verb in arguments.verbs:
        score, read = TASKS[verb]
        rows = read(arguments.data, arguments.split)
        rows = random.Random(0).sample(rows, min(len(rows), arguments.limit or len(rows)))
        print(json.dumps({"verb": verb, "items": len(rows), **score(smith, rows)}), flush=True)
        if arguments.save:
            arguments.save.mkdir(parents=True, exist_ok=True)
            (arguments.save / f"{verb}.jsonl").write_text("".join(json.dumps(it) + "\n" for it in smith.answers))


if __name__ == "__main__":
    main()

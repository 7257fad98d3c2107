"""The whole-sentence tasks: a source sentence, and the sentence to write."""

from collections.abc import Callable, Iterable
from pathlib import Path

from idiomsmith.lab.corpora import magpie, mermaid, pie
from idiomsmith.lab.corpora.records import Pair, Split, detokenise
from idiomsmith.lab.objectives.base import OwnReader, Reader
from idiomsmith.text.context import Context

Rewrite = tuple[str, str]
_QUOTES = str.maketrans("‘’“”", "''\"\"")  # T5 cannot write the curly ones
_REACH = 60  # words on each side of the phrase, so that the length limit does not cut a blank off
# What stands in the phrase's place, in the source and in the target.
_TASKS: dict[str, Callable[[Pair], Rewrite]] = {
    "fill": lambda pair: ("[MASK]", pair.context.phrase),
    "metaphor": lambda pair: (f"<V> {pair.plain} <V>", pair.context.phrase),
    "idiomize": lambda pair: (pair.plain, pair.context.phrase),
    "simplify": lambda pair: (pair.context.phrase, pair.plain),
}


def magpie_pairs(data: Path, split: Split, literal_too: bool = False) -> list[Pair]:
    return [Pair(use.context, "", use.idiom) for use in magpie.uses(data, split) if use.figurative or literal_too]


def mermaid_pairs(data: Path, split: Split) -> list[Pair]:
    return [Pair(_detokenised(pair.context), pair.plain, None) for pair in mermaid.pairs(data, split)]


def rewrites(pairs: Iterable[Pair], task: str) -> list[Rewrite]:
    found = []
    for pair in pairs:
        left, right = " ".join(pair.context.left.split(" ")[-_REACH:]), " ".join(pair.context.right.split(" ")[:_REACH])
        source, target = (" ".join((left + it + right).translate(_QUOTES).split()) for it in _TASKS[task](pair))
        found.append((source, target))
    return found


def _detokenised(context: Context) -> Context:
    return detokenise(context.text, len(context.left), len(context.left) + len(context.phrase))


def _own(task: str) -> OwnReader:
    return lambda pairs: rewrites(pairs, task)


OWN_SOURCES = {task: _own(task) for task in _TASKS}
SOURCES: dict[str, Reader] = {
    "magpie/fill": lambda data, split: rewrites(magpie_pairs(data, split), "fill"),
    "magpie-full/fill": lambda data, split: rewrites(magpie_pairs(data, split, split == "train"), "fill"),
    "mermaid/metaphor": lambda data, split: rewrites(mermaid_pairs(data, split), "metaphor"),
    "pie/idiomize": lambda data, split: rewrites(pie.pairs(data, split), "idiomize"),
    "pie/simplify": lambda data, split: rewrites(pie.pairs(data, split), "simplify"),
}

"""How `find` and `check` do on running text, by its model-labelled marks and verdicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from idiomsmith.api import Idiomsmith
from idiomsmith.lab.corpora import marks, verdicts
from idiomsmith.lab.corpora.labels import LABELS
from idiomsmith.lab.corpora.marks import FIGURATIVE, OPAQUE, Mark, Stretch
from idiomsmith.lab.corpora.verdicts import Verdict
from idiomsmith.results import Occurrence

Figures = dict[str, dict[str, float]]
Flags = Mapping[str, Sequence[Occurrence]]  # by passage
_Z = 1.96


def share(hits: Iterable[bool]) -> dict[str, float]:
    """A percentage, with its scale and Wilson's 95% interval."""
    listed = list(hits)
    if not (count := len(listed)):
        return {"of": 0}
    rate, pull = sum(listed) / count, _Z**2 / count
    centre, reach = (rate + pull / 2) / (1 + pull), math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    ends = {"percent": rate, "low": centre - reach, "high": centre + reach}
    return {name: round(100 * value, 1) for name, value in ends.items()} | {"of": count}


def score(smith: Idiomsmith, data: Path, split: str, discover: bool = False, labels: Path = LABELS) -> Figures:
    """Each figure by its name. A passage is read whole, as `check` reads it."""
    stretches, judged = marks.stretches(data, split, labels), verdicts.read(data, split, labels)
    found = _flags(smith, [it.passage for it in stretches] + [it.passage for it in judged])
    default = {passage: [it for it in flags if it.level == "opaque"] for passage, flags in found.items()}
    figures = {
        "idiom marks flagged by find": share(_found(stretches, found, "idiom")),
        "idiom marks flagged by check": share(_found(stretches, default, "idiom")),
        "word marks flagged by find": share(_found(stretches, found, "word")),
        "flags of check on an idiom, word or everyday mark": share(_marked(stretches, default, FIGURATIVE)),
        "flags of check on an idiom or word mark": share(_marked(stretches, default, OPAQUE)),
        "flags of find on an idiom, word or everyday mark": share(_marked(stretches, found, FIGURATIVE)),
        "proposed idioms flagged": share(_is_flagged(it, found) for it in judged if it.label == "idiom"),
        "proposed literal, accident, term and name left": share(
            not _is_flagged(it, found) for it in judged if not it.figurative
        ),
    }
    for source, own in _by_source(stretches).items():
        figures[f"idiom marks flagged by find in {source}"] = share(_found(own, found, "idiom"))
    if discover:
        found = _flags(smith, [it.passage for it in stretches], discover=True)
        added = {passage: [it for it in flags if it.idiom is None] for passage, flags in found.items()}
        figures |= {
            "idiom marks flagged with discover": share(_found(stretches, found, "idiom")),
            "word marks flagged with discover": share(_found(stretches, found, "word")),
            "added flags on an idiom mark": share(_marked(stretches, added, ["idiom"])),
            "added flags on an idiom or word mark": share(_marked(stretches, added, OPAQUE)),
            "added flags on an idiom, word or everyday mark": share(_marked(stretches, added, FIGURATIVE)),
        }
    return figures


def score_simplify(smith: Idiomsmith, data: Path, split: str, labels: Path = LABELS) -> Figures:
    """Which of the judged spans `simplify` edits."""
    judged = [it for it in verdicts.read(data, split, labels) if it.entry.level == "opaque"]
    results = smith.batch("simplify", [it.context.text for it in judged])
    edited = []
    for it, result in zip(judged, results, strict=True):
        span = Mark(len(it.context.left), len(it.context.left) + it.end - it.start, it.label)
        edited.append((it, any(span.overlaps(edit.start, edit.end) for edit in result.edits)))
    return {
        "proposed idioms edited": share(is_edited for it, is_edited in edited if it.label == "idiom"),
        "proposed literal, accident, term and name left unedited": share(
            not is_edited for it, is_edited in edited if not it.figurative
        ),
    }


def agreement(data: Path) -> Figures:
    """How far two labellers agree, over the stretches that both read. Each one's marks count once."""
    first = {_key(it): it for split in ("dev", "test") for it in marks.stretches(data, split)}
    pairs = [(first[_key(it)], it) for it in marks.stretches(data, "second")]
    seen = [
        (mark.label, other.labels(mark.start, mark.end))
        for pair in pairs
        for own, other in (pair, pair[::-1])
        for mark in own.marks
    ]
    figures = {
        f"{name} marks that the other gave the same class": share(name in other for own, other in seen if own == name)
        for name in Counter(own for own, _ in seen)
    }
    for name, classes in (("an idiom or word", OPAQUE), ("an idiom, word or everyday", FIGURATIVE)):
        figures[f"idiom and word marks on {name} mark of the other"] = share(
            not other.isdisjoint(classes) for own, other in seen if own in OPAQUE
        )
    return figures


def _key(stretch: Stretch) -> tuple[str, str, int]:
    return stretch.file, stretch.passage, stretch.start


def _flags(smith: Idiomsmith, passages: Sequence[str], discover: bool = False) -> Flags:
    distinct = list(dict.fromkeys(passages))
    return {it.text: it.idioms for it in smith.batch("find", distinct, discover=discover)}


def _by_source(stretches: Iterable[Stretch]) -> dict[str, list[Stretch]]:
    sources = defaultdict(list)
    for stretch in stretches:
        folders = stretch.file.split("/")
        sources[folders[2] if folders[0] == "text" else folders[0]].append(stretch)
    return dict(sorted(sources.items()))


def _found(stretches: Iterable[Stretch], flags: Flags, label: str) -> Iterable[bool]:
    """For each mark of that class, whether a flag overlaps it."""
    for stretch in stretches:
        for mark in (mark for mark in stretch.marks if mark.label == label):
            yield any(mark.overlaps(it.start, it.end) for it in flags[stretch.passage])


def _marked(stretches: Iterable[Stretch], flags: Flags, labels: Sequence[str]) -> Iterable[bool]:
    """For each flag, whether it overlaps a mark of those classes."""
    for stretch in stretches:
        for flag in (it for it in flags[stretch.passage] if stretch.start <= it.start < stretch.end):
            yield not stretch.labels(flag.start, flag.end).isdisjoint(labels)


def _is_flagged(verdict: Verdict, flags: Flags) -> bool:
    span = Mark(verdict.start, verdict.end, verdict.label)
    return any(span.overlaps(it.start, it.end) for it in flags[verdict.passage])

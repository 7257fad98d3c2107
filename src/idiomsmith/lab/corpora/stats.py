"""The corpus statistics of the PIE paper's Tables 1 to 4, as plain data. What a corpus cannot tell is None."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from idiomsmith.lab.corpora import bio
from idiomsmith.lab.corpora.records import SIDES, Pair, Words
from idiomsmith.lab.corpora.splits import HELD_OUT, PARTS, Division, select

ORDERS = (1, 2, 3, 4)


def describe(pairs: Sequence[Pair], divisions: Mapping[str, Division]) -> dict[str, Any]:
    idioms = {pair.headword for pair in pairs if pair.headword}
    senses = {(pair.headword, pair.sense) for pair in pairs if pair.headword and pair.sense}
    return {
        "pairs": len(pairs),
        "idioms": len(idioms) or None,
        "senses": len(senses) or None,
        "senses_per_idiom": _mean(Counter(idiom for idiom, _ in senses).values()),
        "identical_pairs": sum(pair.words("idiomatic") == pair.words("literal") for pair in pairs),
        "mean_words": {
            "idiom": _mean_words(idioms),
            "sense": _mean_words(sense for _, sense in senses),
            **{side: _mean([len(pair.words(side)) for pair in pairs]) for side in SIDES},
        },
        "new_ngrams": {side: _new_ngrams(pairs, side, other) for side, other in (SIDES, SIDES[::-1])},
        "by_senses": _by_senses(pairs, senses),
        "splits": {name: _split(pairs, division) for name, division in divisions.items()},
        "labels": _labels(pairs),
    }


def _mean(values: Collection[float]) -> float | None:
    return round(fmean(values), 4) if values else None


def _mean_words(texts: Iterable[str]) -> float | None:
    return _mean([len(text.split()) for text in texts])


def _ngrams(words: Words, order: int) -> list[Words]:
    return [words[at : at + order] for at in range(len(words) - order + 1)]


def _new_ngrams(pairs: Sequence[Pair], side: str, other: str) -> dict[str, float | None]:
    """The percentage of a sentence's n-grams that its twin lacks, in lower case, averaged over sentences."""
    shares: dict[int, list[float]] = {order: [] for order in ORDERS}
    for pair in pairs:
        ours, theirs = (tuple(map(str.lower, pair.words(it))) for it in (side, other))
        for order in ORDERS:
            if grams := _ngrams(ours, order):
                known = set(_ngrams(theirs, order))
                shares[order].append(100 * sum(gram not in known for gram in grams) / len(grams))
    return {str(order): _mean(values) for order, values in shares.items()}


def _by_senses(pairs: Sequence[Pair], senses: set[tuple[str, str]]) -> list[dict[str, Any]]:
    counts, rows = Counter(idiom for idiom, _ in senses), Counter(pair.headword for pair in pairs)
    groups = {count: [it for it in counts if counts[it] == count] for count in sorted(set(counts.values()))}
    return [
        {"senses": count, "idioms": len(its), "pairs": sum(rows[it] for it in its), "mean_words": _mean_words(its)}
        for count, its in groups.items()
    ]


def _split(pairs: Sequence[Pair], division: Division) -> dict[str, dict[str, int | None]]:
    rows = {part: select(pairs, division, part) for part in PARTS}
    idioms = {part: {pair.headword for pair in rows[part] if pair.headword} for part in PARTS}
    named = any(idioms.values())
    return {
        part: {
            "pairs": len(rows[part]),
            "idioms": len(idioms[part]) if named else None,
            "idioms_in_train": len(idioms[part] & idioms["train"]) if named and part in HELD_OUT else None,
        }
        for part in PARTS
    }


def _labels(pairs: Sequence[Pair]) -> dict[str, dict[str, Any]]:
    """For each side with released labels: how many agree, and the lines of the others by fault."""
    derived, report = [bio.derive(pair) for pair in pairs], {}
    for side in SIDES:
        faults = {
            pair.line: bio.fault(pair.labels[side], ours[side])
            for pair, ours in zip(pairs, derived, strict=True)
            if side in pair.labels
        }
        if faults:
            lines = {kind: [line for line, it in faults.items() if it == kind] for kind in bio.FAULTS}
            wrong = sum(map(len, lines.values()))
            report[side] = {"agree": len(faults) - wrong, "disagree": wrong, "lines": lines}
    return report

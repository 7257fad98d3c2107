"""MERMAID (Chakrabarty et al. 2021): lines of poetry with a metaphorical verb, and a machine-made literal one."""

from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import Pair, Split, Use, detokenise, read_text
from idiomsmith.text.context import Context


def pairs(data: Path, split: Split) -> list[Pair]:
    """Of the `val` lines that `train` does not repeat, the even ones are dev and the odd ones test."""
    rows = _lines(data, "train")
    if split != "train":
        seen = {target for _, target in rows}
        rows = [row for row in _lines(data, "val") if row[1] not in seen][split == "test" :: 2]
    return [pair for row in rows if (pair := _pair(*row))]


def verbs(data: Path, split: Split) -> list[Use]:
    """The discriminator's data: sentences split at a verb, labelled metaphorical or not. It has no test split."""
    name = f"mermaid/{split}.tsv"
    found = []
    for number, line in enumerate(read_text(data, name).splitlines()[1:], 2):
        fields = line.split("\t")
        if len(fields) == 4 and fields[2].strip():
            left, rest = " ".join(fields[1].split()) + " ", fields[2].strip()
            context = detokenise(left + rest, len(left), len(left) + len(rest.split()[0]))
            found.append(Use(context, None, fields[3].strip() == "entailment"))
        elif line.strip() and len(fields) != 4:
            raise TrainingError(f"{data / name}:{number} has {len(fields)} fields, not 4; fetch the file again")
    return found


def _lines(data: Path, name: str) -> list[tuple[str, str]]:
    sources, targets = (read_text(data, f"mermaid/{name}.{side}").splitlines() for side in ("source", "target"))
    if len(sources) != len(targets):
        raise TrainingError(
            f"{name}.source has {len(sources)} lines and {name}.target {len(targets)}; fetch them again"
        )
    return list(zip(sources, targets, strict=True))


def _pair(source: str, target: str) -> Pair | None:
    """None where the two lines do not differ by one word."""
    if source.count("<V>") != 2:
        return None
    before, literal, after = (part.split() for part in source.split("<V>"))
    words = target.split()
    if len(words) != len(before) + 1 + len(after):
        return None
    return Pair(Context(" ".join([*before, ""]), words[len(before)], " ".join(["", *after])), " ".join(literal), None)

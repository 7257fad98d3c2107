"""MAGPIE (Haagsma, Bos and Nissim 2020): uses of idioms, labelled idiomatic or literal."""

import json
from collections.abc import Iterator
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.records import Split, Use, detokenise, read_text
from idiomsmith.text.context import Context

FILE = "magpie/MAGPIE_filtered_split_random.jsonl"
BY_TYPE = "magpie/MAGPIE_filtered_split_typebased.jsonl"  # no idiom is in two of its splits
_SPLITS = {"train": "training", "dev": "development", "test": "test"}


def uses(data: Path, split: Split, file: str = FILE) -> list[Use]:
    """The rows that all annotators agreed on. Training leaves out sentences that dev or test repeat."""
    rows = list(_rows(data, file))
    held_out = {use.context.text for name, use in rows if name != "training"} if split == "train" else set()
    return [use for name, use in rows if name == _SPLITS[split] and use.context.text not in held_out]


def _rows(data: Path, file: str) -> Iterator[tuple[str, Use]]:
    for number, line in enumerate(read_text(data, file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if row["confidence"] == 1 and row["label"] in ("i", "l"):
                context = detokenise(row["context"][2], row["offsets"][0][0], row["offsets"][-1][1])
                yield row["split"], Use(_without_end_marks(context), row["idiom"], row["label"] == "i")
        except (ValueError, LookupError, TypeError) as error:
            raise TrainingError(
                f"{data / file}:{number} is not a MAGPIE row ({error!r}); fetch the file again"
            ) from error


def _without_end_marks(context: Context) -> Context:
    """The offsets can take in punctuation stuck to the last word."""
    end = len(context.phrase)
    while end and not context.phrase[end - 1].isalnum():
        end -= 1
    return Context(context.left, context.phrase[:end], context.phrase[end:] + context.right)

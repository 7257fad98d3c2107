"""PIE (Zhou, Gong and Bhat 2021): sentences with an idiom, each beside a literal twin."""

import csv
import io
import json
from pathlib import Path

from idiomsmith.errors import TrainingError
from idiomsmith.lab.corpora.examples import Linked, link
from idiomsmith.lab.corpora.records import Pair, Split, align, detokenise, read_text

FILE = "pie/data_cleaned.csv"
SPLIT_FILE = Path(__file__).with_name("pie_split.json")


def pairs(data: Path, split: Split) -> list[Pair]:
    """Spans come from aligning the two sentences, because the released BIO labels are unreliable.

    A `pie/split.json` beside the corpus overrides the authors' split.
    """
    own_split = data / "pie/split.json"
    try:
        listed = json.loads((own_split if own_split.exists() else SPLIT_FILE).read_bytes())
        split_of = {row: name for name in ("dev", "test") for row in listed[name]}
        rows = csv.DictReader(io.StringIO(read_text(data, FILE)))
        return [
            Pair(*align(detokenise(row["Idiomatic_Sent"]).text, detokenise(row["Literal_Sent"]).text), row["Idiom"])
            for number, row in enumerate(rows)
            if split_of.get(number, "train") == split
        ]
    except (ValueError, LookupError, TypeError, csv.Error) as error:
        raise TrainingError(f"{data / 'pie'} does not hold the PIE corpus ({error!r}); fetch it again") from error


def linked(data: Path, split: Split) -> list[Linked]:
    """The pairs whose idiom the lexicon has."""
    return [example for pair in pairs(data, split) if (example := link(pair))]

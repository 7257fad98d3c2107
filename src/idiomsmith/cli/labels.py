"""`idiomsmith labels`: the loop that teaches the tool from running text."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option, Typer

from idiomsmith.cli import flags
from idiomsmith.errors import InputError

app = Typer(help="Label running text, and score the tool against the labels.", rich_markup_mode=None)
Split = Annotated[Literal["train", "dev", "test"], Option(help="Which text.")]
Rewriter = Literal["simplify", "idiomize", "fill", "metaphor"]
_DATA = Path("data")


@app.command()
def draw(
    context: Context,
    kind: Annotated[
        Literal["marks", "verdicts", "rewrites", "requests", "candidates"],
        Argument(help="Passages to mark, spans to judge, idioms to rewrite, phrases to ask for, or edits to grade."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the sheets and their keys go.")],
    data: flags.Data = _DATA,
    split: Split = "train",
    words: Annotated[int, Option(min=1, help="For marks: how many words to draw.")] = 50_000,
    most: Annotated[int, Option(min=1, help="For verdicts: the most for one entry, with those it has.")] = 30,
    verb: Annotated[Rewriter, Option(help="For candidates: whose.")] = "simplify",
    count: Annotated[int, Option(min=1, help="For requests and candidates: how many.")] = 3000,
    labels: Annotated[Path | None, Option(metavar="DIR", help="The labels so far, if not the package's.")] = None,
    size: Annotated[int, Option(min=1, help="Lines on a sheet.")] = 150,
    seed: Annotated[int, Option(help="Of the sample.")] = 0,
) -> None:
    """Write sheets of what has no label yet."""
    from idiomsmith.lab.corpora.labels import LABELS
    from idiomsmith.lab.real_text import grading, judging, marking, requesting, rewriting, sheets
    from idiomsmith.lexicon.lexicon import built_in
    from idiomsmith.models.bundle import Bundle
    from idiomsmith.verbs.resources import Resources

    labels = labels or LABELS
    if kind == "marks":
        items = marking.draw(data, split, words, seed, labels)
    elif kind == "verdicts":
        items = judging.draw(data, split, built_in(), most, seed, labels)
    elif kind == "rewrites":
        items = rewriting.draw(data, split, labels)
    elif kind == "requests":
        items = requesting.draw(data, split, count, seed, labels)
    else:
        resources = Resources(built_in(), Bundle(networks=context.obj))
        items = grading.draw(resources, data, split, verb, count, seed, labels)
    for path in sheets.write(items, out, f"{verb if kind == 'candidates' else kind}-{split}", size):
        print(path)


@app.command()
def add(
    sheet: Annotated[Path, Argument(help="A sheet from `labels draw`.")],
    answers: Annotated[Path, Argument(help="The labeller's answers to it.")],
    out: Annotated[Path, Option(metavar="FILE", help="The new label file, under lab/labels/KIND/SPLIT/.")],
    data: flags.Data = _DATA,
) -> None:
    """Check a sheet's answers, and store them as offsets and checksums."""
    from idiomsmith.lab.corpora import edits, marks, requests, verdicts
    from idiomsmith.lab.corpora.labels import write_labels
    from idiomsmith.lab.real_text import grading, judging, marking, requesting, rewriting, sheets

    if out.exists():
        raise InputError(f"{out} exists already; name a new file, or delete that one")
    key = sheets.key_of(sheet)
    if "entry" in key[0]:
        write_labels(out, verdicts.COLUMNS, judging.rows(key, answers))
    elif "verb" in key[0]:
        write_labels(out, edits.COLUMNS, grading.rows(key, answers))
    elif "sense" in key[0]:
        write_labels(out, edits.REWRITE_COLUMNS, rewriting.rows(data, key, answers))
    elif "request" in key[0]:
        write_labels(out, requests.COLUMNS, requesting.rows(data, key, answers))
    else:
        write_labels(out, marks.COLUMNS, marking.rows(data, key, answers))
    print(out)


@app.command()
def missed(data: flags.Data = _DATA, lexicon: flags.Lexicons = None) -> None:
    """List what is marked in training text and the lexicon lacks, commonest first."""
    from idiomsmith.lab.real_text import marking
    from idiomsmith.lexicon.lexicon import Lexicon

    for words, count in marking.missed(data, Lexicon.load(lexicon or ())):
        print(f"{count}\t{words}")


@app.command()
def score(
    context: Context,
    data: flags.Data = _DATA,
    split: Split = "dev",
    discover: Annotated[bool, Option("--discover", help="Also score the tagger.")] = False,
    simplify: Annotated[bool, Option("--simplify", help="Also count the spans that simplify edits.")] = False,
    model: flags.Models = None,
    lexicon: flags.Lexicons = None,
) -> None:
    """Score `find` and `check` on labelled text, with 95% intervals, as JSON Lines."""
    from idiomsmith.api import Idiomsmith
    from idiomsmith.lab.real_text import scoring

    smith = Idiomsmith(model, lexicon, networks=context.obj)
    _print(scoring.score(smith, data, split, discover))
    _print(scoring.score_simplify(smith, data, split) if simplify else {})


@app.command()
def agreement(data: flags.Data = _DATA) -> None:
    """Say how far two labellers agree, as JSON Lines."""
    from idiomsmith.lab.real_text import scoring

    _print(scoring.agreement(data))


def _print(figures: dict[str, dict[str, float]]) -> None:
    for name, figure in figures.items():
        print(json.dumps({"measure": name, **figure}))

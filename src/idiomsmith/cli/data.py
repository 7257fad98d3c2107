"""`idiomsmith data`: fetching the public corpora, and describing a parallel one."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from idiomsmith.errors import InputError
from idiomsmith.files import replacing

logger = logging.getLogger("idiomsmith")
app = Typer(help="Fetch the public corpora, or describe a corpus of pairs.", rich_markup_mode=None)

Data = Annotated[Path, Option("--data", metavar="DIR", help="The folder that holds pie/, magpie/ and mermaid/.")]
_DATA = Path("data")
_NO_UNSEEN = "the unseen split needs an idiom in every row, and three unrelated idioms"


@app.command()
def fetch(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help="pie, magpie, mermaid or text; one or several.")],
    data: Data = _DATA,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="Fetch URL/OWNER/REPOSITORY/COMMIT/PATH, and not from GitHub.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that differ from the pinned ones.")] = False,
) -> None:
    """Download corpora at their pinned commits, and verify each file."""
    from idiomsmith.lab.corpora import fetch as fetching
    from idiomsmith.lab.corpora.sources import sources as named

    sources = {found.name: found for name in corpora for found in named(name)}
    fetching.fetch(list(sources.values()), data, mirror, force)
    for name, found in sources.items():
        logger.info(
            "%s is the work of %s. Licence: %s.", name if "/" in name else name.upper(), found.credit, found.licence
        )
        print(data / name)


@app.command()
def stats(
    corpus: Annotated[
        str, Argument(metavar="[FILE]", help="Your pairs as CSV, TSV or JSON Lines. By default, PIE under --data.")
    ] = "pie",
    data: Data = _DATA,
    column: Annotated[
        list[str] | None, Option(metavar="ROLE=NAME", help="A column's name, as in literal=target. Repeatable.")
    ] = None,
    tokenised: Annotated[bool, Option("--tokenised", help="Split sentences at spaces only.")] = False,
    seed: Annotated[int, Option(help="The seed of the split with unseen test idioms.")] = 0,
    write_split: Annotated[
        Path | None, Option(metavar="FILE", help="Save the unseen split, in the format of pie/split.json.")
    ] = None,
    write_labels: Annotated[
        Path | None, Option(metavar="FILE", help="Save the pairs with their derived BIO labels, as JSON Lines.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print the PIE paper's Tables 1 to 4 for a corpus of pairs, and check its BIO labels."""
    from idiomsmith.lab.corpora import bio, pie, rendering, splits
    from idiomsmith.lab.corpora.parallel import read_tokenised
    from idiomsmith.lab.corpora.stats import describe
    from idiomsmith.tables.records import json_line

    is_pie = corpus.lower() == "pie"
    path = pie.locate(data) if is_pie else Path(corpus)
    if path.is_dir() or not path.exists():
        raise InputError(f"{path} is not a file; name a table of pairs, or give --data the folder with pie/")
    paths = [it.resolve() for it in (path, write_split, write_labels) if it]
    if len(set(paths)) < len(paths):
        raise InputError("the corpus, --write-split and --write-labels must be different files; choose another name")

    pairs = read_tokenised(path, _renamed(column or []), tokenised or is_pie)
    divisions = pie.divisions(data, len(pairs)) if is_pie else splits.of_column(pairs, path)
    if unseen := splits.unseen(pairs, seed):
        divisions["unseen"] = unseen
    elif write_split:
        raise InputError(f"{_NO_UNSEEN}; add them, or leave out --write-split")
    elif any(pair.headword for pair in pairs):
        logger.warning("%s; leaving it out", _NO_UNSEEN)
    if write_split:
        _write(write_split, [splits.to_json(divisions["unseen"])])
    if write_labels:
        _write(write_labels, [json_line(bio.labelled(pair)) for pair in pairs])
    report = {"file": str(path), "seed": seed, **describe(pairs, divisions)}
    print(json.dumps(report) if as_json else rendering.render(report))


def _renamed(settings: list[str]) -> dict[str, str]:
    parts = [setting.partition("=") for setting in settings]
    if odd := [role for role, _, name in parts if not name]:
        raise InputError(f"--column {odd[0]} is not ROLE=NAME; write it as in --column literal=target")
    return {role: name for role, _, name in parts}


def _write(path: Path, lines: list[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
    logger.info("Wrote %s", path)

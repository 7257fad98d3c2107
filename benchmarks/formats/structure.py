"""Rewrite every paragraph of real documents, and ask an independent parser whether their structure is the same.

    PYTHONPATH=tests python benchmarks/formats/structure.py FOLDER... [--node FOLDER_WITH_NODE_MODULES]

Real documents have few idioms, so the edits are made at random places: a few words become a few others.
Needs docutils, Asciidoctor, LibreOffice, and for MDX the packages that `tests/oracles.py` imports.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import oracles

from idiomsmith.formats.document import Document
from idiomsmith.formats.opening import Opened, open_path
from idiomsmith.formats.registry import syntax_of
from idiomsmith.formats.splicing import in_source
from idiomsmith.results import Edit

WORD = "zebra"
PHRASE = re.compile(r"(?<![^\s(])[a-z]{2,}(?: [a-z]{2,}){1,3}(?=[\s,)]|\.\s|\.?$)")


def random_edits(opened: Opened) -> tuple[list[Edit], int]:
    """One in each passage that has a phrase, and the number that the format refused."""
    choose, edits, refused = random.Random(0), [], 0
    for passage in Document(opened.text, opened.syntax).passages():
        if phrases := list(PHRASE.finditer(passage.text)):
            old, new = choose.choice(phrases), " ".join([WORD] * choose.randint(1, 4))
            placed = in_source(opened.text, passage, [Edit(*old.span(), old[0], new, None, 1.0)]) or []
            if placed and all(it.end <= placed[0].start or placed[-1].end <= it.start for it in edits[-50:]):
                edits += placed
            else:
                refused += 1
    return sorted(edits, key=lambda edit: edit.start), refused


def words(text: str) -> Counter[str]:
    """Those of three letters or more."""
    return Counter(re.findall(r"[a-z]{3,}", text.lower()))


def compare(files: list[Opened], oracle, verbose: bool) -> None:
    """Print how the files of one format fare."""
    changes = [random_edits(file) for file in files]
    rewritten = [file.rewritten(edits).decode() for file, (edits, _) in zip(files, changes, strict=True)]
    total: Counter[str] = Counter()
    readings = zip(files, changes, oracle([file.text for file in files]), oracle(rewritten), strict=True)
    for file, (edits, refused), before, after in readings:
        if before is None:
            total["files that the parser refuses"] += 1
            continue
        theirs = words(before.prose)
        ours = words(" ".join(passage.text for passage in Document(file.text, file.syntax).passages()))
        is_same = after is not None and before.structure == after.structure
        total.update({"files": 1, "with the same structure": is_same, "edits": len(edits), "refused": refused})
        total.update({"words of prose": theirs.total(), "unread": (theirs - ours).total()})
        if not is_same:
            pairs = zip(before.structure, after.structure if after else [], strict=False)
            print(file.name, next((pair for pair in pairs if pair[0] != pair[1]), None))
        if verbose:
            print(file.name, "unread:", (theirs - ours).most_common(12), "only ours:", (ours - theirs).most_common(12))
    print(f"{files[0].syntax}:", ", ".join(f"{count:,} {name}" for name, count in total.items()))


def compare_word(file: Opened) -> None:
    """LibreOffice converts the document before and after, and must find the edits as changes by idiomsmith."""
    edits, refused = random_edits(file)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "before.docx"), Path(folder, "after.docx")]
        file.save(paths[0], [])
        file.save(paths[1], edits)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--convert-to", "fodt", "--outdir", folder, *paths], check=True)
        before, after = (path.with_suffix(".fodt").read_text("utf-8") for path in paths)
    blocks = re.compile(r"<(text:(?:p|h|list-item|note|bookmark-start)|table:table-cell|draw:frame)[ >/]")
    is_same = blocks.findall(before) == blocks.findall(re.sub(r"(?s)<text:tracked-changes.*?-changes>", "", after))
    inserted = sum(edit.new.count(WORD) for edit in edits)
    print(
        f"docx: {len(edits):,} edits, {refused} refused, the same blocks: {is_same},",
        f"{after.count(WORD):,} of {inserted:,} new words, {after.count('<text:insertion>'):,} tracked insertions",
    )


def main() -> None:
    """Compare each format that the folders have."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--node", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list the words that only one side reads")
    arguments = parser.parse_args()
    parsers = {it: getattr(oracles, it) for it in ("rst", "asciidoc", "markdown", "html")}
    parsers["mdx"] = partial(oracles.mdx, folder=arguments.node)
    files = defaultdict(list)
    for path in sorted(path for folder in arguments.folders for path in folder.rglob("*.*")):
        if syntax_of(path) in (*parsers, "docx"):
            files[syntax_of(path)].append(open_path(path))
    for file in files.pop("docx", []):
        compare_word(file)
    for syntax, each in files.items():
        compare(each, parsers[syntax], arguments.verbose)


if __name__ == "__main__":
    main()

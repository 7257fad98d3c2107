"""Results for people: bare text in a pipe, and highlights, meanings and alternatives on a terminal."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from idiomsmith.cli.projects import Selection
from idiomsmith.results import Finding, Findings, Occurrence, Rewrite
from idiomsmith.text.controls import visible

logger = logging.getLogger("idiomsmith")


def show(*pieces: str | tuple[str, str]) -> None:
    """Print pieces of text, each bare or with its style. No control character in them reaches the terminal."""
    from rich.console import Console
    from rich.text import Text

    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    text = Text.assemble(*((visible(words, lines=True), style) for words, style in styled))
    Console(soft_wrap=True, highlight=False).print(text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def rewrite(result: Rewrite, ending: str = "", one_line: bool = False) -> None:
    if sys.stdout.isatty():
        show(*_highlighted(result))
        if not one_line:
            _list_edits(result)
    else:
        print(result.output, end=ending, flush=True)


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in `1 idiom` and `2 idioms`."""
    return f"{count} {noun}" if count == 1 else f"{count} {plural or noun + 's'}"


def coverage(checked: Sequence[Path], selection: Selection) -> str:
    """What a command read, and what it did not."""
    excluded = f" The settings exclude {counted(len(selection.excluded), 'path')}." if selection.excluded else ""
    return f"Checked {_by_suffix(checked)}; skipped {_by_suffix(selection.skipped)}.{excluded}"


def nearby(path: Path) -> Path:
    """Without the current folder, if it lies there."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _by_suffix(files: Sequence[Path]) -> str:
    """As in `3 files (2 .md, 1 .txt)`, the commonest suffix first."""
    counts = Counter(sorted(file.suffix.lower() or "with no suffix" for file in files))
    kinds = ", ".join(f"{count} {suffix}" for suffix, count in counts.most_common())
    return counted(len(files), "file") + (f" ({kinds})" if files else "")


def unread(path: Path, error: Exception) -> None:
    """Report a file that could not be read, while the others go on."""
    print("error:", visible(str(error) if str(path) in str(error) else f"{path}: {error}"), file=sys.stderr)


def kept(finding: Finding, reason: str, place: str = "") -> None:
    """Warn that `simplify` left an idiom."""
    where = f"{place}: " if place else ""
    logger.warning(
        '%skept "%s", as %s; it means: %s', where, _one_line(finding.words), reason, finding.idiom.definition
    )


def unanswered(result: Rewrite, place: str = "") -> None:
    """Warn of each mark that got no offer."""
    for mark in result.unanswered:
        what = f'"{_one_line(mark.words)}"' if mark.words else f"the blank at character {mark.start + 1}"
        logger.warning("%snothing fits %s well enough; --always takes the best there is", place and f"{place}: ", what)


def _highlighted(result: Rewrite) -> list[tuple[str, str]]:
    pieces, at = [], 0
    for edit in result.edits:
        pieces += [(result.text[at : edit.start], ""), (edit.new, "" if edit.is_repair else "bold green")]
        at = edit.end
    return [*pieces, (result.text[at:].removesuffix("\n").removesuffix("\r"), "")]


def _list_edits(result: Rewrite) -> None:
    edits = [edit for edit in result.edits if not edit.is_repair]
    for edit in edits:
        others = ", ".join(other.new for other in edit.alternatives)
        show("  ", (_one_line(edit.old), "red"), " → ", (_one_line(edit.new), "green"), (f"  {edit.score:.2f}", "dim"))
        if edit.definition:
            show((f"    {edit.idiom}: {edit.definition}", "dim"))
        if others:
            show(("    or: ", "dim"), others)
    if not (edits or result.kept or result.unanswered):
        logger.info("Nothing to change. --always makes the best edit there is.")


def summary(result: Findings | Rewrite) -> str:
    """A result as one line or one cell."""
    if isinstance(result, Rewrite):
        return result.output
    found = [f"{_one_line(idiom.text)}{_labels(idiom)}: {idiom.definition}" for idiom in result.idioms]
    near = [f"suggestion: {other.idiom}: {other.definition}" for other in result.suggestions]
    return " | ".join(found + near)


def findings(result: Findings, detailed: bool, by_meaning: bool = False) -> None:
    for idiom in result.idioms:
        show(
            (idiom.idiom if detailed and idiom.idiom else _one_line(idiom.text), "bold cyan"),
            (_labels(idiom), "yellow"),
            f": {idiom.definition}",
        )
        if detailed:
            show(("  in plain words: ", "dim"), ", ".join(idiom.substitutes))
        if detailed and idiom.example:
            show(("  example: ", "dim"), (idiom.example, "italic"))
    if result.suggestions:
        show("Idioms for this meaning:" if by_meaning else "Not in the lexicon as an idiom. Suggestions:")
        for other in result.suggestions:
            show("  ", (other.idiom, "bold cyan"), f": {other.definition}")
    elif not result.idioms and detailed:
        show(
            "No idiom from the lexicon is used figuratively here. --all shows literal uses, and --lexicon adds entries."
        )
    elif not result.idioms and sys.stdout.isatty():
        logger.info("No idioms found.")


def _labels(idiom: Occurrence) -> str:
    labels = [] if idiom.figurative else ["literal here"]
    if idiom.register != "neutral":
        labels.append(idiom.register)
    return f" ({', '.join(labels)})" if labels else ""


def diff(lines: Iterable[str]) -> None:
    for line in lines:
        if sys.stdout.isatty():
            show((line.rstrip("\r\n"), {"-": "red", "+": "green", "@": "cyan"}.get(line[0], "")))
        else:
            print(line, end="")

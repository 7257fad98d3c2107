"""`fix` on a terminal: each idiom in its context, and the user's word on it."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from idiomsmith.cli import render
from idiomsmith.editor import Editor
from idiomsmith.errors import InputError
from idiomsmith.formats.diff import unified
from idiomsmith.formats.opening import Opened
from idiomsmith.linting import allowing
from idiomsmith.linting.page import Fix, Page, Spot
from idiomsmith.results import Edit, Occurrence, Rewrite
from idiomsmith.text.controls import visible

logger = logging.getLogger("idiomsmith")
_REACH = 160  # characters of context on each side
_KEYS = {
    "y": "accept the first rewrite; a number accepts that one",
    "n": "leave the words as they are",
    "e": "type your own words",
    "a": "accept the first rewrite here and at every later use of this idiom",
    "w": "allow this idiom for good, and write that to the settings",
    "q": "quit, keeping the decisions so far",
}


class Review:
    """Decisions about every use of an idiom last from file to file."""

    def __init__(self, options: dict[str, Any]) -> None:
        with suppress(ImportError):  # gives `input` the arrow keys; Windows has them without it
            import readline  # noqa: F401
        self._options = dict(options)
        self._takes_quotes = self._options.pop("quotes", False)
        self._accepted: set[str] = set()
        self._allowed: set[tuple[Path, str]] = set()  # each idiom with its settings file
        self.stopped = self.interrupted = False

    def file(self, path: Path, file: Opened, editor: Editor) -> int:
        """Go through a file and write it, even after a quit or Ctrl-C. Returns how many idioms were rewritten."""
        page, chosen = Page(editor, file.text, file.syntax, file.encoding, **self._options), list[Fix]()
        settings = allowing.settings_file(editor.settings, path.parent, Path.cwd())
        try:
            for spot in page.spots():
                if (settings, spot.name) in self._allowed:
                    continue
                fixes = page.fixes(spot)
                if reason := spot.passage.locked or _clash(spot, fixes, chosen):
                    render.kept(spot.finding, reason, f"{path}:{spot.finding.line}:{spot.finding.column}")
                elif fix := self._decide(path, settings, page, spot, fixes):
                    chosen.append(fix)
        except (EOFError, KeyboardInterrupt) as stop:
            self.stopped, self.interrupted = True, isinstance(stop, KeyboardInterrupt)
        finally:
            _save(path, file, page.revised(chosen))
        return len(chosen)

    def _decide(self, path: Path, settings: Path, page: Page, spot: Spot, fixes: list[Fix]) -> Fix | None:
        if fixes and spot.name in self._accepted and (self._takes_quotes or not spot.finding.quoted):
            return fixes[0]
        _present(path, spot, fixes)
        keys = [key for key in _KEYS if fixes or key not in "ya"]
        numbered = {str(number): fix for number, fix in enumerate(fixes, 1)}
        while True:
            key = _ask(f"{'Rewrite' if fixes else 'What now'}? [{','.join([*keys, *numbered])},?] ").lower()
            match key:
                case "y" | "yes" | "a" if fixes:
                    self._accepted.update([spot.name] if key == "a" else [])
                    return fixes[0]
                case _ if key in numbered:
                    return numbered[key]
                case "n" | "no":
                    return None
                case "e":
                    if fix := _own_words(page, spot):
                        return fix
                case "w":
                    if self._allow(settings, spot.name):
                        return None
                case "q":
                    raise EOFError
                case _:
                    for key in keys:
                        render.show(("  " + key, "bold"), f"  {_KEYS[key]}")

    def _allow(self, settings: Path, idiom: str) -> bool:
        try:
            allowing.allow(settings, idiom)
        except (InputError, OSError) as error:
            render.unread(settings, error)
            return False
        self._allowed.add((settings, idiom))
        logger.info('%s now allows "%s".', render.nearby(settings), idiom)
        return True


def _clash(spot: Spot, fixes: list[Fix], chosen: list[Fix]) -> str | None:
    """Says so if an earlier choice took in the spot, or what must change with it, such as a heading's underline."""
    wanted: list[Occurrence | Edit] = [spot.finding.idiom, *(edit for fix in fixes for edit in fix.edits)]
    start, end = min(it.start for it in wanted), max(it.end for it in wanted)
    is_taken = any(edit.start < end and start < edit.end for fix in chosen for edit in fix.edits)
    return "another rewrite changes the same markup (run this again)" if is_taken else None


def _save(path: Path, file: Opened, revised: Rewrite) -> None:
    try:
        file.save(path, revised.edits)
    except (InputError, OSError) as error:
        render.diff(unified(revised, path.as_posix()))
        raise InputError(f"{error} (the patch above holds your decisions)") from error


def _ask(prompt: str) -> str:
    try:
        return " ".join(input(visible(prompt)).split())
    except (EOFError, KeyboardInterrupt):
        print()
        raise


def _own_words(page: Page, spot: Spot) -> Fix | None:
    if not (words := _ask("Your words for the marked ones (none goes back): ")):
        return None
    fix = page.fix(spot, words) if visible(words) == words else None
    if not fix:
        render.show("The file's markup or encoding cannot hold those words here.")
    return fix


def _present(path: Path, spot: Spot, fixes: list[Fix]) -> None:
    finding, text = spot.finding, spot.passage.text
    end = fixes[0].prose.end if fixes else spot.end
    before = ("…" if spot.start > _REACH else "") + text[max(0, spot.start - _REACH) : spot.start].lstrip()
    after = text[end : end + _REACH].rstrip() + ("…" if len(text) > end + _REACH else "")
    place = visible(f"{path.as_posix()}:{finding.line}:{finding.column}")
    render.show("\n", (place, "bold"), (" (quoted)" if finding.quoted else "", "yellow"))
    render.show(f"  {before}", (f"[{text[spot.start : end]}]", "bold red"), after)
    render.show((f"  {spot.name}: {finding.idiom.definition}", "dim"))
    for number, fix in enumerate(fixes, 1):
        render.show(f"  {number}  ", (fix.prose.new, "green"))
    if not fixes:
        render.show(("  No rewrite is good enough here. In plain words: ", "dim"), ", ".join(finding.idiom.substitutes))

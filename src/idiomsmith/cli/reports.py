"""The ways in which `check` prints its findings."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from idiomsmith.formats.registry import FORMATS
from idiomsmith.tables.records import json_line
from idiomsmith.text.controls import visible

if TYPE_CHECKING:
    from idiomsmith.linting.page import Page
    from idiomsmith.linting.remark import Remark


def _print(line: str) -> None:
    print(visible(line), flush=True)


class Report:
    """A line for each finding, as compilers print them. The other reports change what they need."""

    def add(self, path: Path, page: "Page", remark: "Remark") -> None:
        """Take a finding."""
        _print(f"{path.as_posix()}:{remark.finding.line}:{remark.finding.column}: {remark.message}")

    def fail(self, path: Path, error: Exception) -> None:
        """Take a file that could not be read."""

    def close(self) -> None:
        """Print whatever needs all the findings."""


class JsonLines(Report):
    """An object for each finding."""

    def add(self, path: Path, page: "Page", remark: "Remark") -> None:
        _print(json_line({"path": path.as_posix()} | remark.finding.to_dict()))


class Annotations(Report):
    """GitHub's workflow commands."""

    def add(self, path: Path, page: "Page", remark: "Remark") -> None:
        finding = remark.finding
        place = f"file={_escaped(path.as_posix(), ':,')},line={finding.line},endLine={finding.end_line}"
        if finding.line == finding.end_line:  # GitHub takes columns only within one line
            place += f",col={finding.column},endColumn={finding.end_column - 1}"
        _print(f"::warning {place},title=Idiom::{_escaped(remark.message)}")


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(mark):02X}" if mark in f"%\r\n{also}" else mark for mark in text)


class Sarif(Report):
    """One SARIF log. Quoted words get no fix, as under `fix --write`, and nor does a binary file."""

    def __init__(self, with_fixes: bool) -> None:
        from idiomsmith.linting.sarif import Log

        self._log, self._with_fixes = Log(), with_fixes

    def add(self, path: Path, page: "Page", remark: "Remark") -> None:
        is_binary = FORMATS[str(page.document.syntax)].package
        is_fixable = self._with_fixes and not (remark.finding.quoted or is_binary)
        spot = page.spots_by_start.get(remark.finding.idiom.start) if is_fixable else None
        fixes = page.fixes(spot) if spot else []
        self._log.add(path, page.document, remark, fixes)

    def fail(self, path: Path, error: Exception) -> None:
        self._log.fail(path, error)

    def close(self) -> None:
        _print(json_line(self._log.to_dict()))


class Summary(Report):
    """The counts by idiom and by file, the largest first."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._counts: dict[str, Counter[str]] = {"idiom": Counter(), "file": Counter()}

    def add(self, path: Path, page: "Page", remark: "Remark") -> None:
        self._counts["idiom"][remark.name] += 1
        self._counts["file"][path.as_posix()] += 1

    def close(self) -> None:
        total = self._counts["file"].total()
        ranked = {by: sorted(it.items(), key=lambda row: (-row[1], row[0])) for by, it in self._counts.items()}
        if self._as_json:
            _print(json_line({"findings": total} | {f"by_{by}": dict(rows) for by, rows in ranked.items()}))
        elif total:
            for by, rows in ranked.items():
                _print(f"By {by}:")
                for name, count in rows:
                    _print(f"  {count:>{len(str(total))}} {count / total:>4.0%}  {name}")

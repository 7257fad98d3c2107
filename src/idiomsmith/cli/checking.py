"""A run of `check`: each document's findings, less the old ones, and the counts at the end."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from idiomsmith.cli import render
from idiomsmith.cli.projects import Projects
from idiomsmith.cli.reports import Report
from idiomsmith.errors import InputError
from idiomsmith.formats.opening import open_stream
from idiomsmith.linting.baseline import Baseline
from idiomsmith.linting.changes import Changes, changed_lines
from idiomsmith.linting.page import Page, Spot

logger = logging.getLogger("idiomsmith")


class Checker:
    """`baseline` takes the place of those that the settings name, which count only under `use_baselines`."""

    def __init__(
        self,
        projects: Projects,
        paths: list[Path],
        encoding: str | None,
        options: dict[str, Any],
        baseline: Path | None,
        use_baselines: bool,
    ) -> None:
        self._projects, self._paths, self._encoding, self._options = projects, paths, encoding, dict(options)
        self._syntax = self._options.pop("syntax", None)
        self._baseline, self._use_baselines = baseline, use_baselines
        self._selection = projects.select(paths)
        self._checked: list[Path] = []
        self.found = self.failed = 0

    def report(self, report: Report, since: str | None) -> None:
        """Give the report each finding that is in no baseline, and on a line that changed after `since`."""
        first = self._paths[0]
        changes = None if since is None else Changes(first if first.is_dir() else first.parent, since)
        documents = [path for path in self._selection.documents if not changes or changes.touches(path)]
        baselines = {file: Baseline.read(file) for file in dict.fromkeys(map(self._baseline_of, documents)) if file}
        known = 0
        for path in documents:
            with self._reading(path, report):
                page = self._page(path)
                spots: Iterable[Spot] = page.spots()
                if file := self._baseline_of(path):
                    every = list(spots)
                    spots = baselines[file].new(path, every, page.editor.smith.lexicon)
                    known += len(every) - len(spots)
                for spot in self._on_changed_lines(path, page, spots, changes) if changes else spots:
                    self.found += 1
                    report.add(path, page, spot)
        report.close()
        found = f"Found {render.counted(self.found, 'new idiom' if baselines else 'idiom')}"
        unchanged = len(self._selection.documents) - len(documents)
        self._sum_up(
            found + (f", and {known} that the baseline has." if baselines else "."),
            f" Unchanged since {since}: {render.counted(unchanged, 'file')}." if changes else "",
        )

    def update_baselines(self) -> None:
        """Record the documents' findings. What a baseline says of other documents stays."""
        folders = [path for path in self._paths if path.is_dir()]
        files = dict.fromkeys(map(self._baseline_of, [*self._selection.documents, *(it / "any" for it in folders)]))
        baselines = {file: Baseline.read(file) if file.exists() else Baseline(file) for file in files if file}
        if not baselines:
            raise InputError('no baseline is named; give --baseline FILE, or put baseline = "…" in the settings')
        for path in self._selection.documents:
            if file := self._baseline_of(path):
                with self._reading(path, Report()):
                    baselines[file].record(path, self._page(path))
            else:
                logger.warning("%s is left out, as its settings name no baseline", path)
        written = []
        for baseline in baselines.values():
            for folder in folders:
                baseline.prune(folder)
            written.append(f"{render.nearby(baseline.path)} now has {render.counted(baseline.write(), 'idiom')}.")
        self._sum_up(" ".join(written))

    def _baseline_of(self, path: Path) -> Path | None:
        return self._baseline or (self._projects.settings(path.parent).baseline if self._use_baselines else None)

    def _page(self, path: Path) -> Page:
        file = self._projects.open(path, self._syntax, self._encoding)
        return Page(self._projects.editor(path.parent), file.text, file.syntax, file.encoding, **self._options)

    @contextmanager
    def _reading(self, path: Path, report: Report) -> Iterator[None]:
        """A fault of one file is reported, and the others go on. One of the settings stops the run."""
        self._projects.editor(path.parent)  # outside the `try`
        try:
            yield
            self._checked.append(path)
        except InputError as error:
            self.failed += 1
            render.unread(path, error)
            report.fail(path, error)

    def _on_changed_lines(self, path: Path, page: Page, spots: Iterable[Spot], changes: Changes) -> list[Spot]:
        earlier = changes.earlier(path)
        try:
            old = open_stream(io.BytesIO(earlier), f"the earlier {path}", page.document.syntax, self._encoding).text
        except InputError:  # it could not be read then, so all of it is new
            old = ""
        lines = changed_lines(old, page.document.source)
        return [it for it in spots if not lines.isdisjoint(range(it.finding.line, it.finding.end_line + 1))]

    def _sum_up(self, outcome: str, more: str = "") -> None:
        logger.info("%s %s%s", outcome, render.coverage(self._checked, self._selection), more)

"""A run of `check`: each document's findings, less the old ones, and the counts at the end."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from idiomsmith.cli import render
from idiomsmith.cli.projects import Projects
from idiomsmith.cli.reports import Report
from idiomsmith.errors import InputError
from idiomsmith.formats.opening import open_stream
from idiomsmith.linting.baseline import Baseline
from idiomsmith.linting.cache import FindingsCache
from idiomsmith.linting.changes import Changes, changed_lines
from idiomsmith.linting.page import Page
from idiomsmith.linting.remark import Remark
from idiomsmith.linting.survey import Share, Survey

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
        self._read: list[Path] = []
        self.failed: set[Path] = set()
        self.found = 0

    @property
    def status(self) -> int:
        """The command's exit status: 2 if a document could not be read, or else 1 if anything was found."""
        return 2 if self.failed else int(bool(self.found))

    def report(self, report: Report, since: str | None, use_cache: bool) -> None:
        """Give the report each finding that is in no baseline, and on a line that changed after `since`."""
        first = self._paths[0]
        changes = None if since is None else Changes(first if first.is_dir() else first.parent, since)
        documents = [path for path in self._selection.documents if not changes or changes.touches(path)]
        baselines = {file: Baseline.read(file) for file in dict.fromkeys(map(self._baseline_of, documents)) if file}
        known, survey = 0, Survey(FindingsCache() if use_cache else None)
        with closing(survey.remarks(self._shares(survey, documents, report))) as pages:
            for path, page, remarks in pages:
                with self._reading(path, report):
                    if file := self._baseline_of(path):
                        every = list(remarks)
                        remarks = baselines[file].new(path, every, page.editor.smith.lexicon)
                        known += len(every) - len(remarks)
                    for remark in self._on_changed_lines(path, page, remarks, changes) if changes else remarks:
                        self.found += 1
                        report.add(path, page, remark)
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

    def _shares(self, survey: Survey, documents: list[Path], report: Report) -> Iterator[Share]:
        for path in documents:
            with self._reading(path, report):
                yield from survey.shares(path, self._page(path))

    def _page(self, path: Path) -> Page:
        self._read.append(path)
        file = self._projects.open(path, self._syntax, self._encoding)
        return Page(self._projects.editor(path.parent), file.text, file.syntax, file.encoding, **self._options)

    @contextmanager
    def _reading(self, path: Path, report: Report) -> Iterator[None]:
        """A fault of one file is reported, and the others go on. One of the settings stops the run."""
        self._projects.editor(path.parent)  # outside the `try`
        try:
            yield
        except InputError as error:
            self.failed.add(path)
            render.unread(path, error)
            report.fail(path, error)

    def _on_changed_lines(self, path: Path, page: Page, remarks: Iterable[Remark], changes: Changes) -> list[Remark]:
        earlier = changes.earlier(path)
        try:
            old = open_stream(io.BytesIO(earlier), f"the earlier {path}", page.document.syntax, self._encoding).text
        except InputError:  # it could not be read then, so all of it is new
            old = ""
        lines = changed_lines(old, page.document.source)
        return [it for it in remarks if not lines.isdisjoint(range(it.finding.line, it.finding.end_line + 1))]

    def _sum_up(self, outcome: str, more: str = "") -> None:
        checked = [path for path in self._read if path not in self.failed]
        logger.info("%s %s%s", outcome, render.coverage(checked, self._selection), more)

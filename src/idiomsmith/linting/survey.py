"""The findings of many documents, in order: from the cache, or else judged on all the cores."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.formats.passage import Passage
from idiomsmith.lanes import in_lanes
from idiomsmith.linting.cache import FindingsCache
from idiomsmith.linting.page import Page
from idiomsmith.linting.remark import Remark

_SHARE = 8000  # characters of prose: enough to fill a batch, and few enough that Ctrl-C waits little


@dataclass(frozen=True)
class Share:
    """A lane's piece of work: some passages of a page, or what the cache has of all of it."""

    path: Path
    page: Page
    passages: Sequence[Passage] = ()
    known: Sequence[Remark] = ()
    completes: bool = False  # with it, the whole page has been judged


class Survey:
    """Files are read in the caller's thread, so their warnings and errors come in order, with a cache or without."""

    def __init__(self, cache: FindingsCache | None) -> None:
        self._cache = cache
        self._is_prepared = True

    def shares(self, path: Path, page: Page) -> Iterator[Share]:
        """The work on one page, lazily. A fault in its markup is raised after the passages before it."""
        if self._cache and (known := self._cache.get(page)) is not None:
            yield Share(path, page, known=known)
            return
        passages: list[Passage] = []
        size = 0
        try:
            for passage in page.document.passages():
                passages.append(passage)
                if (size := size + len(passage.text)) >= _SHARE:
                    yield Share(path, page, passages)
                    passages, size = [], 0
        except InputError:
            yield Share(path, page, passages)
            raise
        yield Share(path, page, passages, completes=True)

    def remarks(self, shares: Iterable[Share]) -> Generator[tuple[Path, Page, Iterable[Remark]], None, None]:
        """Each page with its findings, which must be taken before the next page is."""
        try:
            with closing(in_lanes(_judged, map(self._noted, shares), lambda: self._is_prepared)) as done:
                for (path, page), own in groupby(done, key=lambda pair: (pair[0].path, pair[0].page)):
                    yield path, page, self._kept(own)
        finally:
            if self._cache:
                self._cache.trim()

    def _noted(self, share: Share) -> Share:
        """Ctrl-C cannot stop a lane, so work stays in this thread while it may have to download a model."""
        verbs = ["find", "explain", *(["discover"] if share.page.options.discover else [])]
        self._is_prepared = share.page.editor.smith.resources.models.is_prepared(verbs)
        return share

    def _kept(self, done: Iterable[tuple[Share, list[Remark]]]) -> Iterator[Remark]:
        so_far: list[Remark] = []
        for share, remarks in done:
            so_far += remarks
            if share.completes and self._cache:
                self._cache.put(share.page, so_far)
            yield from remarks


def _judged(share: Share) -> tuple[Share, list[Remark]]:
    return share, [*share.known, *(Remark(it.finding, it.sides) for it in share.page.spots_in(share.passages))]

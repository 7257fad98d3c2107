"""The language server's side of the protocol. Whatever it sends is about the text that the editor now has."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from idiomsmith.errors import IdiomsmithError
from idiomsmith.linting import allowing
from idiomsmith.linting.page import Fix, Page, Spot
from idiomsmith.lsp.answers import ALLOW, NAME, Answers, failure
from idiomsmith.lsp.lane import Lane, Notices
from idiomsmith.lsp.workspace import Buffer, Workspace
from idiomsmith.models.bundle import Bundle
from idiomsmith.text.controls import visible

_WATCH_EVERY = 1.0  # seconds between looks at the settings. Not every editor can watch files for a server
_MOST_SPOTS = 5  # of a selection, that get code actions


@dataclass
class _Open:
    """A document in the editor. `answers` are for its last checked version, which may be an older one."""

    buffer: Buffer
    answers: Answers | None = None
    checking: "asyncio.Task[None] | None" = None


class Server(LanguageServer):
    """Rewrites have `models` and a thread of their own, so that their large download holds up no diagnostics."""

    def __init__(self, projects: Workspace, models: Callable[[], Bundle]) -> None:
        # Whole texts, since pygls would misplace a partial change after a form feed or U+2028.
        super().__init__(NAME, metadata.version(NAME), types.TextDocumentSyncKind.Full)
        self._projects, self._models = projects, cache(models)
        self._checks, self._rewrites = Lane(self), Lane(self)
        self._open: dict[str, _Open] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self.was_shut_down = False

    def opened(self, item: types.TextDocumentItem) -> None:
        """Start to follow a document."""
        path = Path(name) if (name := to_fs_path(item.uri)) else None
        buffer = Buffer(item.text, item.version, item.language_id, path, path.parent if path else self._root)
        self._open[item.uri] = _Open(buffer)
        self._check(item.uri)

    def changed(self, uri: str, version: int) -> None:
        """Take up a document's new text."""
        self._check(uri, text=self.workspace.get_text_document(uri).source, version=version)

    def closed(self, uri: str) -> None:
        """Forget a document, and take its diagnostics away."""
        self._open.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def hover(self, uri: str, position: types.Position) -> types.Hover | None:
        """The meaning of the idiom at a position."""
        answers = await self._current(uri)
        return answers.hover(position) if answers else None

    async def actions(self, uri: str, asked: types.Range) -> list[types.CodeAction]:
        """The ways to deal with the idioms in a range. While their model is on its way, rewrites are left out."""
        answers = await self._current(uri)
        if not (answers and (spots := answers.within(asked)[:_MOST_SPOTS])):
            return []
        fixes = None
        if not self._rewrites.is_preparing:
            fixes = await self._rewrites.unless_preparing(self.start(self._fixes(answers.checked.page, spots)))
        actions = await asyncio.to_thread(
            lambda: [action for spot in spots for action in answers.actions(spot, (fixes or {}).get(spot, ()))]
        )
        return actions if self._is_current(uri, answers.checked.buffer) else []

    async def allow(self, uri: str, idiom: str) -> None:
        """Write an idiom into the settings of an open document."""
        if answers := await self._current(uri):
            settings, folder = answers.checked.page.editor.settings, answers.checked.buffer.folder
            path = allowing.settings_file(settings, folder, self._root)
            try:
                await self._checks.run(partial(allowing.allow, path, idiom))
            except (IdiomsmithError, OSError) as error:
                self._complain(error)
            await self.refresh()

    async def refresh(self) -> None:
        """Check every document again if the settings, a lexicon or a baseline has changed."""
        if await self._checks.run(self._projects.refresh):
            for uri in self._open:
                self._check(uri)

    async def watch(self) -> None:
        """Refresh and tidy up for as long as the server runs."""
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            await self.refresh()
            pending = self.protocol._request_futures  # pygls 3.0 keeps one for each notification, for ever
            for key in [key for key, future in pending.items() if future.done()]:
                del pending[key]

    def start(self, work: Coroutine[Any, Any, Any]) -> "asyncio.Task[Any]":
        """Run a coroutine in the background. The loop alone would let go of it."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    @property
    def _root(self) -> Path:
        return Path(self.workspace.root_path or Path.cwd())

    def _check(self, uri: str, **changes: Any) -> None:
        document = self._open[uri]
        document.buffer = replace(document.buffer, **changes)  # a new object, so whatever is under way is now stale
        if not document.checking or document.checking.done():
            document.checking = self.start(self._publish(uri, document))

    async def _publish(self, uri: str, document: _Open) -> None:
        """Check the latest text until it stays the latest. Versions that came and went meanwhile are passed over."""
        while self._open.get(uri) is document:
            buffer = document.buffer
            try:
                document.answers = await self._checks.run(partial(self._answers, uri, buffer, document.answers))
                diagnostics = list(document.answers.diagnostics.values()) if document.answers else []
            except Exception as error:  # whatever it is, the last diagnostics must not stay
                diagnostics = [failure(error)]
            if document.buffer is buffer and self._open.get(uri) is document:
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, buffer.version))
                return

    def _answers(self, uri: str, buffer: Buffer, earlier: Answers | None) -> Answers | None:
        checked = self._projects.check(buffer, earlier.checked if earlier else None)
        edits = (workspace := self.client_capabilities.workspace) and workspace.workspace_edit
        encoding = self.workspace.position_encoding or "utf-16"
        return Answers(uri, checked, encoding, bool(edits and edits.document_changes)) if checked else None

    async def _current(self, uri: str) -> Answers | None:
        """The answers for the text that a request was about, once they are ready. None if it has changed since."""
        if not ((document := self._open.get(uri)) and document.checking):
            return None
        asked = document.buffer
        await self._checks.unless_preparing(document.checking)
        is_ready = document.answers and document.answers.checked.buffer is document.buffer
        return document.answers if is_ready and self._is_current(uri, asked) else None

    def _is_current(self, uri: str, buffer: Buffer) -> bool:
        return uri in self._open and self._open[uri].buffer == buffer

    async def _fixes(self, page: Page, spots: list[Spot]) -> dict[Spot, list[Fix]]:
        try:
            return await self._rewrites.run(lambda: {spot: page.fixes(spot, self._models()) for spot in spots})
        except IdiomsmithError as error:
            self._complain(error)
            return {}

    def _complain(self, error: Exception) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, visible(str(error))))


def serve(projects: Workspace, models: Callable[[], Bundle]) -> int:
    """Answer on standard input and output until the editor leaves. Returns the exit status that the protocol asks."""
    logging.getLogger("idiomsmith").handlers = [Notices()]
    server = Server(projects, models)

    @server.feature(types.INITIALIZED)
    def _initialized(_: types.InitializedParams) -> None:
        server.start(server.watch())

    @server.feature(types.SHUTDOWN)
    def _shutdown(_: None) -> None:
        server.was_shut_down = True

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def _opened(params: types.DidOpenTextDocumentParams) -> None:
        server.opened(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def _changed(params: types.DidChangeTextDocumentParams) -> None:
        server.changed(params.text_document.uri, params.text_document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def _closed(params: types.DidCloseTextDocumentParams) -> None:
        server.closed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def _hover(params: types.HoverParams) -> types.Hover | None:
        return await server.hover(params.text_document.uri, params.position)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def _actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return []
        return await server.actions(params.text_document.uri, params.range)

    @server.command(ALLOW)
    async def _allow(uri: str, idiom: str) -> None:
        await server.allow(uri, idiom)

    server.start_io()
    return 0 if server.was_shut_down else 1

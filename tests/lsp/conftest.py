import asyncio
import re
import sys
from pathlib import Path

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types


async def until(condition):
    async with asyncio.timeout(60):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


class Tab:
    """A document that is open in an editor, which counts in UTF-16."""

    def __init__(self, client, uri, text, language):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.id = types.TextDocumentIdentifier(uri)
        item = types.TextDocumentItem(uri, language, 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        change = types.TextDocumentContentChangeWholeDocument(text)
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    @property
    def published(self):
        return [it for it in self.client.published if it.uri == self.uri]

    async def diagnostics(self):
        await until(lambda: self.published and self.published[-1].version == self.version)
        return self.published[-1].diagnostics

    async def marked(self):
        return [self.text[self.offset(it.range.start) : self.offset(it.range.end)] for it in await self.diagnostics()]

    async def after(self, change):
        """The diagnostics that follow a change to something else than the text."""
        await self.diagnostics()
        count = len(self.published)
        change()
        await until(lambda: len(self.published) > count)
        return [it.message for it in self.published[-1].diagnostics]

    async def hover(self, line, character):
        return await self.client.text_document_hover_async(types.HoverParams(self.id, types.Position(line, character)))

    async def actions(self, at=None):
        at = at or (await self.diagnostics())[0].range.start
        asked = types.CodeActionParams(self.id, types.Range(at, at), types.CodeActionContext([]))
        return {it.title: it for it in await self.client.text_document_code_action_async(asked)}

    def edited(self, action):
        (change,), text = action.edit.document_changes, self.text
        assert change.text_document.version == self.version
        for edit in reversed(change.edits):
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        return text

    def offset(self, position):
        start = [0, *(it.end() for it in re.finditer(r"\r\n?|\n", self.text))][position.line]
        return start + len(self.text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """The folder of the files that watch and hold up the server's networks."""
    return tmp_path_factory.mktemp("rig")


@pytest.fixture(scope="module")
def connect(rig):
    async def start(editor):
        config = pytest_lsp.ClientServerConfig([sys.executable, str(Path(__file__).with_name("rig.py")), str(rig)])
        client = await config.start()
        client.published, client.until = [], until
        client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = client.published.append
        # lsprotocol would read a code action that has a command as a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda it, _: converter.structure(it, types.CodeAction)
        )
        await client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities(editor)))
        return client

    return start


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(connect):
    client = await connect("visual-studio-code")
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(loop_scope="module")
async def tab(client, tmp_path, rig):
    """Opens a document of a new project."""
    opened = []

    def open_(name, text, language="markdown", client=client):
        opened.append(Tab(client, name if ":" in name else (tmp_path / name).as_uri(), text, language))
        return opened[-1]

    (tmp_path / ".git").mkdir()
    yield open_
    for file in rig.iterdir():
        file.unlink()
    for each in opened:
        if each.client is client:
            client.text_document_did_close(types.DidCloseTextDocumentParams(each.id))

"""The language server, as an editor sees it."""

import asyncio

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")
BEANS, BUCKET = "He spilled the beans.", "It kicked the bucket."
REPLACE = 'Replace with "revealed the secret"'


async def test_diagnostics_follow_the_text_and_go_with_it(tab, client):
    page = tab("a.md", f"`{BUCKET}` {BEANS}")
    (diagnostic,) = await page.diagnostics()
    assert (diagnostic.source, diagnostic.message.startswith("spill the beans: ")) == ("idiomsmith", True)
    page.type(BUCKET)
    assert await page.marked() == ["kicked the bucket"]
    assert await page.after(lambda: client.text_document_did_close(types.DidCloseTextDocumentParams(page.id))) == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
async def test_positions_count_utf_16_and_the_protocols_line_ends(tab, end):
    page = tab("a.md", f"A\u2028b\fc{end}{end}😀😀 é He spilled{end}the *beans*. 😀 {BUCKET}")
    assert await page.marked() == [f"spilled{end}the *beans", "kicked the bucket"]
    assert (await page.diagnostics())[0].range.start == types.Position(2, 10)


@pytest.mark.parametrize(
    ("name", "language", "text", "count"),
    [
        ("a.html", "plaintext", f"<pre>{BUCKET}</pre><p>{BEANS}", 1),
        ("a.srt", "srt", f"1\n00:00:01,000 --> 00:00:02,000\n{BEANS}\n", 1),
        ("a.rst", "rst", f"{BEANS}::\n\n    {BUCKET}\n", 1),
        ("untitled:Untitled-2", "restructuredtext", f"{BEANS}\n\n.. {BUCKET}\n", 1),
        ("a.adoc", "asciidoc", f"{BEANS}\n\n// {BUCKET}\n", 1),
        ("a.mdx", "mdx", f"{BEANS}\n\n{{/* {BUCKET} */}}\n", 1),
        ("a.po", "po", f'msgid "{BEANS}"\nmsgstr "{BUCKET}"\n', 1),
        ("COMMIT_EDITMSG", "gitcommit", BEANS, 1),
        ("untitled:Untitled-1", "markdown", f"{BEANS}\n\n    {BUCKET}", 1),
        ("a.py", "python", BEANS, 0),
        ("package.json", "json", f'{{"a": "{BEANS}"}}', 0),
    ],
)
async def test_a_format_is_known_by_name_or_by_language(tab, name, language, text, count):
    assert await tab(name, text, language).marked() == ["spilled the beans"] * count


async def test_a_hover_has_the_meaning_and_an_example(tab, lexicon):
    page = tab("a.md", f"😀 {BEANS}")
    hover = await page.hover(0, 8)
    assert lexicon.get("spill the beans").senses[0].definition in hover.contents.value
    assert "Example: " in hover.contents.value
    assert await page.hover(0, 4) is None


async def test_each_rewrite_is_an_action(tab):
    page = tab("a.md", "# 😀\r\n\r\n😀 He spilled the *beans*.\r\n")
    actions = await page.actions()
    assert page.edited(actions[REPLACE]) == "# 😀\r\n\r\n😀 He revealed the *secret*.\r\n"
    assert len({page.edited(it) for title, it in actions.items() if title.startswith("Replace")}) > 1
    assert [title for title, it in actions.items() if it.is_preferred] == [REPLACE]
    assert await page.actions(types.Position(0, 0)) == {}


async def test_an_action_ignores_the_line(tab):
    page = tab("a.md", f"{BEANS}\n{BUCKET}\n")
    page.type(page.edited((await page.actions())["Ignore idioms in this line"]))
    assert (page.text.count("<!--"), await page.marked()) == (1, ["kicked the bucket"])


async def test_an_action_allows_the_idiom_in_every_document(tab, client, tmp_path):
    page, other = tab("docs/a.md", f"{BEANS} {BUCKET}"), tab("b.md", BEANS)
    command = (await page.actions())['Allow "spill the beans" in this project'].command
    asked = types.ExecuteCommandParams(command.command, command.arguments)
    assert await other.after(lambda: client.workspace_execute_command(asked)) == []
    assert (tmp_path / "idiomsmith.toml").read_text() == 'allow = ["spill the beans"]\n'
    assert (await page.hover(0, 5), await page.marked()) == (None, ["kicked the bucket"])


async def test_it_follows_settings_lexicons_and_the_baseline(tab, client, tmp_path, stub_cli):
    def save(name, text):
        def write():
            (tmp_path / "draft").write_text(text)
            (tmp_path / "draft").replace(tmp_path / name)

        return write

    entry = '[[idiom]]\nheadword = "feed the zebra"\n[[idiom.sense]]\ndefinition = "{}"\nsubstitutes = ["go"]'
    save("own.toml", entry.format("one"))()
    save("a.md", BEANS)()
    page = tab("a.md", f"{BEANS}\n\nNow feed the zebra.")
    (failure,) = await page.after(save("idiomsmith.toml", "alow = []"))
    assert "did you mean 'allow'" in failure
    settings = 'lexicons = ["own.toml"]\nbaseline = "old.json"\nallow = ["kick the buckit"]'
    save("old.json", '{"format": 1, "files": {}}')()
    assert len(await page.after(save("idiomsmith.toml", settings))) == 2
    assert "the nearest is 'kick the bucket'" in client.messages[-1].message
    (left,) = await page.after(lambda: stub_cli("check", tmp_path, "--update-baseline"))
    assert left.startswith("feed the zebra: one")
    assert await page.after(save("own.toml", entry.format("two"))) == ['feed the zebra: two; try "go"']
    assert await page.after(save("idiomsmith.toml", 'exclude = ["a.md"]')) == []


async def test_only_changed_paragraphs_are_judged_again(tab, rig):
    page = tab("a.md", f"{BEANS}\n\n{BUCKET}")
    await page.diagnostics()
    (rig / "judged").unlink()
    page.type(f"A new start.\n\n{BUCKET} Alas.\n\nHe spilled\nthe beans.")
    assert await page.marked() == ["kicked the bucket", "spilled\nthe beans"]
    assert (rig / "judged").read_text() == "kicked the bucket\n"


async def test_stale_results_are_never_sent(tab, rig, client):
    (rig / "detector").touch()
    page = tab("a.md", BEANS)
    await client.until((rig / "judged").exists)
    hover = asyncio.ensure_future(page.hover(0, 5))
    await asyncio.sleep(0)
    page.type("We threw in the towel.")
    page.type(BUCKET)
    await client.workspace_execute_command_async(
        types.ExecuteCommandParams("idiomsmith.allow", ["file:///unopened", "x"])
    )  # an answer shows that the changes have arrived
    (rig / "detector").unlink()
    assert await page.marked() == ["kicked the bucket"]
    assert [it.version for it in page.published] == [3]
    assert "towel" not in (rig / "judged").read_text()
    assert await hover is None


async def test_the_first_download_shows_progress_and_requests_are_answered(tab, rig, client):
    client.progress_reports.clear()
    (rig / "detector").write_text("Downloading 9 MB")
    page = tab("a.md", BEANS)
    assert (await page.hover(0, 5), await page.actions(types.Position(0, 5))) == (None, {})
    (reports,) = await client.until(lambda: [it for it in client.progress_reports.values() if len(it) > 1])
    assert reports[1].message == "Downloading 9 MB"
    (rig / "detector").unlink()
    assert await page.marked() == ["spilled the beans"]
    assert [reports[0].kind, reports[-1].kind] == ["begin", "end"]


async def test_diagnostics_go_on_while_the_rewriting_model_comes(tab, rig, client):
    client.progress_reports.clear()
    (rig / "generator").write_text("Downloading 900 MB")
    page = tab("a.md", BEANS)
    assert [title.split()[0] for title in await page.actions()] == ["Ignore", "Allow"]
    page.type(f"{BEANS} {BUCKET}")
    assert len(await page.marked()) == 2
    (rig / "generator").unlink()
    await client.until(lambda: [it for it in client.progress_reports.values() if it and it[-1].kind == "end"])
    assert REPLACE in await page.actions()


async def test_a_failed_download_is_told_and_tried_again(tab, rig, client):
    (rig / "detector").write_text("fail")
    page = tab("a.md", BEANS)
    assert [it.message for it in await page.diagnostics()] == ["Not checked: could not download it"]
    (rig / "detector").rename(rig / "generator")
    page.type(f"{BEANS} ")
    assert (len(await page.actions()), client.messages[-1].message) == (2, "could not download it")


async def test_an_old_editor_is_served_and_can_leave_during_a_download(tab, connect, rig):
    old = await connect("neovim@v0.6.1")
    page = tab("a.md", BEANS, client=old)
    assert (await page.actions())[REPLACE].edit.changes[page.uri][0].new_text == "revealed the secret"
    (rig / "detector").write_text("Downloading 9 MB")
    page.type(BUCKET)
    await old.until(lambda: old.messages or old.progress_reports)
    await asyncio.wait_for(old.shutdown_session(), 30)
    await old.stop()
    assert old._server.returncode == 0

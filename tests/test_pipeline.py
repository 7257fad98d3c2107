"""Every door gives the same answer, since all of them lead to one pipeline."""

import inspect
import json
from dataclasses import fields

import pyarrow
import pytest
import stubs
from fastapi.testclient import TestClient

import idiomsmith
from idiomsmith import Idiomsmith, InputError
from idiomsmith.distributed import VerbMapper
from idiomsmith.settings import Settings
from idiomsmith.verbs.options import VERBS
from idiomsmith.web.app import create_app

PAGE = "He spilled the *beans*.\n\n```\nkick the bucket ___ [[x]]\n```\n\nWe [[gave up]], and so we ___.\n"


@pytest.fixture(scope="module")
def client(smith):
    with TestClient(create_app(smith, settings=Settings(allow=("hit the roof",))), "http://127.0.0.1") as client:
        yield client


@pytest.mark.parametrize("verb", VERBS)
def test_every_door_reads_a_document_alike_and_leaves_its_code(verb, smith, stub_cli, client, tmp_path):
    (tmp_path / "page.md").write_text(PAGE)
    result = getattr(smith, verb)(PAGE, syntax="markdown")
    places = getattr(result, "idioms", None) or result.edits
    assert places
    assert not any(PAGE.index("```") <= it.start < PAGE.rindex("```") for it in places)
    mapper = VerbMapper(verb, into="new", json=True, syntax="markdown", networks=stubs.NETWORKS)
    assert (
        json.loads(json.dumps(result.to_dict()))
        == json.loads(stub_cli(verb, "--json", "--file", tmp_path / "page.md").out)
        == client.post(f"/v1/{verb}", json={"text": PAGE, "syntax": "markdown"}).json()
        == json.loads(mapper(pyarrow.table({"text": [PAGE]}))["new"][0].as_py())
    )


def test_a_bare_string_has_no_markup(smith, stub_cli):
    text = "    Do not `kick the bucket`. <!-- idiomsmith: ignore -->"
    assert [idiom.text for idiom in smith.find(text).idioms] == ["kick the bucket"]
    assert stub_cli("find", text).out.startswith("kick the bucket")


def test_ray_and_a_column_both_leave_addresses_alone(stub_cli):
    text = "See https://example.org/spill-the-beans now"
    assert stub_cli("simplify", "--column", "a", stdin=f"a\n{text}".encode()).out.endswith(f"{text},{text}")
    mapper = VerbMapper("simplify", networks=stubs.NETWORKS)
    assert mapper(pyarrow.table({"text": [text]}))["text_simplify"].to_pylist() == [text]


def test_settings_reach_the_server_ray_and_find(client, stub_cli, tmp_path):
    text, config = "She hit the roof.", tmp_path / "idiomsmith.toml"
    config.write_text('allow = ["hit the roof"]')
    (tmp_path / "a.txt").write_text(text)
    assert client.post("/v1/simplify", json={"text": text}).json()["output"] == text
    assert stub_cli("find", "--file", tmp_path / "a.txt").out == ""
    mapper = VerbMapper("simplify", config=config, networks=stubs.NETWORKS)
    assert mapper(pyarrow.table({"text": [text]}))["text_simplify"].to_pylist() == [text]


def test_a_mark_in_one_paragraph_spares_the_others(smith):
    output = smith.metaphor("Snow covered the town.\n\nRain [[hit]] the roof.", syntax="text", always=True).output
    assert output.startswith("Snow covered the town.\n\nRain ")
    assert "[[" not in output


def test_top_keeps_the_likeliest_idioms_in_order(smith, stub_cli):
    text = "He literally hit the roof.\n\nShe spilled the beans.\n\nThey bit the bullet."
    assert [it.text for it in smith.find(text, all=True, top=2).idioms] == ["spilled the beans", "bit the bullet"]
    assert len(stub_cli("find", "--top", 1, text).out.splitlines()) == 1


@pytest.mark.parametrize("verb", VERBS)
def test_an_option_is_a_keyword_a_flag_and_a_field(verb, smith, stub_cli, client):
    names = [option.name for option in fields(VERBS[verb])]
    assert list(inspect.signature(getattr(idiomsmith, verb)).parameters) == ["text", *names]
    assert list(inspect.signature(getattr(smith, verb)).parameters) == ["text", *names]
    shown = stub_cli(verb, "--help").out
    assert all(f"--{name.replace('_', '-')} " in shown for name in names)
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    assert list(schemas[verb.title()]["properties"]) == ["text", *names]


@pytest.mark.parametrize("options", [{"top": 1.5}, {"top": None}, {"syntax": "latex"}, {"level": ["all"]}])
def test_a_bad_option_is_refused_before_any_text_is_read(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Idiomsmith(networks=stubs.NETWORKS).batch("simplify", [], **options)


def test_the_command_gives_typer_its_arguments_so_that_nothing_expands_them(monkeypatch):
    from idiomsmith.cli import main

    received = []
    monkeypatch.setattr(main, "application", lambda first: lambda arguments, **_: received.append(arguments))
    monkeypatch.setattr("sys.argv", ["idiomsmith", "find", "%PATH% $$"])
    assert (main.main(), received) == (0, [["find", "%PATH% $$"]])

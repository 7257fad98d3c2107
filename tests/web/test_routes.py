import base64
import json
import logging
import re

import pytest
from web import rig

from idiomsmith.api import VERBS
from idiomsmith.cli.flags import given
from idiomsmith.web import schemas
from idiomsmith.web.limits import Limits

JSON = {"Content-Type": "application/json"}
TEXTS = {
    "find": "🎉 She threw in the towel.",
    "explain": "break the ice",
    "simplify": "It was a top-notch meal.",
    "idiomize": "She [[gave up]].",
    "fill": "It was ___.",
    "metaphor": "The wind blew.",
}


def test_every_verb_has_a_route():
    assert tuple(schemas.VERBS) == VERBS


@pytest.mark.parametrize(
    ("verb", "options"),
    [(verb, {}) for verb in TEXTS] + [("simplify", {"top": 1}), ("simplify", {"gloss": True, "level": None})],
)
def test_a_route_returns_the_verbs_result(client, verb, options):
    answer = client.post(f"/v1/{verb}", json={"text": TEXTS[verb], **options}).json()
    assert answer.get("idioms") or answer["edits"]
    assert answer == json.loads(json.dumps(getattr(rig.Smith(), verb)(TEXTS[verb], **given(options)).to_dict()))


@pytest.mark.parametrize("path", [f"/{side}/{verb}" for side in ("v1", "page") for verb in TEXTS])
def test_a_lone_surrogate_does_no_harm(client, path):
    text = "\ud83d " + TEXTS[path.rpartition("/")[2]] + " \udc00"
    response = client.post(path, content=json.dumps({"text": text}), headers=JSON)
    assert response.status_code == 200
    assert "\\ud83d " in response.text if "v1" in path else "detail" not in response.json()


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("find", b"", "not a JSON object"),
        ("find", b'{"text": ', "not a JSON object"),
        ("find", b'["text"]', "not a JSON object"),
        ("find", b'{"text": "\xff"}', "UTF-8"),
        pytest.param("find", b"[" * 100_000, "not a JSON object", id="nesting"),
        ("find", b"{}", "'text': field required"),
        ("find", b'{"text": 1}', "valid string"),
        ("find", b'{"text": "", "colour": 1}', "no such field"),
        ("find", b'{"text": "", "\\ud800": 1}', "JSON object|no such field"),
        ("find", b'{"text": "", "level": "\\ud800"}', "'level'"),
        ("find", b'{"text": "", "min_score": NaN}', "'min_score'"),
        ("simplify", b'{"text": "", "top": 51}', "50"),
        ("fill", b'{"text": "No blank."}', "no blank"),
        ("idiomize", b'{"text": "Half [[a mark"}', "stray"),
        ("lexicon", b'{"text": "\\ud800"}', "'text'"),
    ],
)
def test_bad_input_gets_one_line(client, path, body, cause):
    response = client.post(f"/v1/{path}", content=body, headers=JSON)
    assert response.status_code == 422
    assert re.search(cause, response.json()["detail"])


def test_a_form_is_refused(client):
    response = client.post("/v1/find", data={"text": "x"})
    assert (response.status_code, "Content-Type" in response.json()["detail"]) == (415, True)


def test_limits_on_size(client):
    limits = Limits()
    longest = json.dumps({"text": "🎉" * limits.characters})
    assert client.post("/v1/find", content=longest, headers=JSON).status_code == 200
    refusals = [
        client.post("/v1/find", json={"text": "a" * (limits.characters + 1)}),
        client.post("/v1/fill", json={"text": "___ " * (limits.places + 1)}),
        client.post("/v1/idiomize", json={"text": "She went home. " * (limits.places + 1)}),
        client.post("/v1/find", content=b" " * (limits.body_bytes + 1), headers=JSON),
        client.post("/v1/find", content=(b" " * 100_000 for _ in range(30)), headers=JSON),
    ]
    assert refusals[-1].request.headers["Transfer-Encoding"] == "chunked"
    for response in refusals:
        assert (response.status_code, "in parts" in response.json()["detail"]) == (413, True)


def test_text_is_never_logged(client, caplog, capfd, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(logging.getLogger("idiomsmith"), "propagate", True)
    odd_file = "Café au lait <!-- idiomsmith: SECRET -->".encode("cp1252")
    responses = [
        client.post("/v1/find", json={"text": "SECRET: explode and break the ice"}),
        client.post("/v1/find", json={"text": ["SECRET"]}),
        client.post("/v1/find?text=SECRET", json={"text": "SECRET"}),
        client.get("/SECRET"),
        client.post("/page/file/open", json={"name": "SECRET.md", "data": base64.b64encode(odd_file).decode()}),
    ]
    assert [response.status_code for response in responses] == [500, 422, 200, 404, 200]
    logged = [record.getMessage() for record in caplog.records if not record.name.startswith("http")]
    assert any("RuntimeError at rig.py" in line for line in logged)
    assert not any(record.exc_info for record in caplog.records)
    assert "SECRET" not in "".join([*logged, *capfd.readouterr(), responses[0].text, responses[1].text])


@pytest.mark.parametrize("path", ["/", "/docs", "/static/page.js", "/health", "/nowhere"])
def test_the_policy_is_strict(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert not re.search(r"unsafe|\*|https?:", policy)


def test_openapi_lists_the_public_routes(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/health", "/v1/lexicon", *(f"/v1/{verb}" for verb in VERBS)}


@pytest.mark.parametrize(
    ("query", "idioms"),
    [
        ("tow", ["throw in the towel"]),
        ("Threw in the towel", ["throw in the towel"]),
        ("eas", ["a piece of cake", "break the ice"]),
        ("barking up", ["bark up the wrong tree"]),
        ("wrong trees", ["bark up the wrong tree"]),
        ("gave up", ["throw in the towel"]),
        ("annoy", []),
        ("piss", ["piss off"]),
        (" ? ", []),
    ],
)
def test_lexicon_search(client, query, idioms):
    answer = client.post("/v1/lexicon", json={"text": query}).json()
    assert sorted(entry["idiom"] for entry in answer["entries"]) == idioms


@pytest.mark.parametrize("query", ["asdfghjk", "12345", "?", "qwrt zxcv"])
def test_a_look_up_of_nonsense_finds_nothing(client, query):
    assert client.post("/page/lookup", json={"text": query}).json() == []


def test_a_look_up_goes_by_meaning_as_well_as_by_word(client):
    words, meaning = client.post("/page/lookup", json={"text": "tree"}).json()
    assert [entry["idiom"] for entry in words["entries"]] == ["bark up the wrong tree"]
    assert (meaning["title"], words["entries"][0] in meaning["entries"]) == ("With this meaning", False)

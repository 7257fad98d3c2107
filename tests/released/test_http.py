"""Every route and field of release 0.1's HTTP API."""

import json

import pytest
from fastapi.testclient import TestClient

from idiomsmith.web.app import create_app

BEANS = "He literally spilled the beans."
REWRITING = {"top": 2, "min_score": 0.0, "always": True}
BODIES = {
    "find": {"text": BEANS, "all": True, "level": "opaque", "min_score": 0.1},
    "explain": {"text": "very rarely", "meaning": True, "all": True, "level": "opaque", "top": 2, "min_score": 0.1},
    "simplify": {"text": BEANS, "level": "all", "gloss": False, **REWRITING},
    "idiomize": {"text": "He visits [[very rarely]].", **REWRITING},
    "fill": {"text": "I was so tired that I ___.", **REWRITING},
    "metaphor": {"text": "Snow <V>covered</V> the town.", **REWRITING},
}


@pytest.fixture(scope="module")
def client(smith):
    with TestClient(create_app(smith), base_url="http://127.0.0.1:8765") as client:
        yield client


def answer(smith, verb, **fields):
    return json.loads(json.dumps(getattr(smith, verb)(**fields).to_dict()))


@pytest.mark.parametrize("verb", BODIES)
def test_a_verb_takes_its_fields_and_null_for_a_default(client, smith, verb):
    body = BODIES[verb]
    found = client.post(f"/v1/{verb}", json=body).json()
    assert found == answer(smith, verb, **body)
    assert any(found.get(key) for key in ("idioms", "suggestions", "edits"))
    nulls = dict.fromkeys(body) | {"text": body["text"]}
    assert client.post(f"/v1/{verb}", json=nulls).json() == answer(smith, verb, text=body["text"])


def test_gloss(client):
    output = client.post("/v1/simplify", json={"text": "He spilled the beans.", "gloss": True}).json()["output"]
    assert output.startswith("He spilled the beans (")


def test_the_lexicon(client):
    found = client.post("/v1/lexicon", json={"text": "cake", "top": 2}).json()
    assert found["total"] > len(found["entries"]) == 2
    assert found["entries"][0].keys() >= {"idiom", "level", "senses"}
    assert found["entries"][0]["senses"][0].keys() >= {"definition", "register", "substitutes", "example"}


def test_health_and_the_pages(client):
    assert client.get("/health").json().items() >= {"status": "ok", "waiting": 0}.items()
    assert "version" in client.get("/health").json()
    assert [client.get(path).headers["content-type"].split(";")[0] for path in ("/", "/docs")] == ["text/html"] * 2


def test_openapi_lists_the_fields_by_verb(client):
    spec = client.get("/openapi.json").json()
    for verb, body in BODIES.items():
        reference = spec["paths"][f"/v1/{verb}"]["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        assert spec["components"]["schemas"][reference.rpartition("/")[2]]["properties"].keys() >= body.keys()


@pytest.mark.parametrize(
    ("status", "request_"),
    [
        (413, {"json": {"text": "a" * 100_001}}),
        (415, {"content": '{"text": "a"}'}),
        (422, {"json": {"text": "a", "top": 51}}),
    ],
)
def test_a_refusal_has_a_detail(client, status, request_):
    response = client.post("/v1/simplify", **request_)
    assert (response.status_code, type(response.json()["detail"])) == (status, str)

"""`check --summary` and `--format sarif`."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

PAGE = '😀 He spilled the *beans*.\r\n\r\nShe kicked\r\nthe bucket. "We spilled the beans."\r\n'


@pytest.fixture
def log(cli, save):
    save("my docs/é.md", PAGE)
    save("broken.md", b"%PDF-")
    ran = cli("check", "--format", "sarif")
    assert ran.status == 2
    return json.loads(ran.out)


def offsets(region):
    lines = PAGE.splitlines(keepends=True)
    return [len("".join(lines[: region[f"{it}Line"] - 1])) + region[f"{it}Column"] - 1 for it in ("start", "end")]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="needs the schema's path, as .ci/run gives it")
def test_sarif_fits_its_schema(log, cli, save):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    empty = json.loads(cli("check", save("plain.md", "Hello.").resolve(), "--format", "sarif").out)
    for each in (log, empty):
        jsonschema.validate(each, schema, format_checker=jsonschema.FormatChecker())
    log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"] = []
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log, schema)


def test_sarif_has_places_rules_and_failures(log):
    (run,) = log["runs"]
    places = [it["locations"][0]["physicalLocation"] for it in run["results"]]
    assert {it["artifactLocation"]["uri"] for it in places} == {"my%20docs/%C3%A9.md"}
    found = [PAGE[slice(*offsets(it["region"]))] for it in places]
    assert found == ["spilled the *beans", "kicked\r\nthe bucket", "spilled the beans"]
    assert [it["id"] for it in run["tool"]["driver"]["rules"]] == ["kick-the-bucket", "spill-the-beans"]
    assert len({str(it["partialFingerprints"]) for it in run["results"]}) == 3
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "broken.md" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_sarifs_first_fixes_give_what_fix_writes(log, cli):
    results, text = log["runs"][0]["results"], PAGE
    assert [len(it.get("fixes", ())) > 1 for it in results] == [True, True, False]
    for result in reversed(results[:2]):
        for change in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
            start, end = offsets(change["deletedRegion"])
            text = text[:start] + change["insertedContent"]["text"] + text[end:]
    assert "fixes" not in cli("check", "--format", "sarif", "--no-fixes").out
    cli("fix", "--write")
    assert Path("my docs/é.md").read_bytes().decode() == text != PAGE


def test_the_summary_puts_the_largest_first(cli, save):
    save("a.md", "It kicked the bucket.")
    save("b.md", "He spilled the beans. " * 3)
    ran = cli("check", "--summary")
    by_idiom = "By idiom:\n  3  75%  spill the beans\n  1  25%  kick the bucket\n"
    assert (ran.status, ran.out) == (1, f"{by_idiom}By file:\n  3  75%  b.md\n  1  25%  a.md\n")
    assert json.loads(cli("check", "--summary", "--json").out) == {
        "findings": 4,
        "by_idiom": {"spill the beans": 3, "kick the bucket": 1},
        "by_file": {"b.md": 3, "a.md": 1},
    }

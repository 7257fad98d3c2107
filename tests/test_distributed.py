import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pyarrow
import pytest
import stubs
from pyarrow import parquet

from idiomsmith import Idiomsmith, InputError
from idiomsmith.distributed import VerbMapper, map_verb
from idiomsmith.files import cache_folder
from idiomsmith.tables.lines import LONGEST_LINE

Stubbed = partial(VerbMapper, networks=stubs.NETWORKS)


def rows(mapper, texts):
    return [tuple(row.values())[1:] for row in mapper(pyarrow.table({"text": texts})).to_pylist()]


def test_other_columns_stay_and_the_new_ones_are_typed():
    table = pyarrow.table({"id": [2**60 + 1, None], "en": ["He spilled the beans.", None]})
    done = Stubbed("simplify", "en", into="plain")(table)
    assert done.select(["id", "en"]) == table
    assert done["plain"].to_pylist() == ["He revealed the secret.", None]
    assert done["plain_error"] == pyarrow.chunked_array([[None, None]], pyarrow.string())
    assert Stubbed("simplify", "en", into="plain")(table.slice(0, 0)).schema == done.schema


def test_findings_are_json():
    ((cell, _),) = rows(Stubbed("find", all=True), ["He literally spilled the beans."])
    assert [(idiom["text"], idiom["figurative"]) for idiom in json.loads(cell)["idioms"]] == [
        ("spilled the beans", False)
    ]


def test_values_that_are_not_text():
    mapper = Stubbed("simplify")
    assert rows(mapper, [0]) == [(None, "the text is of type int64; read the column as strings")]
    assert rows(mapper, [b"caf\xe9", "café".encode()]) == [
        (None, "the text is not UTF-8; convert it first"),
        ("café", None),
    ]
    assert "over the limit" in rows(mapper, ["a" * (LONGEST_LINE + 1)])[0][1]


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ({"text": ["a"]}, 'batch_format="pyarrow"'),
        (pyarrow.table({"en": ["a"]}), "no column 'text'; choose from en"),
        (pyarrow.table({"text": ["a"], "text_find_error": ["b"]}), "'text_find_error' already"),
    ],
)
def test_a_batch_that_cannot_be_used(batch, message):
    with pytest.raises(InputError, match=message):
        Stubbed("find")(batch)


@pytest.mark.parametrize(
    ("verb", "settings", "message"),
    [("shout", {}, "unknown verb"), ("simplify", {"top": 0}, "top is 0"), ("find", {"threads": 0}, "threads is 0")],
)
def test_mistakes_are_refused_before_ray_is_used(verb, settings, message):
    with pytest.raises(InputError, match=message):
        map_verb(None, verb, **settings)


def test_a_bad_thread_limit_is_no_fault_of_the_rows(monkeypatch):
    monkeypatch.setenv("IDIOMSMITH_THREADS", "many")
    with pytest.raises(InputError, match="IDIOMSMITH_THREADS"):
        VerbMapper("find")


def test_the_missing_extra_is_named():
    program = "import sys; sys.modules['pyarrow'] = None; import idiomsmith.distributed"
    assert (
        'pip install ".[ray]"' in subprocess.run([sys.executable, "-c", program], capture_output=True).stderr.decode()
    )


def offline_environment(home):
    """Ray on loopback only. Even with its statistics off, it asks three clouds' metadata servers where it is running,
    unless it finds this file (`get_cluster_config_to_report` in its `usage_lib`)."""
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "IDIOMSMITH_"))}
    return inherited | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too: take loopback, and look for no route to 8.8.8.8
        "RAY_worker_niceness": "0",  # or the workers starve on a busy machine
        "HF_HUB_OFFLINE": "1",
        "ORT_DISABLE_TELEMETRY": "1",
        "IDIOMSMITH_CACHE": str(cache_folder()),
    }


def alone(smith, text):
    try:
        return None if text is None else json.loads(json.dumps(smith.metaphor(text, top=2).to_dict())), None
    except InputError as error:
        return None, str(error)


@pytest.mark.shipped
def test_two_workers_give_the_rows_of_one_process(tmp_path):
    good = ["The sun [[shone]] on us.", "Zoë <V>ran</V> home.", "The wind ___ all night.", "Prices [[rose]] fast."]
    bad = "A [[stray mark."
    texts = [text for one in good for text in (bad, one, None, "")] + [bad] * 4 + [None] * 4
    smith = Idiomsmith()
    expected = [(number, text, *alone(smith, text)) for number, text in enumerate(texts)]
    assert sum(error is not None for *_, error in expected) == 8
    assert any(result and result["edits"] for *_, result, _ in expected)

    source, target = tmp_path / "in.parquet", tmp_path / "out.parquet"
    parquet.write_table(pyarrow.table({"id": range(len(texts)), "text": texts}), source)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:  # a socket's path has a limit
        command = [sys.executable, Path(__file__).with_name("ray_job.py"), source, target, short]
        ran = subprocess.run(command, env=offline_environment(tmp_path), capture_output=True, text=True, timeout=600)
    assert ran.returncode == 0, ran.stderr

    done = parquet.read_table(target).to_pylist()
    found = [
        (it["id"], it["text"], json.loads(it["text_metaphor"] or "null"), it["text_metaphor_error"]) for it in done
    ]
    assert found == expected
    traces = [row["trace"] for row in done]
    assert len({trace["pid"] for trace in traces}) == 2
    assert max(trace["call"] for trace in traces) >= 3
    loads = [trace["loads"].split() for trace in traces]
    assert any(loads) and all(len(set(names)) == len(names) for names in loads)
    assert {trace["threads"] for trace in traces} == {1}

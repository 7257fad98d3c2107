import json
import subprocess
import sys
import unicodedata

import pytest

from idiomsmith.lab.metrics.table import STRING_METRICS

SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: (text + "\n \n").encode(),
    "other separators": lambda text: (
        text.replace(" ", "\u2028", 1).replace(" ", "\f", 1).replace(" ", "\r", 1).encode()
    ),
}


def test_json_maps_each_metric_to_its_score_and_signature(evaluate, no_wordnet):
    ran = evaluate("--json")
    found = json.loads(ran.out)
    assert list(found) == [name for name in STRING_METRICS if name != "meteor"]
    assert all(list(entry) == ["score", "signature"] for entry in found.values())
    assert found["accuracy"]["score"] == found["left-unchanged"]["score"] == pytest.approx(100 / 3)
    assert ran.err.startswith("warning: meteor is left out: WordNet is not installed")


def test_a_named_metric_that_cannot_be_computed_fails(evaluate, no_wordnet):
    ran = evaluate("--metrics", "bleu,meteor")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert "wordnet-base" in ran.err


def test_metric_names_are_forgiving_but_never_guessed(evaluate):
    assert list(json.loads(evaluate("--metrics", "BLEU-4, ROUGE-L", "--json").out)) == ["bleu4", "rougeL"]
    assert evaluate("--metrics", "sari").err.endswith("from sari-original, sari-huggingface, sari-easse\n")
    assert evaluate("--metrics", ",").status == 2


def test_a_second_output_is_tested_against_the_first(evaluate, files):
    arguments = "--metrics", "accuracy", "--output", files["reference"], "--resamples", 100
    ran = evaluate(*arguments, "--json")
    found = json.loads(ran.out)["accuracy"]
    (other,) = found["compared"]
    assert (other["output"], other["score"]) == (str(files["reference"]), 100)
    assert other["difference"] == pytest.approx(200 / 3)
    assert 0 < other["p_value"] < 1
    assert "bs:100|seed:0" in found["signature"]
    assert "under 30 lines" in ran.err
    assert "+66.67 [" in evaluate(*arguments).out


@pytest.mark.parametrize("how", SAVED)
def test_files_are_read_however_they_were_saved(evaluate, files, how):
    expected = evaluate("--metrics", "bleu")
    files["output"].write_bytes(SAVED[how](files["output"].read_text("utf-8")))
    assert evaluate("--metrics", "bleu").out == expected.out != ""


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("output", "a\nb\n", "output has 2 lines but"),
        ("output", "", "output has 0 lines but"),
        ("reference", "a\nb\nc\nd\n", "reference has 4 lines but"),
        ("source", "a\nb\n", "source has 2;"),
        ("source", "\n", "is empty"),
        ("reference", "a\n\nc\n", "line 2 of"),
        ("output", "%PDF-1.7", "a PDF file"),
    ],
)
def test_files_that_do_not_line_up_are_refused(evaluate, files, name, text, message):
    files[name].write_text(text)
    ran = evaluate()
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_a_blank_output_counts_but_a_line_blank_everywhere_does_not(evaluate, files, lines):
    lines = lines | {"output": [*lines["reference"][:2], ""]}
    for name, rows in lines.items():
        files[name].write_text("\n" + "\n".join(rows) + "\n", "utf-8")
    ran = evaluate("--metrics", "accuracy")
    assert "66.67" in ran.out
    assert "blank on line 4;" in ran.err


def test_a_reference_may_skip_a_line_that_another_covers(evaluate, files, lines):
    files["second"].write_text("\n\n" + lines["output"][2])
    ran = evaluate("--metrics", "accuracy", "--reference", files["second"])
    assert "66.67  nrefs:var" in ran.out


@pytest.mark.parametrize("reference", ["I do n't know , Ana .\n", "I don’t know, Ana.\n"])
def test_another_tokenisation_or_quote_is_noticed_and_can_be_undone(evaluate, files, reference):
    files["output"].write_text("I don't know, Ana.\n" * 3)
    files["reference"].write_text(reference * 3, "utf-8")
    assert "add --detokenise" in evaluate("--metrics", "bleu").err
    assert "100.00  nrefs:1|detok:yes" in evaluate("--metrics", "bleu", "--detokenise").out


def test_a_missing_extra_prints_its_install_command(evaluate, monkeypatch):
    monkeypatch.setattr("idiomsmith.cli.extras.find_spec", lambda name: None)
    assert 'pip install ".[train]"' in evaluate().err


def test_string_metrics_do_not_import_torch():
    modules = sorted({f"idiomsmith.lab.metrics.{path.split('.')[0]}" for path in STRING_METRICS.values()})
    code = f"import sys, idiomsmith.lab.metrics.rendering, {', '.join(modules)}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

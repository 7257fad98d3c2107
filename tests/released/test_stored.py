"""What users stored with release 0.1 opens whole. `values.json` holds what that release computed from the files."""

import base64
import csv
import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import stubs

from idiomsmith import Idiomsmith
from idiomsmith.editor import Editor
from idiomsmith.lab.recipe import read_recipe
from idiomsmith.lab.training.run import train
from idiomsmith.models import prompts
from idiomsmith.models.readings import About
from idiomsmith.settings import Settings
from idiomsmith.text.context import Context

pytestmark = pytest.mark.usefixtures("stored")
MODELS = ["models/generator", "models/detector", "models/retriever"]
CONTEXT = Context("Omar ", "hit the roof", " when the bill came.")


def read(path):
    return json.loads(Path(path).read_bytes())


def as_released(name):
    """Other processors round int8 products otherwise."""
    return pytest.approx(read("values.json")[name], abs=0.02)


def within(part, whole):
    """Whether `whole` has every value of `part`. It may have further keys."""
    if isinstance(part, dict):
        return all(within(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return all(within(*both) for both in zip(part, whole, strict=True))
    return part == whole


def test_a_generator_with_guides():
    generator, prompt = Idiomsmith(MODELS).resources.models.generator("fill"), prompts.fill(CONTEXT)
    phrases, headwords = (list(read("values.json")[name]) for name in ("scores", "guide"))
    logits = generator.guide("fill", [[headword] for headword in headwords]).logits(generator.state(prompt))
    assert dict(zip(phrases, generator.score(prompt, phrases), strict=True)) == as_released("scores")
    assert dict(zip(headwords, logits, strict=True)) == pytest.approx(read("values.json")["guide"], abs=0.5)
    assert list(generator.guide("metaphor", [["sing"], ["devour"], ["drown"]]).known) == [1, 2]


def test_a_detector():
    smith = Idiomsmith(MODELS)
    assert smith.resources.models.detector().judge(CONTEXT, About("to get very angry")).log_odds == as_released(
        "log_odds"
    )
    assert smith.find(CONTEXT.text, all=True).idioms[0].score == as_released("find")


def test_a_retriever_whose_prototypes_reach_their_senses():
    smith, notes = Idiomsmith(MODELS), read("models/retriever/retriever.json")
    retriever = smith.resources.models.retriever()
    assert list(retriever.phrase_vector(CONTEXT)) == as_released("vector")
    assert {name: retriever.prototypes.uses(smith.lexicon.get(name).names) for name in notes["usage"]} == notes["usage"]
    assert (len(notes["plain"]), len(notes["figurative"])) == (5, 1)
    for side in ("plain", "figurative"):
        for headword, by_definition in notes[side].items():
            vectors = [retriever.prototypes.vector(side, sense.ids) for sense in smith.lexicon.get(headword).senses]
            found = [list(vector) for vector in vectors if vector is not None]
            assert found == [list(np.frombuffer(base64.b64decode(it), "<f2")) for it in by_definition.values()]


def test_the_model_folders_serve_the_rewriting_verbs_and_stay_as_they_are(stored):
    before = {path: path.read_bytes() for path in (stored / "models").rglob("*") if path.is_file()}
    smith = Idiomsmith(MODELS)
    asked = {
        "simplify": ("Omar threw in the towel.", "threw in the towel"),
        "fill": ("Omar ___ when the bill came.", "___"),
        "metaphor": ("Omar [[read]] the novel.", "[[read]]"),
    }
    for verb, (text, old) in asked.items():
        edit = getattr(smith, verb)(text, always=True).edits[-1]
        assert edit.old == old and edit.new not in old
    assert {path: path.read_bytes() for path in (stored / "models").rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("name", ["recipe.toml", "sentence.toml"])
def test_a_recipe(name):
    written = tomllib.loads(Path(name).read_text("utf-8"))
    loaded = json.loads(json.dumps(read_recipe(Path(name)).model_dump(), default=Path.as_posix))
    assert within(written, loaded)


def test_a_checkpoint_resumes_in_its_second_epoch():
    expected, data_hash, steps = read("values.json")["losses"], read("run/run.json")["data_sha256"], []
    model = train(read_recipe(Path("recipe.toml")), Path("data"), Path("run"), "cpu", lambda *step: steps.append(step))
    run = read("run/run.json")
    assert len(steps) == len(expected) - 8 > 0
    assert (run["losses"], run["data_sha256"]) == (pytest.approx(expected, abs=1e-3), data_hash)
    assert Idiomsmith(model).fill("Omar ___ when the bill came.", always=True).edits[-1].old == "___"


def test_pairs_give_the_examples_that_a_checkpoint_was_made_with():
    train(read_recipe(Path("sentence.toml")), Path("data"), Path("sentence"), "cpu")
    assert read("sentence/run.json")["data_sha256"] == read("values.json")["sentence_data_sha256"]


def test_a_lexicon():
    smith = Idiomsmith(lexicon="lexicon.toml", networks=stubs.NETWORKS)
    entry = smith.lexicon.get("polish someone's penguin")
    assert entry.patterns == ("polish someone's ~penguin", "buff/shine someone's (old) ~penguin")
    assert (entry.role, entry.level, entry.frequency) == ("verb", "everyday", "rare")
    assert entry.literal == ("The sculptor [polished Ana's penguin].",)
    assert [(it.definition, it.substitutes, it.register) for it in entry.senses] == [
        ("to flatter someone at work", ("flatter someone", "praise someone"), "informal"),
        ("to tidy someone's slides", ("tidy someone's slides",), "neutral"),
    ]
    assert entry.senses[0].with_preposition == {"about": ("compliment someone on",)}
    assert entry.senses[0].examples == ("He [polished her penguin|flattered her] all day.",)
    assert smith.simplify("He buffed Ana's old penguins.", level="all").output == "He flattered Ana."
    assert [it.definition for it in smith.lexicon.get("hit the roof").senses] == ["to reach the spending limit"]


@pytest.mark.parametrize("name", ["idiomsmith.toml", "pyproject.toml"])
def test_a_settings_file(stored, name):
    if name == "pyproject.toml":
        Path(name).write_bytes(b"[tool.idiomsmith]\n" + Path("idiomsmith.toml").read_bytes())
        Path("idiomsmith.toml").unlink()
    settings = Settings.near(Path("data"))
    assert (settings.allow, settings.exclude, settings.level) == (("throw in the towel",), ("drafts/",), "all")
    assert (settings.lexicons, settings.path) == ((stored.resolve() / "lexicon.toml",), stored.resolve() / name)
    assert (settings.excludes(Path("drafts/a.md")), settings.excludes(Path("a.md"))) == (True, False)
    editor = Editor(settings, Idiomsmith(lexicon=settings.lexicons, networks=stubs.NETWORKS))
    found = editor.check("She threw in the towel. He polished her penguin.")
    assert [it.idiom.idiom for it in found] == ["polish someone's penguin"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("synthetic", []),
        ("own", ["--set", "pairs=data/pairs.csv", "--set", "columns.literal=plain"]),
        ("pie", ["--data", "data"]),
    ],
)
def test_results_are_kept_and_their_runs_count_as_finished(cli, name, options):
    out = Path("results") / name
    shutil.move(out / "finished", out / "runs")  # git ignores folders of that name
    rows, finished = read(out / "results.json"), {path: read(path) for path in out.rglob("result.json")}
    command = ["reproduce", "pie", "--scale", "smoke", "--method", "copy", "--out", out, *options]
    ran = cli(*command, "--table", "9")
    assert ran.status == 0, ran.err
    assert (read(out / "results.json"), {path: read(path) for path in finished}) == (rows, finished)
    assert f"{rows[0]['metrics']['bleu']:.1f}" in (out / "report.html").read_text("utf-8")
    assert cli(*command, "--table", "10").status == 0
    assert read(out / "results.json")[: len(rows)] == rows != read(out / "results.json")


def test_rating_sheets_with_their_key(cli):
    """The ratings are synthetic."""
    with Path("rating/sheets/ana.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with Path("rating/sheets/ana.csv").open("w", encoding="utf-8-sig", newline="") as file:
        filled = [[*row[:4], *([1, 1, 3] if "blabbed" in row[3] else [3, 4, 5]), ""] for row in rows]
        csv.writer(file).writerows([header, *filled])
    book = openpyxl.load_workbook("rating/sheets/omar.xlsx")
    for row in book.active.iter_rows(min_row=2):
        for cell, score in zip(row[4:7], [2, 1, 4] if "blabbed" in row[3].value else [3, 4, 5], strict=True):
            cell.value = score
    book.save("rating/sheets/omar.xlsx")
    ran = cli("rate", "report", "--key", "rating/key.json", "--json", "--metrics", "left-unchanged", "rating/sheets")
    report = json.loads(ran.out)
    assert (report["protocol"], report["lines"], report["outputs"], ran.err) == ("idiom", 3, 6, "")
    assert {name: it["rated"] == it["asked"] for name, it in report["raters"].items()} == {"ana": True, "omar": True}
    assert {system: [it["mean"] for it in means.values()] for system, means in report["means"].items()} == {
        "mine": [1.5, 1, 3.5, 2],
        "gold": [3, 4, 5, 4],
    }
    assert [report["agreement"][name]["exact"] for name in ("meaning", "fitness")] == [0.5, 1]

"""Every name and argument that the manual of release 0.1 gives for Python."""

import dataclasses
import inspect
import json
from pathlib import Path
from unittest.mock import Mock

import pyarrow
import pytest
import stubs

import idiomsmith
from idiomsmith import Idiomsmith, IdiomsmithError, InputError, LexiconError, ModelError
from idiomsmith.distributed import VerbMapper, map_verb
from idiomsmith.documents.tables import read_rows
from idiomsmith.editor import Editor
from idiomsmith.lab.baselines.system import System
from idiomsmith.lab.metrics.base import Mean, Metric
from idiomsmith.lab.metrics.bootstrap import estimate
from idiomsmith.lab.metrics.items import make_items
from idiomsmith.lab.metrics.settings import Settings as MetricSettings
from idiomsmith.lab.metrics.table import load_metrics
from idiomsmith.lab.training.difficulty import Difficulty
from idiomsmith.lab.training.replay import Projection
from idiomsmith.lab.training.schedules import Schedule
from idiomsmith.settings import Settings

BEANS = "He spilled the beans."
REWRITING = {"top": 2, "min_score": 0.0, "always": True}
CALLS = {
    "find": (BEANS, {"all": True, "level": "opaque", "min_score": 0.1}),
    "explain": (BEANS, {"meaning": False, "all": True, "level": "opaque", "top": 2, "min_score": 0.1}),
    "simplify": (BEANS, {"level": "all", "gloss": False, **REWRITING}),
    "idiomize": ("He visits [[very rarely]].", REWRITING),
    "fill": ("I was so tired that I ___.", REWRITING),
    "metaphor": ("Snow <V>covered</V> the town.", REWRITING),
}
OCCURRENCE = {"start", "end", "text", "idiom", "figurative", "score", "definition"}
OCCURRENCE |= {"level", "register", "substitutes", "example"}
EDIT = {"start", "end", "old", "new", "idiom", "score", "definition", "alternatives"}


@pytest.mark.parametrize("verb", CALLS)
def test_a_verb_takes_its_keywords_as_a_method_a_function_and_a_batch(smith, monkeypatch, verb):
    monkeypatch.setattr("idiomsmith.api.default", lambda: smith)
    text, options = CALLS[verb]
    result = getattr(smith, verb)(text=text, **options)
    assert getattr(idiomsmith, verb)(text=text, **options) == result
    assert list(smith.batch(verb=verb, texts=[text, text], **options)) == [result, result]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.text = ""
    fields = result.to_dict()
    assert fields["text"] == text
    if verb in ("find", "explain"):
        assert isinstance(result, idiomsmith.Findings) and isinstance(result.idioms[0], idiomsmith.Occurrence)
        assert (fields["idioms"][0].keys() >= OCCURRENCE, fields["suggestions"]) == (True, ())
    else:
        edit = result.edits[-1]
        assert isinstance(result, idiomsmith.Rewrite) and isinstance(edit, idiomsmith.Edit)
        assert fields["edits"][-1].keys() >= EDIT and fields["kept"] == ()
        assert result.output == text[: edit.start] + edit.new + text[edit.end :] != text
        assert [type(it) for it in edit.alternatives] == [idiomsmith.Alternative]
        assert fields["edits"][-1]["alternatives"][0].keys() >= {"new", "idiom", "score"}


@pytest.mark.parametrize("verb", CALLS)
def test_the_signatures_name_the_keywords(smith, verb):
    for function in (getattr(idiomsmith, verb), getattr(smith, verb)):
        assert inspect.signature(function).parameters.keys() >= {"text", *CALLS[verb][1]}


def test_the_keywords_do_what_they_did(smith):
    literal, everyday = "He literally spilled the beans.", "We meet once in a while."
    assert [len(smith.find(literal, all=it).idioms) for it in (False, True)] == [0, 1]
    assert [len(smith.explain(literal, all=it).idioms) for it in (False, True)] == [0, 1]
    assert [len(smith.find(everyday, **it).idioms) for it in ({}, {"level": "opaque"})] == [1, 0]
    assert [len(smith.simplify(everyday, **it).edits) for it in ({}, {"level": "all"})] == [0, 1]
    assert [len(smith.find(BEANS, min_score=it).idioms) for it in (None, 1)] == [1, 0]
    assert [len(smith.simplify(BEANS, min_score=1, always=it).edits) for it in (False, True)] == [0, 1]
    assert smith.simplify(BEANS, min_score=1).kept[0].idiom == "spill the beans"
    assert (
        smith.simplify(BEANS, gloss=True).output == f"He spilled the beans ({smith.find(BEANS).idioms[0].definition})."
    )
    suggestions = smith.explain("very rarely", meaning=True, top=2).suggestions
    assert [type(it) for it in suggestions] == [idiomsmith.Suggestion] * 2
    assert dataclasses.asdict(suggestions[0]).keys() >= {"idiom", "definition", "score"}


@pytest.mark.parametrize("blank", ["[MASK]", "<mask>", "___"])
@pytest.mark.parametrize("verb", ["fill", "metaphor"])
def test_each_blank(smith, verb, blank):
    assert getattr(smith, verb)(f"Snow {blank} the town.", always=True).edits[-1].old == blank


@pytest.mark.parametrize("mark", ["<V>covered</V>", "<V> covered <V>", "[[covered]]"])
def test_each_mark_of_a_verb(smith, mark):
    assert smith.metaphor(f"Snow {mark} the town.", always=True).edits[-1].old == mark


def test_the_constructor_and_its_lexicon(stored):
    smith = Idiomsmith(lexicon="lexicon.toml", model="models/detector", device="cpu")
    assert smith.lexicon.get("Hit the roof").senses[0].definition == "to reach the spending limit"
    assert smith.lexicon.get("no such idiom") is None
    assert "polish someone's penguin" in {entry.headword for entry in smith.lexicon.entries}
    assert Idiomsmith([Path("models/detector")], [Path("lexicon.toml")], "cpu").lexicon.get("hit the roof").own


def test_the_errors(smith, tmp_path):
    (tmp_path / "bad.toml").write_text("[[idiom]]")
    calls = {
        InputError: lambda: smith.simplify(BEANS, top=51),
        LexiconError: lambda: Idiomsmith(lexicon=tmp_path / "bad.toml"),
        ModelError: lambda: Idiomsmith(model=tmp_path),
    }
    for kind, call in calls.items():
        with pytest.raises(IdiomsmithError) as raised:
            call()
        assert isinstance(raised.value, kind)


def test_the_editor(smith, tmp_path):
    editor = Editor(Settings.near(tmp_path), smith)
    (finding,) = editor.check("He spilled the *beans*.", "markdown")
    assert (finding.line, finding.column, finding.idiom.definition) == (1, 4, smith.find(BEANS).idioms[0].definition)
    assert finding.to_dict().keys() >= {"line", "column", "end_line", "end_column", "quoted", "words", *OCCURRENCE}
    assert len(list(editor.check(text="He literally spilled the beans.", syntax="text", all=True))) == 1
    revision = editor.simplify("<p>He spilled the <em>beans</em>.</p>", "html")
    assert (revision.rewrite.output, revision.left) == ("<p>He revealed the <em>secret</em>.</p>", ())
    assert [len(editor.simplify(f'"{BEANS}"', quotes=it, encoding="utf-8", top=1).left) for it in (False, True)] == [
        1,
        0,
    ]
    (tmp_path / "a.md").write_text(f"`{BEANS}` {BEANS}")
    editor.simplify_file(tmp_path / "a.md", tmp_path / "b.md")
    assert (tmp_path / "b.md").read_text() == f"`{BEANS}` He revealed the secret."
    assert Editor(Settings(allow=("spill the beans",)), smith=smith).simplify(BEANS).rewrite.output == BEANS
    assert Editor(Settings.near(tmp_path)).settings == Settings()


def test_read_rows(tmp_path):
    (path := tmp_path / "pairs.csv").write_text('Tickets\nid;English ;German\n007;"Wait; it is late.";Warte.\n8;"a')
    rows = read_rows(path, ["english", "german"], optional=["notes"])
    line, values = next(rows)
    assert (line, values) == (3, {"english": "Wait; it is late.", "german": "Warte.", "notes": ""})
    with pytest.raises(InputError, match="line 4"):
        next(rows)


def test_map_verb_gives_ray_a_mapper_that_works(stored):
    """Ray itself runs in tests/test_distributed.py."""
    dataset = Mock()
    own = {"model": stored / "models/detector", "lexicon": stored / "lexicon.toml", "networks": stubs.NETWORKS}
    map_verb(
        dataset, "simplify", "english", workers=8, threads=2, batch_size=5, into="new", json=True, level="all", **own
    )
    (kind,), given = dataset.map_batches.call_args
    assert (kind, given["compute"].max_size, given["num_cpus"], given["batch_size"]) == (VerbMapper, 8, 2, 5)
    assert given["runtime_env"]["env_vars"]["IDIOMSMITH_THREADS"] == "2"
    mapper = kind(*given["fn_constructor_args"], **given["fn_constructor_kwargs"])
    (row,) = mapper(pyarrow.table({"english": ["He polished her penguin."]})).to_pylist()
    assert (json.loads(row["new"])["output"], row["new_error"]) == ("He flattered her.", None)


def test_the_mappers_default_columns():
    done = VerbMapper("simplify", "english", networks=stubs.NETWORKS)(pyarrow.table({"english": [BEANS, None]}))
    assert done["english_simplify"].to_pylist() == ["He revealed the secret.", None]
    assert done["english_simplify_error"].to_pylist() == [None, None]


def test_metrics_and_the_bootstrap():
    sources, references = ["He [MASK].", "We [MASK]."], [BEANS, "We hit the roof."]
    metric = load_metrics(["accuracy"], MetricSettings())["accuracy"]
    assert isinstance(metric, Mean) and isinstance(metric, Metric)
    assert metric.score(make_items(sources, [BEANS, "We left."], [references])) == 50
    plain, replayed = [["He left.", "We left."]] * 2, [references] * 2
    systems = [
        [metric.statistics(make_items(sources, run, [references])) for run in runs] for runs in (plain, replayed)
    ]
    first, second = estimate(metric, systems)
    gain = second - first
    assert (gain.score, tuple(gain.interval), gain.p_value) == (100, (100, 100), pytest.approx(1 / 1001))


class TargetLength(Difficulty):
    def score(self, learner, indices):
        return [len(example.target) for example in learner.pick(indices)]


class HardFirst(Schedule):
    def plan(self, now):
        return now.cut(sorted(now.everything, key=now.rescore().__getitem__, reverse=True))


class Average(Projection):
    def combine(self, g, r):
        return (g + r) / 2


class Nearest(System):
    def rewrite(self, queries):
        assert self.task.direction == "s2i" and self.task.dev and self.task.senses
        return [
            max(self.task.train, key=lambda case: len(set(case.query.words) & set(query.words))).reference
            for query in queries
        ]


def test_a_researchers_own_method(cli, stored):
    classes = {"difficulty": "TargetLength", "schedule": "HardFirst", "replay": "Average"}
    with Path("sentence.toml").open("a") as recipe:
        recipe.write("[training]\nbatch_size = 8\n[method]\nsegments = 2\nmemory_share = 1\n")
        recipe.writelines(f"{key} = '{__name__}:{name}'\n" for key, name in classes.items())
    ran = cli("train", "sentence.toml", "--data", "data", "--out", "mine", "--device", "cpu")
    assert ran.status == 0, ran.err
    run = json.loads(Path("mine/run.json").read_bytes())
    assert run["log"][-1]["evaluated"] > run["examples"]


def test_a_researchers_own_system(cli, tmp_path):
    own = ["--set", f"systems=['{__name__}:Nearest']", "--method", "nearest", "--set", "metrics=['bleu']"]
    ran = cli("reproduce", "pie", "--scale", "smoke", "--table", "9", "--out", tmp_path, *own)
    assert ran.status == 0, ran.err
    row = json.loads((tmp_path / "results.json").read_bytes())[0]
    assert row["method"] == "nearest" and row["metrics"]["bleu"] > 0

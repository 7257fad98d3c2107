"""The labelling loop, on a page of the tests' own."""

from collections import Counter

import pytest

from idiomsmith.lab.corpora import contrasts, edits, marks, requests, verdicts
from idiomsmith.lab.corpora.labels import LABELS, read_labels
from idiomsmith.lab.real_text import scoring
from idiomsmith.models.verifying import BROKEN

PAGE = "# Notes\r\n\r\nWe spilled the *beans* &amp; `code`, then\r\nshaved a gnu.\r\n\r\nIt literally hit the roof.\r\n"


@pytest.fixture
def labelled(stub_cli, tmp_path):
    """Draws the page's sheet of one kind, and adds the answers."""
    (page := tmp_path / "data/text/dev/guide/a.md").parent.mkdir(parents=True)
    page.write_bytes(PAGE.encode())

    def label(kind, answers, verb=None):
        common = ("--data", tmp_path / "data")
        chosen = ("--labels", tmp_path / "labels", *(("--verb", verb, "--count", 1) if verb else ()))
        stub_cli("labels", "draw", kind, "--split", "dev", "--out", tmp_path / "sheets", *chosen, *common)
        (tmp_path / "answers.txt").write_text(answers, "utf-8")
        sheet, out = tmp_path / f"sheets/{verb or kind}-dev-001.txt", tmp_path / f"labels/{kind}/dev/1.tsv"
        return stub_cli("labels", "add", sheet, tmp_path / "answers.txt", "--out", out, *common), sheet, out

    return label


MARKS = "1|idiom|spilled the beans\n1|i|shaved a gnu\n"
VERDICTS = "1|literal\n2|idiom|1\n"


def test_marks_are_stored_without_text_and_found_again(labelled, tmp_path):
    _, sheet, out = labelled("marks", MARKS)
    assert "1: We spilled the beans & X, then shaved a gnu." in sheet.read_text()
    assert "gnu" not in out.read_text()
    first, second = marks.stretches(tmp_path / "data", "dev", tmp_path / "labels")
    assert [first.passage[it.start : it.end] for it in first.marks] == ["spilled the beans", "shaved a gnu"]
    assert second.marks == ()


def test_verdicts_keep_their_entry_and_sense(labelled, tmp_path, lexicon):
    labelled("verdicts", VERDICTS)
    found = verdicts.read(tmp_path / "data", "dev", tmp_path / "labels")
    assert [(it.context.phrase, it.figurative) for it in found] == [
        ("hit the roof", False),
        ("spilled the beans", True),
    ]
    assert [it.sense for it in found] == [None, lexicon.get("spill the beans").senses[0]]


def test_a_rewrite_is_stored_with_its_place_and_sense(labelled, tmp_path, lexicon):
    labelled("verdicts", VERDICTS), labelled("rewrites", "1|told all\n")
    (change,) = edits.rewrites(tmp_path / "data", "dev", tmp_path / "labels")
    assert (change.context.phrase, change.new) == ("spilled the beans", "told all")
    assert change.definition == lexicon.get("spill the beans").senses[0].definition


def test_a_request_is_found_again_in_its_sentence(labelled, tmp_path):
    _, _, out = labelled("requests", "1|shaved a gnu\n")
    assert "gnu" not in out.read_text()
    (sentence,) = requests.marked(tmp_path / "data", "dev", tmp_path / "labels")
    assert " ".join(sentence.split()).endswith("then [[shaved a gnu]].")


def test_answers_may_be_pasted_from_a_chat(labelled, tmp_path):
    labelled("verdicts", VERDICTS), labelled("rewrites", "```txt\n1|told Zoe\u0308\n|\n```\n")
    assert [it.new for it in edits.rewrites(tmp_path / "data", "dev", tmp_path / "labels")] == ["told Zo\xeb"]


def test_missing_words_are_not_taken_for_no_rewrite(labelled):
    labelled("verdicts", VERDICTS)
    ran, _, out = labelled("rewrites", "1||\n")
    assert (ran.status, out.exists(), "new words are missing" in ran.err) == (2, False, True)


def test_an_empty_file_of_marks_gets_a_warning(labelled):
    assert "has no answers" in labelled("marks", "")[0].err


@pytest.mark.parametrize(("verb", "old"), [("simplify", "spilled the beans"), ("fill", "")])
def test_a_graded_candidate_is_found_again_as_the_verb_proposed_it(labelled, tmp_path, verb, old):
    labelled("verdicts", VERDICTS), labelled("rewrites", "1|told all\n")
    _, sheet, _ = labelled("candidates", "1|grammar\n", verb)
    (graded,) = edits.graded(tmp_path / "data", "dev", verb, tmp_path / "labels")
    assert (graded.change.context.left, graded.change.context.phrase, graded.grade) == ("We ", old, BROKEN)
    assert sheet.read_text().endswith(f"1: {graded.change.new}\n")


def test_what_simplify_finds_by_itself_is_drawn_without_any_verdict(labelled, tmp_path):
    labelled("candidates", "1|literal\n", "simplify")
    (graded,) = edits.graded(tmp_path / "data", "dev", "simplify", tmp_path / "labels")
    assert graded.change.context.phrase in ("spilled the beans", "hit the roof")
    assert graded.change.definition


@pytest.mark.parametrize(
    ("kind", "answers", "message"),
    [
        ("marks", "1|idiom|kicked the bucket", "is not in that passage"),
        ("marks", "9|idiom|gnu", "a number from 1 to 2"),
        ("marks", "1|joke|gnu", "'joke' is no label"),
        ("verdicts", "1|literal", "no answer for 2"),
        ("verdicts", "1|literal\n2|idiom|9", "no sense 9"),
    ],
)
def test_a_faulty_answer_is_named_and_nothing_is_stored(labelled, kind, answers, message):
    ran, _, out = labelled(kind, answers)
    assert (ran.status, out.exists()) == (2, False)
    assert message in ran.err


def test_the_score_counts_marks_flags_and_verdicts(labelled, smith, tmp_path):
    labelled("marks", MARKS), labelled("verdicts", VERDICTS)
    figures = scoring.score(smith, tmp_path / "data", "dev", discover=True, labels=tmp_path / "labels")
    shown = {name: (it.get("percent"), it["of"]) for name, it in figures.items()}
    assert shown["idiom marks flagged by find"] == shown["idiom marks flagged by find in guide"] == (50, 2)
    assert shown["flags of check on an idiom or word mark"] == (100, 1)
    assert shown["proposed literal, accident, term and name left"] == (100, 1)
    assert shown["idiom marks flagged with discover"] == (100, 2)


def test_the_spans_that_simplify_edits_are_counted(labelled, smith, tmp_path):
    labelled("verdicts", VERDICTS)
    figures = scoring.score_simplify(smith, tmp_path / "data", "dev", tmp_path / "labels")
    assert [(it["percent"], it["of"]) for it in figures.values()] == [(100, 1), (100, 1)]


def test_wilsons_interval():
    assert scoring.share([True] * 81 + [False] * 182) == {"percent": 30.8, "low": 25.5, "high": 36.6, "of": 263}


def test_without_the_text_the_remedy_is_named(cli, tmp_path):
    assert "data fetch text" in cli("labels", "score", "--data", tmp_path).err


def test_the_committed_labels_are_sound(lexicon):
    for split in ("train", "dev", "test"):
        rows = read_labels(LABELS / "verdicts" / split)
        assert {row["verdict"] for row in rows} <= set(verdicts.VERDICTS)
        entries = [lexicon.get(row["entry"]) for row in rows]
        assert None not in entries
        assert {row["sense"] for row in rows} - {
            name for it in entries for sense in it.senses for name in sense.ids
        } <= {""}
        written = [mark for row in read_labels(LABELS / "marks" / split) for mark in row["marks"].split()]
        assert {mark.partition(":")[2] for mark in written} == set(marks.CLASSES)
    counts = Counter(row["entry"] for row in read_labels(LABELS / "verdicts/train"))
    assert max(counts.values()) <= 30
    assert Counter(use.figurative for use in contrasts.uses("train")).keys() == {True, False}

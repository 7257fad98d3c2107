"""All the sentences are synthetic."""

import csv
import json

import pytest

from idiomsmith.lab.corpora import bio, own, pie, splits
from idiomsmith.lab.corpora.parallel import read_tokenised
from idiomsmith.lab.corpora.records import Pair, align

HEADER = ["Idiom", "Sense", "Idiomatic_Sent", "Literal_Sent", "Idiomatic_Label", "Literal_Label"]
ROWS = [
    ["tick off", "to annoy", "Rain ticks off Ana .", "Rain annoys Ana .", "O B I O O", "O B O O"],
    ["tick off", "to mark as done", "Tick off the job", "Mark the job", "B I I O", "O O O"],
    ["hit the roof", "to rage", "The cook hit the roof", "The cook lost the plot", "O O B O I", "O B"],
    ["on ice", "put off", "On ice", "On ice", "O O", "O O"],
]


def table(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def pair(idiomatic, literal, idiom=""):
    return Pair(*align(idiomatic, literal), idiom)


def many(count):
    return [
        pair(f"he met thing{n} on day{day}", f"he saw it{n} on day{day}", f"thing{n}")
        for n in range(count)
        for day in (1, 2)
    ]


@pytest.fixture
def stats(cli):
    def run(*arguments):
        ran = cli("data", "stats", "--json", *arguments)
        assert ran.status == 0, ran.err
        return json.loads(ran.out)

    return run


@pytest.fixture
def folder(tmp_path):
    table(tmp_path / pie.FILE, [HEADER, *ROWS])
    return tmp_path


def test_the_tables_match_a_count_on_paper(stats, folder):
    found = stats("--data", folder)
    assert [found[key] for key in ("pairs", "idioms", "senses", "identical_pairs")] == [4, 3, 4, 1]
    assert found["mean_words"] == {"idiom": 2.3333, "sense": 2.5, "idiomatic": 4.0, "literal": 3.5}
    shares = {"1": [1 / 4, 1 / 3, 2 / 5, 0], "2": [2 / 3, 1 / 2, 3 / 4, 0], "3": [1, 1, 1], "4": [1, 1]}
    expected = {order: 100 * sum(each) / len(each) for order, each in shares.items()}
    assert found["new_ngrams"]["literal"] == pytest.approx(expected, abs=1e-3)
    assert found["by_senses"] == [
        {"senses": 1, "idioms": 2, "pairs": 2, "mean_words": 2.5},
        {"senses": 2, "idioms": 1, "pairs": 2, "mean_words": 2.0},
    ]
    assert stats(folder / pie.FILE)["new_ngrams"] == found["new_ngrams"]


def test_prints_the_tables(cli, folder):
    ran = cli("data", "stats", "pie", "--data", folder)
    assert all(f"Table {number}." in ran.out for number in (1, 2, 3, 4))
    assert "idiomatic: broken span 1 4" in " ".join(ran.out.split())
    assert "is it the whole of PIE?" in ran.err


def test_reports_the_labels_that_disagree(stats, folder):
    labels = stats("--data", folder, "--write-labels", folder / "labels.jsonl")["labels"]
    none = {kind: [] for kind in bio.FAULTS}
    assert labels["idiomatic"] == {"agree": 2, "disagree": 2, "lines": none | {"other_span": [3], "broken_span": [4]}}
    assert labels["literal"]["lines"] == none | {"no_span": [3], "malformed": [4]}
    row = json.loads((folder / "labels.jsonl").read_text().splitlines()[2])
    assert (row["idiomatic_label"], row["idiomatic_released"]) == ("O O B I I", "O O B O I")
    assert [side["agree"] for side in stats(folder / "labels.jsonl")["labels"].values()] == [4, 4]


@pytest.mark.parametrize(
    ("idiomatic", "literal", "expected"),
    [("a b c", "x", ["BII", "B"]), ("a a b", "a b", ["OBO", "OO"]), ("a", "a b c", ["O", "OBI"])],
)
def test_alignment_at_the_edges(idiomatic, literal, expected):
    assert ["".join(labels) for labels in bio.derive(pair(idiomatic, literal)).values()] == expected


def test_a_users_formats_agree(stats, cli, tmp_path):
    rows = [["Idiomatic", "Literal", "split"], ["Zoë didn't hit the roof, then.", "Zoë didn't rage, then.", "Val"]]
    (tmp_path / "a.jsonl").write_text(json.dumps(dict(zip(*rows, strict=True))))
    paths = [
        tmp_path / "a.jsonl",
        table(tmp_path / "a.csv", rows, "cp1252", delimiter=";"),
        table(tmp_path / "a.tsv", rows, "utf-16", delimiter="\t"),
    ]
    for found in map(stats, paths):
        assert found["mean_words"] == {"idiom": None, "sense": None, "idiomatic": 9, "literal": 7}
        assert (found["idioms"], found["labels"], list(found["splits"])) == (None, {}, ["own"])
        assert found["splits"]["own"]["dev"]["pairs"] == 1
    assert stats(paths[0], "--tokenised")["mean_words"]["literal"] == 4
    assert "needs an idiom and a sense column" in cli("data", "stats", paths[0]).out


def test_a_run_of_spaces_shifts_no_word(tmp_path):
    (read,) = read_tokenised(table(tmp_path / "a.csv", [["idiomatic", "literal"], ["Ana  saw \n red.", "Ana raged."]]))
    assert read.words("idiomatic") == ("Ana", "saw", "red", ".")


def test_training_and_statistics_read_the_same_rows(folder):
    rows = read_tokenised(folder / pie.FILE)
    assert [(it.line, it.context.phrase, it.plain) for it in rows[:2]] == [
        (2, "ticks off", "annoys"),
        (3, "Tick off", "Mark"),
    ]
    trained = [it for part in splits.PARTS for it in own.pairs(folder / pie.FILE, part, "simplify", {})]
    assert sorted(trained, key=lambda it: it.line) == rows


def test_columns_by_other_names_and_labels_as_lists(stats, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"idiom": "a b", "plain": "a c", "literal_label": ["O", "B"]}')
    found = stats(tmp_path / "a.jsonl", "--column", "idiomatic=idiom", "--column", "literal=plain")
    assert (found["idioms"], found["labels"]["literal"]["agree"]) == (None, 1)


def test_the_authors_split(tmp_path):
    division = pie.divisions(tmp_path, 5170)["authors"]
    assert [division.count(part) for part in splits.PARTS] == [3539, 816, 815]


def test_the_unseen_split_is_seeded_and_ignores_row_order():
    pairs = many(50)
    division = splits.unseen(pairs, 0)
    assert [division.count(part) for part in splits.PARTS] == [68, 16, 16]
    assert len({(it.idiom, part) for it, part in zip(pairs, division, strict=True)}) == 50
    assert splits.unseen(pairs[::-1], 0)[::-1] == division != splits.unseen(pairs, 1)
    assert set(splits.unseen(many(3), 0)) == set(splits.PARTS)
    assert splits.unseen(many(2), 0) is None


def test_an_idiom_stays_with_the_rows_that_hold_it():
    related = [
        pair("she is in hot water", "she is in trouble", "in hot water"),
        pair("such hot  water", "such bother", "hot water"),
        pair("Hot water is on ice", "that is put off", "on ice"),
        pair("that is in limbo", "that is put off", "in limbo"),
    ]
    parts = [set(splits.unseen(related + many(40), seed)[:4]) for seed in range(30)]
    assert {len(it) for it in parts} == {1} and {"test"} in parts


def test_training_reads_a_written_split(stats, folder):
    unseen = stats("--data", folder, "--seed", 3, "--write-split", folder / "pie/split.json")["splits"]["unseen"]
    assert unseen["test"]["idioms_in_train"] == 0
    assert stats("--data", folder)["splits"]["own"] == unseen
    train, test = ({it.idiom for it in pie.pairs(folder, part)} for part in ("train", "test"))
    assert train and test and not train & test


@pytest.mark.parametrize(
    ("content", "arguments", "words"),
    [
        ("", ["a.csv"], "holds no pairs"),
        ("source,target\na,b\n", ["a.csv"], "no column 'idiomatic' or 'literal'"),
        ("idiomatic,literal\na,b\nc,\n", ["a.csv"], "line 3: 'literal' is empty"),
        ("idiomatic,literal,split\na,b,fold1\n", ["a.csv"], "line 2: there is no split"),
        ("idiomatic,literal\na,b\n", ["a.csv", "--write-split", "s.json"], "needs an idiom in every row"),
        ("idiomatic,literal\na,b\n", ["a.csv", "--write-labels", "./a.csv"], "different files"),
        ("idiomatic,literal\na,b\n", ["a.csv", "--column", "idiom=phrase"], "no column 'phrase'"),
        ("", ["a.csv", "--column", "literal"], "ROLE=NAME"),
        ("", ["a.csv", "--column", "plain=b"], "choose from"),
        ("", [], "idiomsmith data fetch pie"),
        ("", ["."], "is not a file"),
    ],
)
def test_bad_input_gets_one_line(cli, tmp_path, monkeypatch, content, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(content)
    ran = cli("data", "stats", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


@pytest.mark.parametrize("content", ["{", "[]", '{"dev": ["0"], "test": []}', '{"dev": [1], "test": [1]}'])
def test_refuses_a_broken_split_file(cli, folder, content):
    (folder / "pie/split.json").write_text(content)
    ran = cli("data", "stats", "--data", folder)
    assert ran.status == 2 and "split.json" in ran.err

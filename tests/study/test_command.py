"""`idiomsmith study`, and its files as their own programs read them."""

import csv
import io
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
import word
from anki.collection import Collection, ImportAnkiPackageRequest

from idiomsmith.cli import extras

HOSTILE = '=1+1 <img src=x onerror=alert(1)> & "so" [sound:a.mp3] [latex]x[/latex] \\(y\\) {{Front}} we bit the bullet.'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def study(stub_cli, tmp_path):
    def run(name, *arguments, stdin=b""):
        ran = stub_cli("study", *arguments, "--output", tmp_path / name, stdin=stdin)
        assert ran.status == 0, ran.err
        return tmp_path / name

    return run


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


def take_in(anki, deck):
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(deck)))
    return [anki.get_card(number) for number in anki.find_cards("deck:Idioms")]


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_the_sheet_is_whole_in_itself_and_follows_its_seed(study, story):
    sheet = study("a.html", story).read_text("utf-8")
    assert "<mark>spilled the beans</mark>" in sheet
    assert not re.search(r"<script|<link|src=|url\(", sheet)
    assert "piss" in sheet and "piss" not in sheet[sheet.index('id="exercises"') :]
    assert study("a.html", story, "--seed", 0).read_text("utf-8") == sheet
    assert study("a.html", story, "--seed", 1).read_text("utf-8") != sheet


def test_the_answers_are_those_of_the_questions(study, story):
    questions, answers = study("a.html", story).read_text("utf-8").split('id="answers"')
    options = [re.findall("<li>(.*)</li>", it) for it in re.findall(r'class="options".*?</ol>', questions, re.DOTALL)]
    meanings = re.findall("<li>(.*)</li>", re.search(r'class="meanings".*?</ol>', questions, re.DOTALL)[0])
    key = [(ord(letter) - ord("a"), text) for letter, text in re.findall(r"<b>(\w)</b> (.*)</li>", answers)]
    assert len(key) > len(options) > 3
    assert all(offered[at] == text for offered, (at, text) in zip(options, key, strict=False))
    assert all(text.endswith(f": {meanings[at]}") for at, text in key[len(options) :])


def test_the_glossary_of_several_files(study, story, tmp_path):
    (tmp_path / "more.txt").write_bytes("At the café she gave up, but we bit the bullet.".encode("utf-16"))
    opaque, every = (rows(study("a.CSV", story, tmp_path / "more.txt", *it)) for it in ([], ["--level", "all"]))
    assert (opaque[0]["idiom"], opaque[0]["sentence"]) == ("over the moon", "We were over the moon about the new flat.")
    assert "happy" in opaque[0]["meaning"] and opaque[0]["plain words"]
    assert {row["source"] for row in opaque} == {"move.md"}
    assert (every[-1]["source"], "café" in every[-1]["sentence"]) == ("more.txt", True)


def test_a_word_document(study, tmp_path):
    content = word.paragraph("We bit the ", word.run("bullet", "<w:b/>"), ".")
    (tmp_path / "letter.docx").write_bytes(word.document(word.paragraph("Dear Sam"), content))
    assert [row["sentence"] for row in rows(study("a.csv", tmp_path / "letter.docx"))] == ["We bit the bullet."]


def test_anki_imports_the_deck_and_again_without_duplicates(study, story, anki):
    cards = take_in(anki, study("a.apkg", story))
    assert len(cards) == len(rows(study("a.csv", story))) - 1  # all but the vulgar one
    card = next(card for card in cards if card.note()["Idiom"] == "over the moon")
    assert "We were <mark>over the moon</mark> about the new flat." in card.question()
    assert "happy" in card.answer() and "happy" not in card.question()
    assert anki.decks.name(card.did) == "Idioms::move"
    story.write_text(story.read_text("utf-8") + "\nSo we called it a day.\n", "utf-8")
    assert len(take_in(anki, study("b.apkg", story, "--seed", 5))) == anki.note_count() == len(cards) + 1
    assert sum(it.name.startswith("idiomsmith") for it in anki.models.all_names_and_ids()) == 1


def test_text_stays_text(study, anki):
    arguments, stdin = ["-", "--title", "<img src=t>"], HOSTILE.encode()
    sheet = Page(study("a.html", *arguments, stdin=stdin).read_text("utf-8"))
    assert "img" not in sheet.tags
    assert HOSTILE.partition("[sound")[0] in sheet.text and "Idioms: <img src=t>" in sheet.text
    assert rows(study("a.csv", *arguments, stdin=stdin))[0]["sentence"] == f"'{HOSTILE}"
    card = take_in(anki, study("a.apkg", *arguments, stdin=stdin))[-1]
    front = Page(card.question())
    assert "img" not in front.tags and HOSTILE in front.text
    assert not card.question_av_tags() and "\\(" not in card.question()


@pytest.mark.parametrize(
    ("text", "output", "cause"),
    [
        ("We bit the bullet.", "a.pdf", ".html, .csv, .apkg"),
        ("We bit the bullet.", "text.html", "would be lost"),
        ("Nothing to see.", "a.html", "--level all"),
        ("", "a.csv", "no idiom"),
        ("It pissed me off.", "a.apkg", "vulgar"),
    ],
)
def test_a_refusal_writes_nothing(stub_cli, tmp_path, text, output, cause):
    (path := tmp_path / "text.html").write_text(text)
    ran = stub_cli("study", path, "--output", tmp_path / output)
    assert (ran.status, cause in ran.err) == (2, True)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], text)


def test_a_deck_names_its_extra(stub_cli, story, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert "[anki]" in stub_cli("study", story, "--output", story.with_suffix(".apkg")).err


def test_the_guides_commands(stub_cli, story, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs/study.md").read_text("utf-8")
    commands = [line.split()[1:] for line in re.findall(r"^idiomsmith study .*", guide, re.MULTILINE)]
    monkeypatch.chdir(story.rename(story.with_name("story.md")).parent)
    assert [stub_cli(*command).status for command in commands] == [0, 0, 0]
    assert {path.suffix for path in Path().iterdir()} == {".md", ".html", ".csv", ".apkg"}

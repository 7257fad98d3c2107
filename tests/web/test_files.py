"""Files into the page and out of it."""

import base64
import csv
import io
import zipfile

import pytest
import word
from playwright.sync_api import expect
from web.steps import MEAL, downloaded, finished, on_each_screen, press, result, run, submit

from idiomsmith.formats.registry import SUFFIXES

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
LETTER = word.document(
    word.paragraph("He spilled the ", word.run("beans", "<w:b/>"), "."), word.paragraph(), word.paragraph(MEAL)
)


def drop(page, name, data):
    page.evaluate(DROP, [name, list(data)])


def upload(name, data, **more):
    return {"name": name, "data": base64.b64encode(data).decode(), **more}


@on_each_screen
def test_a_dropped_file_comes_back_in_its_own_encoding_and_line_ends(page):
    source = f"# Café\r\n\r\n    throw in the towel\r\n\r\n{MEAL}\r\n"
    drop(page, "notes.md", source.encode("utf-16"))
    finished(page)
    press(page, "Accept")
    source = source.replace("a top-notch", "an excellent")
    assert downloaded(page, "Save file") == ("notes.md", source.encode("utf-16"))
    press(page, "Edit text")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("Done.")
    run(page)
    page.reload()
    press(page, "Accept all")
    source = source.replace("threw in the towel", "gave up") + "Done."
    assert downloaded(page, "Save file")[1] == source.encode("utf-16")


def test_a_word_document_comes_back_with_tracked_changes(page):
    page.set_input_files("#file", {"name": "letter.docx", "mimeType": "application/zip", "buffer": LETTER})
    finished(page)
    for key in "aar":
        page.keyboard.press(key)
    _, saved = downloaded(page, "Save file")
    assert word.accepted(saved) == "He revealed the SECRET.\n\nIt was an excellent meal, but she threw in the towel.\n"
    assert word.letters(saved, "ins") == word.letters(LETTER, "ins")


def test_a_file_that_cannot_be_read_or_was_not_wanted_loses_no_work(page):
    submit(page, MEAL)
    press(page, "Accept all")
    done = result(page)
    drop(page, "scan.pdf", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("scan.pdf is binary")
    assert result(page) == done
    drop(page, "other.txt", b"He spilled the beans.")
    expect(page.locator("mark")).to_have_text(["spilled the beans"])
    press(page, "Undo")
    assert result(page) == done


@on_each_screen
def test_study_material_is_made_from_the_text(page):
    press(page, "Worksheet")
    expect(page.locator("#study-status")).to_contain_text("no text yet")
    page.fill("#text", MEAL)
    name, sheet = downloaded(page, "Worksheet")
    assert (name, b"<mark>threw in the towel</mark>" in sheet) == ("my text - idioms.html", True)
    rows = csv.DictReader(io.StringIO(downloaded(page, "Glossary")[1].decode("utf-8-sig")))
    assert [(row["idiom"], row["sentence"]) for row in rows] == [("top-notch", MEAL), ("throw in the towel", MEAL)]
    assert "collection.anki2" in zipfile.ZipFile(io.BytesIO(downloaded(page, "Anki deck")[1])).namelist()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_opens_and_comes_back_unchanged(client, suffix):
    data = LETTER if suffix == ".docx" else "\ufeffOne\r\nand two\n".encode()
    opened = client.post("/page/file/open", json=upload(f"a{suffix}", data)).json()
    assert opened["syntax"] == SUFFIXES[suffix]
    assert client.post("/page/file/save", json=upload(f"a{suffix}", data, text=opened["text"])).content == data


@pytest.mark.parametrize(
    "text",
    [
        f"So he spilled the beans. Truly.\n\n{MEAL}\n",
        "He spilled beans.\n\nIt was a meal, but, alas, she quit\n",
        "He spilled the beans.\n\n\n",
    ],
)
def test_words_typed_into_a_word_document_are_tracked_too(client, text):
    saved = client.post("/page/file/save", json=upload("a.docx", LETTER, text=text)).content
    assert word.accepted(saved).lower() == text.lower()
    assert word.letters(saved, "ins") == word.letters(LETTER, "ins")


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("open", upload("a.csv", b"a,b"), "--column"),
        ("open", upload("a.docx", b"no zip"), "damaged"),
        ("open", upload("a.txt", b"word " * 500_000), "limit is 100,000"),
        ("open", {"name": "a.txt", "data": "?x"}, "base64"),
        ("save", upload("a.txt", "café au lait".encode("cp1252"), text="🎉"), "cannot hold"),
        ("save", upload("a.docx", LETTER, text="One paragraph."), "only the words"),
        ("save", upload("a.docx", LETTER, text=f"He left.\nNew.\n{MEAL}\n"), "only the words"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause(client, route, body, cause):
    response = client.post(f"/page/file/{route}", json=body)
    assert (response.status_code in (413, 422), cause in response.json()["detail"]) == (True, True)

"""The study sheet, as Chromium shows and prints it."""

import re

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from web.steps import MEAL


@pytest.fixture
def sheet(chromium, client):
    text = f"{MEAL}\n\n" + "And so the day went on. " * 200 + "He was barking up the wrong tree."
    body = {"text": text, "name": "day.txt", "suffix": ".html", "level": "opaque"}
    page = chromium["desktop"].context.new_page()
    page.set_content(client.post("/page/study", json=body).text)
    yield page
    page.close()


def test_glosses_stand_in_the_margin_and_the_answers_print_on_a_page_of_their_own(sheet):
    mark, gloss, prose = (sheet.locator(it).last.bounding_box() for it in ("mark", ".gloss", ".text p"))
    assert gloss["x"] >= prose["x"] + prose["width"] and abs(gloss["y"] - mark["y"]) < 70
    *earlier, exercises, answers = (it.get_textpage().get_text_range() for it in pypdfium2.PdfDocument(sheet.pdf()))
    assert re.match(r"\d*\s*Answers", answers) and re.match(r"\d*\s*Exercises", exercises)
    assert "Glossary" in "".join(earlier)
    found = Axe().run(sheet).response["violations"]
    assert [it["id"] for it in found if it["impact"] in ("serious", "critical")] == []

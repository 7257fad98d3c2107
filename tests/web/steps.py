"""What a person does on the page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

MEAL = "It was a top-notch meal, but she threw in the towel."
on_each_screen = pytest.mark.parametrize("screen", ["desktop", "phone"])
expect.set_options(timeout=30_000)


def choose_tab(page, mode):
    page.locator("#modes").get_by_role("radio", name=mode).check()


def submit(page, text, mode="Simplify"):
    choose_tab(page, mode)
    page.fill("#text", text)
    run(page)


def run(page):
    page.click("#run")
    finished(page)


def finished(page):
    expect(page.locator("#review")).to_be_visible()
    expect(page.locator("#progress")).to_be_hidden()


def result(page):
    return page.text_content("#result")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def copied(page):
    expect(page.locator("#copy")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, button):
    """The name and the bytes of the file that a button gives."""
    with page.expect_download() as download:
        press(page, button)
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()

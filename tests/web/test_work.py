"""The page never loses work."""

import pytest
from playwright.sync_api import expect
from web import rig
from web.steps import MEAL, choose_tab, finished, on_each_screen, press, result, run, submit

HALF_DONE = "It was an excellent meal, but she threw in the towel."
FILLER = "And so the day went on. " * 50
LONG = f"{MEAL} {FILLER}We wait, and spill the beans. {FILLER * 10}The end was top-notch."


@pytest.fixture
def gate(stubbed):
    stubbed.gate.released.clear()
    stubbed.gate.held.clear()
    stubbed.gate.seen.clear()
    yield stubbed.gate
    stubbed.gate.released.set()


@on_each_screen
def test_a_reload_or_a_visit_to_the_api_keeps_the_review(page):
    submit(page, MEAL)
    press(page, "Accept")
    page.reload()
    expect(page.locator("#result")).to_have_text(HALF_DONE)
    page.keyboard.press("r")
    page.get_by_role("link", name="API").click()
    page.wait_for_selector("#routes details")
    page.go_back()
    expect(page.locator("#status")).to_have_text("2 idioms · 1 accepted · 1 rejected")
    press(page, "Edit text")
    page.reload()
    expect(page.locator("#text")).to_have_value(HALF_DONE)
    expect(page.locator("#example")).to_be_hidden()
    press(page, "Back to the review")
    press(page, "Undo")
    press(page, "Undo")
    assert result(page) == MEAL


def test_where_the_work_cannot_be_stored_leaving_is_warned_of(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    submit(page, MEAL)
    with page.expect_event("dialog") as warning:
        page.get_by_role("link", name="API").click(no_wait_after=True)
    assert (warning.value.type, result(page)) == ("beforeunload", MEAL)


@on_each_screen
def test_a_rejection_outlasts_editing_and_undo_reaches_the_original(page):
    submit(page, MEAL)
    press(page, "Accept")
    page.keyboard.press("r")
    press(page, "Edit text")
    typed = f"🎉 So. {HALF_DONE} He threw in the towel too."
    page.fill("#text", typed)
    run(page)
    press(page, "Accept all")
    done = f"🎉 So. {HALF_DONE} He gave up too."
    assert result(page) == done
    for expected in (typed, HALF_DONE, HALF_DONE, MEAL):
        press(page, "Undo")
        assert result(page) == expected
    expect(page.locator("#undo")).to_be_disabled()
    for _ in range(4):
        page.keyboard.press("Control+Shift+z")
    assert result(page) == done


@on_each_screen
def test_another_tab_leaves_the_review_and_its_rejections(page):
    submit(page, MEAL)
    press(page, "Reject")
    choose_tab(page, "Explain")
    expect(page.locator("#text")).to_have_value(MEAL)
    choose_tab(page, "Simplify")
    expect(page.locator("#status")).to_have_text("2 idioms · 1 to review · 1 rejected")
    choose_tab(page, "Explain")
    run(page)
    choose_tab(page, "Simplify")
    run(page)
    press(page, "Accept all")
    assert result(page) == "It was a top-notch meal, but she gave up."


@on_each_screen
def test_a_long_text_comes_in_parts_and_can_be_cancelled_and_continued(page, gate, client):
    assert len(LONG.split()) > 3000
    page.fill("#text", LONG)
    page.click("#run")
    assert gate.held.wait(20)
    expect(page.locator("mark")).to_have_count(2)
    expect(page.locator("#share")).to_contain_text("% read")
    expect(page.locator("#cancel")).to_be_in_viewport()
    press(page, "Accept")
    press(page, "Cancel")
    expect(page.locator("#share")).to_contain_text("Stopped at")
    assert client.post("/page/simplify", json={"text": "Trying again is top-notch."}).json()["spots"]
    gate.released.set()
    rig.until(lambda: client.get("/health").json()["waiting"] == 0)
    page.reload()
    assert not any("The end" in text for text in gate.seen)
    press(page, "Continue")
    finished(page)
    assert page.text_content("#status") == "4 idioms · 3 to review · 1 accepted"
    assert result(page) == LONG.replace("a top-notch", "an excellent")


def test_cancelling_before_any_result_leaves_the_text(page, gate):
    page.fill("#text", "We wait to break the ice.")
    page.click("#run")
    press(page, "Cancel")
    expect(page.locator("#text")).to_be_editable()
    expect(page.locator("#text")).to_have_value("We wait to break the ice.")


def test_a_failure_halfway_keeps_what_came(page):
    page.fill("#text", f"{MEAL} {FILLER}They explode and break the ice.")
    page.click("#run")
    expect(page.get_by_role("alert")).to_contain_text("Unexpected RuntimeError")
    expect(page.locator("mark")).to_have_count(2)
    expect(page.locator("#cancel")).to_have_text("Continue")
